"""The settings of a game, and its phases."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Self

from colorcore import _native
from colorcore.base import checks
from colorcore.base.public import public
from colorcore.engine.pieces import Tile, tiles_named

REMOVALS = ("slide", "edge")

RulesPair = tuple[str, list[str] | None]


@public("colorcore")
class Phase(StrEnum):
    """The part of the game that is being played: `BUILD`, `DISMANTLE` or `OVER`.

    Each equals its name in lower case.
    """

    BUILD = auto()
    DISMANTLE = auto()
    OVER = auto()


@public("colorcore")
@dataclass(frozen=True, init=False)
class Rules:
    """The settings of a game.

    Args:
        removal: Which tiles can be removed. Under `"slide"`, a tile must be able to slide out over
            the table. Under `"edge"`, it only has to border on the outside.
        tiles: Another mix of tiles. It reads back sorted, or as `None` for the default mix.

    Examples:
        >>> cc.Game(rules=cc.Rules(removal="edge")).rules.removal
        'edge'
    """

    removal: str
    tiles: tuple[Tile, ...] | None

    def __init__(self, removal: str = "slide", tiles: Iterable[Tile | str] | None = None) -> None:
        names = None if tiles is None else checks.names("tiles", tiles, Tile)
        removal, names = _native.check_rules((checks.word("removal", removal, REMOVALS), names))
        object.__setattr__(self, "removal", removal)
        object.__setattr__(self, "tiles", None if names is None else tiles_named(names))

    def __reduce__(self) -> tuple[type[Self], RulesPair]:
        return type(self), rules_pair(self)


def rules_pair(rules: Rules | None) -> RulesPair:
    """The rules as the core takes them."""
    if rules is None:
        return "slide", None
    if not isinstance(rules, Rules):
        raise checks.wrong_type("rules", "a Rules value", rules)
    return rules.removal, None if rules.tiles is None else [tile.name for tile in rules.tiles]


def checked_players(players: object, rules: Rules | None) -> int:
    """The number of players, if the mix has enough tiles for them."""
    return _native.deal(checks.players(players), rules_pair(rules), 0, None, None).players
