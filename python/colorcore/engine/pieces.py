"""Colours, tiles and cards."""

from dataclasses import dataclass
from enum import StrEnum
from functools import total_ordering
from typing import Self

from colorcore import _native
from colorcore.base.checks import notation, wrong_type
from colorcore.base.public import public

Cell = tuple[int, int]

_RANKS = str.maketrans("RGBY", "0123")


@public("colorcore")
class Color(StrEnum):
    """The colour of a hexagon: `RED`, `GREEN`, `BLUE` or `YELLOW`.

    They equal `"R"`, `"G"`, `"B"` and `"Y"`. Everything that lists colours uses this order.
    """

    RED = "R"
    GREEN = "G"
    BLUE = "B"
    YELLOW = "Y"


@total_ordering
@dataclass(frozen=True, init=False, repr=False)
class _Piece:
    __slots__ = ("__weakref__", "name")

    name: str

    def __init__(self, name: str | Self) -> None:
        if not isinstance(name, (str, type(self))):
            raise wrong_type(f"a {type(self).__name__}'s name", "a string", name)
        object.__setattr__(self, "name", self._spell(notation(name)))

    @staticmethod
    def _spell(text: str) -> str:
        raise NotImplementedError

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r})"

    def __lt__(self, other: Self) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self.name.translate(_RANKS) < other.name.translate(_RANKS)

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (self.name,)


@public("colorcore")
class Tile(_Piece):
    """Three hexagons that meet in a point. Its `name` has their colours, clockwise.

    Examples:
        >>> cc.Tile("GBR").name
        'RGB'
    """

    __slots__ = ()
    _spell = staticmethod(_native.tile_name)

    @property
    def colors(self) -> tuple[Color, Color, Color]:
        """The colours, clockwise from the first hexagon."""
        return Color(self.name[0]), Color(self.name[1]), Color(self.name[2])


@public("colorcore")
class Card(_Piece):
    """A card. The `name` `"R>B:G"` means: if red is larger than blue, score green."""

    __slots__ = ()
    _spell = staticmethod(_native.card_name)

    @property
    def larger(self) -> Color:
        """The colour that must be larger."""
        return Color(self.name[0])

    @property
    def smaller(self) -> Color:
        """The colour that must be smaller."""
        return Color(self.name[2])

    @property
    def scored(self) -> Color:
        """The colour whose size is scored."""
        return Color(self.name[4])


# By name, sorted.
TILES = {name: Tile(name) for name in _native.tile_names()}
CARDS = {name: Card(name) for name in _native.card_names()}


def tiles_named(names: list[str]) -> tuple[Tile, ...]:
    return tuple([TILES[name] for name in names])


def cards_named(names: list[str]) -> tuple[Card, ...]:
    return tuple([CARDS[name] for name in names])
