"""What the network says of a view."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.base import checks
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.engine.game import View
from colorcore.engine.weights import Weights, network_from, network_settings, stored, unstored


def _view(name: str, view: object) -> View:
    if not isinstance(view, View):
        raise checks.wrong_type(name, "a View, as from game.view(player)", view)
    return view


@public("colorcore")
class Network(Versioned):
    """The shipped network, or the one in the file `weights`.

    It reads only what a view holds, and the view's player need not be the one to move.

    Examples:
        >>> network, view = cc.Network(), cc.Game(seed=7).view(0)
        >>> network.win_chances([view]).shape
        (1, 2)
        >>> result = view.rollout(100, policy="fast", beliefs=network.beliefs(view))
    """

    _OWN = ("_network",)

    def __init__(self, weights: Weights = None) -> None:
        self._network = network_from(weights)

    def margins(self, views: Iterable[View]) -> NDArray[np.float32]:
        """The forecast of each final score less the highest other one, by seat (n, players)."""
        return self._forecasts(views, chances=False)

    def win_chances(self, views: Iterable[View]) -> NDArray[np.float32]:
        """Each seat's chance to win (n, players). A shared win counts in part."""
        return self._forecasts(views, chances=True)

    def _forecasts(self, views: Iterable[View], *, chances: bool) -> NDArray[np.float32]:
        given = [_view("each entry of views", view) for view in checks.many("views", views)]
        return _native.forecasts(given, self._network, chances)

    def beliefs(self, view: View) -> NDArray[np.float32]:
        """The chance that each player holds each of `CARDS` (players, 24).

        A row adds up to that player's hand, and the view's own is exact.
        """
        return _native.card_chances(_view("view", view), self._network)

    def __repr__(self) -> str:
        return f"Network({', '.join(network_settings(self._network))})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Network):
            return NotImplemented
        return stored(self._network) == stored(other._network)

    def __hash__(self) -> int:
        return hash(stored(self._network))

    def _state(self) -> State:
        return {"network": stored(self._network)}

    def _restore(self, state: State, version: int) -> None:
        self._network = unstored(state["network"])
