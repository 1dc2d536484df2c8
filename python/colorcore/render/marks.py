"""What a picture adds to the field on request: coordinates, and labels where moves would be."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self, SupportsIndex

from colorcore.base import checks
from colorcore.base.errors import IllegalMoveError, Reason
from colorcore.engine.board import Board
from colorcore.engine.moves import Move, Place, Remove, Score, parse_move
from colorcore.engine.pieces import Card, Cell
from colorcore.render import art, palette, shapes
from colorcore.render.markup import at, rect, tag, text
from colorcore.render.scene import Field

_LABEL_HEIGHT = 26


class TileMark(NamedTuple):
    """A tile to lay, or else one of the field to remove."""

    placement: Place
    is_new: bool
    label: str


def _move(given: object, move_of: Callable[[SupportsIndex], Move] | None) -> Move:
    if isinstance(given, str):
        return parse_move(given)
    if isinstance(given, (Place, Remove, Score)):
        return given
    if move_of is None:
        raise checks.wrong_type("a key of marks", "a move or its notation", given)
    return move_of(checks.index("a key of marks that is no move", given))


def removed_tile(board: Board, move: Remove) -> Place:
    for laid in board.placements:
        if move.cell in laid.cells:
            return laid
    raise IllegalMoveError(f"{move} cannot be marked: it points at no tile", Reason.NO_TILE)


def label(words: str) -> str:
    """Words on a plate around the origin. The font's widths are unknown, so the plate is roomy."""
    width = max(11 * len(words) + 12, _LABEL_HEIGHT)
    box = (-width / 2, -_LABEL_HEIGHT / 2, width, _LABEL_HEIGHT)
    plate = rect(box, palette.BETTER, _LABEL_HEIGHT / 2, stroke=palette.SHADOW, stroke_width=2)
    return plate + text(0, 6, words, 17, palette.INK, text_anchor="middle", font_weight=700)


def _free_cell(cell: Cell) -> str:
    outline = tag("path", d=shapes.hexagon(27), fill=palette.PANEL)
    words = text(0, 5, "{},{}".format(*cell), 14, palette.MUTED, text_anchor="middle")
    return at(*shapes.centre(cell), outline, words)


def _coordinate(cell: Cell, *, raised: bool) -> str:
    """A plate at the foot of a hexagon, or at its top."""
    words = "{},{}".format(*cell)
    width = 7 * len(words) + 6
    top = -22 if raised else 7
    plate = rect((-width / 2, top, width, 15), palette.SHADOW, 6, opacity=0.8)
    return at(*shapes.centre(cell), plate, text(0, top + 12, words, 13, text_anchor="middle"))


@dataclass(frozen=True)
class Marks:
    """With `coordinates`, the field's cells show theirs, and so do the `free` ones around it."""

    coordinates: bool = False
    free: frozenset[Cell] = frozenset()
    tiles: tuple[TileMark, ...] = ()
    cards: tuple[tuple[Card, str], ...] = ()

    @classmethod
    def checked(
        cls,
        board: Board,
        coordinates: object,
        marks: object,
        move_of: Callable[[SupportsIndex], Move] | None = None,
        *,
        building: bool = True,
    ) -> Self:
        """From the arguments of `to_svg`. A position's `move_of` lets ids stand for moves."""
        coordinates = checks.flag("coordinates", coordinates)
        if marks is not None and not isinstance(marks, Mapping):
            raise checks.wrong_type("marks", "a dict of moves and their labels", marks)
        tiles = []
        cards = {}
        for given, words in checks.items("marks", iter(marks.items() if marks else ())):
            if not isinstance(words, str):
                raise checks.wrong_type("a label", "a string", words)
            match move := _move(given, move_of):
                case Place():
                    tiles.append(TileMark(move, True, words))
                case Remove():
                    tiles.append(TileMark(removed_tile(board, move), False, words))
                case Score():
                    cards[move.card] = words
        free = board._free_cells() if coordinates and building else frozenset()
        return cls(coordinates, free, tuple(tiles), tuple(cards.items()))

    @property
    def cells(self) -> list[Cell]:
        """Those that the picture needs room for."""
        return [*self.free, *(cell for mark in self.tiles for cell in mark.placement.cells)]

    def over(self, field: Field, drawn: str) -> str:
        """Adds them to the drawing of a field."""
        marked = [mark.placement for mark in self.tiles]
        covered = {cell for laid in (*field.placements, *marked) for cell in laid.cells}
        parts = [*map(_free_cell, sorted(self.free - covered)), drawn]
        # Where marked tiles overlap, the first lies on top.
        for laid, is_new, _ in reversed(self.tiles):
            ghost = tag("g", art.tile(laid.tile, laid.turn), opacity=0.7) if is_new else ""
            parts.append(at(*shapes.middle(laid), ghost, art.ring(laid.turn, palette.BETTER, 4)))
        if self.coordinates:
            # A label would hide the feet of its tile's upper hexagons.
            upper = {
                cell
                for laid in marked
                for cell in laid.cells
                if shapes.centre(cell)[1] < shapes.middle(laid)[1]
            }
            parts += (_coordinate(cell, raised=cell in upper) for cell in sorted(covered))
        stacked: Counter[tuple[int, int]] = Counter()
        for mark in self.tiles:
            x, y = middle = shapes.middle(mark.placement)
            parts.append(at(x, y + _LABEL_HEIGHT * stacked[middle], label(mark.label)))
            stacked[middle] += 1
        return "".join(parts)


def marked_card(card: Card, words: str | None) -> str:
    if words is None:
        return art.card(card)
    border = rect(art.CARD, "none", 7, stroke=palette.BETTER, stroke_width=4)
    return art.card(card) + border + at(0, 40, label(words))
