"""A field of tiles, apart from any game."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, NoReturn, Self, cast

from colorcore import _native
from colorcore.base import checks
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.engine.moves import Place, Remove, move_named
from colorcore.engine.pieces import Cell, Color
from colorcore.engine.rules import REMOVALS

if TYPE_CHECKING:
    from colorcore.render.scene import Field


class _Cells(dict[Cell, Color]):
    """A dictionary that cannot be changed. A pickle or a copy of it is a plain one."""

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("a board's cells cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[type, tuple[dict[Cell, Color]]]:
        return dict, (dict(self),)


@public("colorcore")
class Board(Versioned):
    """A connected field of up to 32 tiles. A cell is a `(q, r)` tuple.

    `placements` are `Place` values or their notation, in any order. Boards with the same tiles in
    the same places are equal, whatever their laying order.

    Examples:
        >>> board = cc.Board(["RRG@0,0/0", "RRB@2,0/0", "GGY@4,0/0"])
        >>> board.largest_regions()
        (4, 2, 1, 1)
        >>> [str(move) for move in board.removable()]
        ['x0,0', 'x4,0']
    """

    __slots__ = ("__weakref__", "_field")
    _OWN = ("_field",)
    __match_args__ = ("placements",)

    def __init__(self, placements: Iterable[Place | str]) -> None:
        names = checks.names("placements", placements, Place)
        self._field = _native.Board(names, _native.Board.LIMIT)

    @classmethod
    def _of(cls, field: _native.Board) -> Self:
        board = object.__new__(cls)
        board._field = field
        return board

    @property
    def placements(self) -> tuple[Place, ...]:
        """The tiles, in laying order."""
        return cast("tuple[Place, ...]", tuple(map(move_named, self._field.placements())))

    @property
    def cells(self) -> Mapping[Cell, Color]:
        """The colour of each covered cell."""
        painted = (zip(laid.cells, laid.tile.colors, strict=True) for laid in self.placements)
        return _Cells({cell: color for tile in painted for cell, color in tile})

    def largest_regions(self) -> tuple[int, int, int, int]:
        """The size of each colour's largest region, in the order R G B Y."""
        return self._field.sizes()

    def regions(self, color: Color | str) -> list[frozenset[Cell]]:
        """The regions of one colour as sets of cells, the largest first."""
        letters = [known.value for known in Color]
        rank = letters.index(checks.word("color", color, letters))
        return [frozenset(cells) for cells in self._field.regions(rank)]

    def spots(self) -> list[tuple[Cell, Cell, Cell]]:
        """Each triple of cells where a tile fits, clockwise."""
        return [(first, second, third) for first, second, third in self._field.spots()]

    def removable(self, removal: str = "slide") -> list[Remove]:
        """The tiles that may be removed under the rule `"slide"` or `"edge"`, in laying order.

        If the field is jammed, these are all the tiles that do not split it.
        """
        names = self._field.removable(checks.word("removal", removal, REMOVALS))
        return cast("list[Remove]", [move_named(name) for name in names])

    def _free_cells(self) -> frozenset[Cell]:
        """The cells that the next tile could cover."""
        return frozenset(cell for spot in self.spots() for cell in spot)

    def to_svg(self, *, coordinates: bool = False, marks: Mapping[Any, str] | None = None) -> str:
        """A picture of the field, its largest regions and their sizes.

        With `coordinates`, each cell shows its `q,r`. `marks` maps moves to short labels, which are
        drawn where each move would be.
        """
        from colorcore.render.marks import Marks
        from colorcore.render.svg import field_svg

        return field_svg(self._drawn(), Marks.checked(self, coordinates, marks))

    def to_png(self, *, coordinates: bool = False, marks: Mapping[Any, str] | None = None) -> bytes:
        """The same picture as the contents of a PNG file. It needs the `png` extra."""
        from colorcore.render.raster import png

        return png(self.to_svg(coordinates=coordinates, marks=marks), "png")

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def _drawn(self) -> "Field":
        from colorcore.render.scene import Field

        regions = {color: self.regions(color) for color in Color}
        return Field(self.placements, regions, self.largest_regions())

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return set(self._field.placements()) == set(other._field.placements())

    def __hash__(self) -> int:
        return hash(frozenset(self._field.placements()))

    def _state(self) -> State:
        return {"placements": self._field.placements()}

    def _restore(self, state: State, version: int) -> None:
        # A field may have grown in play past the limit of a new one.
        self._field = _native.Board(state["placements"], 2 * _native.Board.LIMIT)

    def __repr__(self) -> str:
        return f"Board({self._field.placements()})"

    def __str__(self) -> str:
        from colorcore.render.text import draw_field

        return draw_field(self.placements)


def restore_board(placements: list[str]) -> Board:
    """Pickles without a version name this function."""
    board = object.__new__(Board)
    board._restore({"placements": placements}, 0)
    return board
