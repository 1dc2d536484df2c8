"""What makes an object a bot."""

from typing import Any, Protocol, TypeGuard, runtime_checkable

from colorcore.base import checks
from colorcore.base.identity import Identity as Identity
from colorcore.base.public import public
from colorcore.engine.game import View
from colorcore.engine.moves import MoveLike


@public("colorcore.bots")
@runtime_checkable
class Bot(Protocol):
    """A bot is any object with `choose(view)`. It need not extend this class.

    Examples:
        >>> class First:
        ...     def choose(self, view):
        ...         return view.actions[0]
        >>> isinstance(First(), cc.bots.Bot)
        True
    """

    def choose(self, view: View, /) -> MoveLike:
        """An id, a move or its notation, for the view's player, who is to move."""


@public("colorcore.bots")
@runtime_checkable
class Repeatable(Bot, Protocol):
    """A bot that names itself and makes its own copies, as the built-in ones do.

    A match deep-copies any other bot for each game. A `Repeatable` one can share a large model
    between its copies.
    """

    def identity(self) -> Identity:
        """What a match knows the bot by. Bots with the same identity must play alike."""

    def for_game(self, seed: int, /) -> Bot:
        """A bot for one seat of one game, whose choices follow from `seed`.

        It may share what play does not change, such as a network.
        """


def is_repeatable(bot: object) -> TypeGuard[Repeatable]:
    """A built-in bot does not answer for a subclass, which may have a state of its own."""
    kind = type(bot)
    if not all(callable(getattr(kind, name, None)) for name in ("identity", "for_game")):
        return False
    author = next((base for base in kind.__mro__ if "for_game" in vars(base)), kind)
    return is_built_in(kind) or not is_built_in(author)


def is_built_in(kind: type) -> bool:
    return kind.__module__.partition(".")[0] == "colorcore"


def built_in_base(value: object) -> Any:
    """The class of the built-in bot that it is or extends, or `None`."""
    kind = type(value)
    bases = (base for base in kind.__mro__ if is_built_in(base) and base is not Repeatable)
    return next((base for base in bases if hasattr(base, "for_game")), None)


def checked_view(view: object) -> View:
    """A bot never takes a whole game, so it cannot cheat."""
    if not isinstance(view, View):
        raise checks.wrong_type("view", "a View, as from game.view(player)", view)
    return view
