"""What makes an object a bot."""

from typing import Protocol, runtime_checkable

from colorcore import _native
from colorcore.base import checks
from colorcore.engine.game import View
from colorcore.engine.moves import MoveLike


@runtime_checkable
class Bot(Protocol):
    """Anything that can choose a move."""

    def choose(self, view: View, /) -> MoveLike:
        """An id, a move or its notation, for the view's player, who is to move."""


def state_of(view: View) -> _native.State:
    """The native half of a view. A bot never takes a whole game, so it cannot cheat."""
    if not isinstance(view, View):
        raise checks.wrong_type("view", "a View, as from game.view(player)", view)
    return view._state
