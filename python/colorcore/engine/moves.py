"""The three kinds of move. The core reads all notation; these hold what it found."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import SupportsIndex, TypeAlias, TypeVar

from colorcore import _native
from colorcore.base import checks
from colorcore.base.cached import cached_property
from colorcore.base.errors import NotationError
from colorcore.base.public import public
from colorcore.engine.pieces import CARDS, TILES, Card, Cell, Tile


class _Spelt(_native.BaseMove):
    """A move whose fields are set from its notation, so that an invalid one cannot exist.

    The native base prints, compares and hashes it.
    """

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return parse_move, (_native.BaseMove.__str__(self),)

    def _become(self, notation: str) -> None:
        fields = vars(parse_move(notation))
        self._hold(notation)
        vars(self).update(fields)


def _number(name: str, value: object) -> int:
    number = checks.index(name, value)
    if abs(number) > 10**18:
        raise NotationError(f"{name} is out of range: {checks.shown(number)}")
    return number


def _spell_cell(cell: object) -> str:
    numbers = checks.items("a cell", cell, ordered=True)
    if len(numbers) != 2:
        raise NotationError(f"a cell is two numbers, not {len(numbers)}")
    return ",".join(str(_number("a coordinate", number)) for number in numbers)


@public("colorcore")
@dataclass(frozen=True, init=False, eq=False)
class Place(_Spelt):
    """A move that lays `tile`.

    The tile's first hexagon lies on `cell`, and its second on the neighbour in the direction
    `turn`, from 0 for east to 5 for north-east.
    """

    tile: Tile
    cell: Cell
    turn: int

    def __init__(
        self, tile: Tile | str, cell: Iterable[SupportsIndex], turn: SupportsIndex
    ) -> None:
        Tile(tile)
        # A name such as "GBR" says which hexagon lies on the cell, so it goes in as it was given.
        self._become(f"{checks.notation(tile)}@{_spell_cell(cell)}/{_number('turn', turn)}")

    @cached_property
    def cells(self) -> tuple[Cell, Cell, Cell]:
        """The cells that the tile covers, in the order of its colours."""
        return _native.triangle(*self.cell, self.turn)


@public("colorcore")
@dataclass(frozen=True, init=False, eq=False)
class Remove(_Spelt):
    """A move that removes the tile on `cell`. A game always names the tile's first hexagon."""

    cell: Cell

    def __init__(self, cell: Iterable[SupportsIndex]) -> None:
        self._become(f"x{_spell_cell(cell)}")


@public("colorcore")
@dataclass(frozen=True, init=False, eq=False)
class Score(_Spelt):
    """A move that plays `card`."""

    card: Card

    def __init__(self, card: Card | str) -> None:
        self._become(Card(card).name)


Move: TypeAlias = Place | Remove | Score
"""Any move: a `Place`, a `Remove` or a `Score`."""
MoveLike: TypeAlias = SupportsIndex | Move | str

Kind = TypeVar("Kind", bound=_Spelt)


def _made(kind: type[Kind], notation: str, **fields: object) -> Kind:
    move = kind.__new__(kind)
    move._hold(notation)
    vars(move).update(fields)
    return move


@lru_cache(maxsize=2**15)
def move_named(text: str) -> Move:
    name, cell, turn = _native.parse_move(text)
    if cell is None:
        return _made(Score, text, card=CARDS[str(name)])
    if name is None:
        return _made(Remove, text, cell=cell)
    return _made(Place, text, tile=TILES[name], cell=cell, turn=turn)


@public("colorcore")
def parse_move(text: str) -> Move:
    """The move that `text` spells, in any letter case and spacing. `str(move)` spells it again.

    Examples:
        >>> str(cc.parse_move("gbr @ 1,0 / 2"))
        'RGB@0,0/0'
        >>> cc.parse_move("x2,-1") == cc.Remove((2, -1))
        True
        >>> cc.parse_move("r>b:g") == cc.Score("R>B:G")
        True
    """
    if not isinstance(text, str):
        raise checks.wrong_type("a move's notation", "a string", text)
    return move_named(text)
