"""What a refused call raises. A call that fails changes nothing."""

import re
from enum import StrEnum, auto
from typing import Any, Self

from colorcore.base.public import public

# Terminal controls, line ends, lone surrogates, and what turns the direction of the text after it.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@public("colorcore")
class Reason(StrEnum):
    """The rule that an illegal move breaks. Each equals its name in lower case.

    Where several apply, the first in this list is given.

    Attributes:
        GAME_OVER: The game has ended.
        NOT_YOUR_TURN: The view's player is not to move.
        WRONG_PHASE: A placement in the second phase, or a removal in the first.
        NO_SUCH_ACTION: The id names no move here.
        TILE_ACTION_FIRST: A card cannot be a turn's first action.
        CARD_NOT_HELD: The card is not in the hand.
        NOT_LARGER: The card's first colour is not larger than its second.
        TILE_NOT_HELD: The tile is not in the hand.
        OVERLAPS: The tile would cover another.
        NOT_TOUCHING: The tile would not touch the field.
        NO_TILE: The cell is empty.
        SPLITS: The field would fall apart.
        BLOCKED: The tile cannot slide out, under the rule `"slide"`.
        ENCLOSED: The tile does not border on the outside, under the rule `"edge"`.
    """

    GAME_OVER = auto()
    NOT_YOUR_TURN = auto()
    WRONG_PHASE = auto()
    NO_SUCH_ACTION = auto()
    TILE_ACTION_FIRST = auto()
    CARD_NOT_HELD = auto()
    NOT_LARGER = auto()
    TILE_NOT_HELD = auto()
    OVERLAPS = auto()
    NOT_TOUCHING = auto()
    NO_TILE = auto()
    SPLITS = auto()
    BLOCKED = auto()
    ENCLOSED = auto()


@public("colorcore")
class ColorcoreError(ValueError):
    """The base of colorcore's errors. It is a `ValueError`, and can be pickled."""


def _rebuilt(error: ColorcoreError, given: object) -> bool:
    """Makes `error` a copy of `given` if that is of its kind.

    Gymnasium passes on a worker's error as `type(error)(error)`.
    """
    if not isinstance(given, type(error)):
        return False
    error.args = given.args
    vars(error).update(vars(given))
    return True


@public("colorcore")
class IllegalMoveError(ColorcoreError):
    """A move that the rules forbid in this position; `reason` says which rule."""

    reason: Reason

    def __init__(self, message: str | Self, reason: Reason | str = "") -> None:
        if _rebuilt(self, message):
            return
        super().__init__(message)
        self.reason = Reason(reason)

    def __reduce__(self) -> tuple[type[Self], tuple[str, Reason], dict[str, object]]:
        return type(self), (self.args[0], self.reason), self.__dict__


@public("colorcore")
class NotationError(ColorcoreError):
    """Text that spells no move, tile or card."""


@public("colorcore")
class SetupError(ColorcoreError):
    """A game, a field, a setting or a count is not possible."""


class BeyondMixError(SetupError):
    """A tile that was seen more often than the mix has it. The caller says how to give another."""

    def __init__(self, message: str, tile: str = "") -> None:
        super().__init__(message)
        self.tile = tile


@public("colorcore")
class RecordError(ColorcoreError):
    """A stored game or view that cannot be read."""


@public("colorcore")
class BotError(ColorcoreError):
    """A bot raised, took too long, or answered with something that cannot be played.

    Attributes:
        bot: Its index in the list of bots.
        record: The game so far, for `Game.from_json`.
        standings: The result of the arena or tournament so far, or `None` if no deal was finished.
    """

    standings: Any = None

    def __init__(self, message: str | Self, bot: int = 0, record: str = "") -> None:
        if _rebuilt(self, message):
            return
        super().__init__(message)
        self.bot = bot
        self.record = record

    def __reduce__(self) -> tuple[type[Self], tuple[str, int, str], dict[str, object]]:
        return type(self), (self.args[0], self.bot, self.record), self.__dict__


def explain(error: BaseException) -> str:
    """Someone else's error in words, even if it cannot put itself into any."""
    try:
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    except Exception:
        return type(error).__name__


def one_line(message: str) -> str:
    """Text as it was typed, but with its controls escaped, so that it is safe to print."""
    return _CONTROLS.sub(lambda control: repr(control[0])[1:-1], message)
