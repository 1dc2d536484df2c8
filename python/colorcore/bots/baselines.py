"""The rollout policies as bots."""

from collections.abc import Collection
from typing import ClassVar, Self, SupportsIndex

from colorcore import _native
from colorcore.base import checks, subclasses
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.bots.protocol import Identity, checked_view
from colorcore.engine.game import View
from colorcore.engine.policy import NAMED, choice_seed
from colorcore.engine.weights import Weights, network_from, network_settings, stored, unstored


class _PolicyBot(Versioned):
    _OWN: ClassVar[Collection[str]] = ("_seed", "_choices")
    _policy: ClassVar[str]

    def __init__(self, seed: SupportsIndex | None = None) -> None:
        self._seed = checks.seed(seed)
        self._choices = 0

    def choose(self, view: View) -> int:
        """A legal action id. Bots with the same seed make the same series of choices."""
        action = self._core().choose(checked_view(view), choice_seed(self._seed, self._choices))
        self._choices += 1
        return action

    def _core(self) -> _native.Policy:
        return NAMED[self._policy]._core

    def _settings(self) -> list[str]:
        return []

    def identity(self) -> Identity:
        """Its name, with its settings."""
        return Identity(_PolicyBot.__repr__(self))

    def for_game(self, seed: SupportsIndex) -> Self:
        """A bot of this kind that starts anew from `seed`."""
        bot = subclasses.shallow_copy(self)
        _PolicyBot.__init__(bot, seed)
        return bot

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(self._settings())})"


@public("colorcore.bots")
class RandomBot(_PolicyBot):
    """Picks uniformly among the legal moves. `seed` makes its choices repeat."""

    _policy = "random"


@public("colorcore.bots")
class GreedyBot(_PolicyBot):
    """Looks one action ahead: it shapes the field for its own cards, and plays a card when it pays.

    `seed` makes it break ties in the same way each time.
    """

    _policy = "greedy"


@public("colorcore.bots")
class NetBot(_PolicyBot):
    """Plays by the shipped network, with no search.

    `weights` is the file of another network. The bot reads it once, and a match knows it by its
    checksum.
    """

    _OWN = (*_PolicyBot._OWN, "_network")

    def __init__(self, seed: SupportsIndex | None = None, *, weights: Weights = None) -> None:
        super().__init__(seed)
        self._network = network_from(weights)

    def _core(self) -> _native.Policy:
        return _native.Policy.net(self._network)

    def _settings(self) -> list[str]:
        return network_settings(self._network)

    def _state(self) -> State:
        return {**super()._state(), "network": stored(self._network)}

    def _restore(self, state: State, version: int) -> None:
        super()._restore({**state, "network": unstored(state["network"])}, version)
