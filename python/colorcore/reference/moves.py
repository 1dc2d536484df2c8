"""The three kinds of move, and their notation."""

import re
from typing import NamedTuple

from .grid import Cell, Spot, triple
from .pieces import CARDS, TILES, tile_name


class Place(NamedTuple):
    """Lay `tile` with its first hexagon on `cell`."""

    tile: str
    cell: Cell
    turn: int

    @property
    def cells(self) -> tuple[Cell, Cell, Cell]:
        """Where the three colours of the tile's name lie."""
        return triple(self.cell, self.turn)

    @property
    def spot(self) -> Spot:
        """The same cells, in no order."""
        return frozenset(self.cells)

    def __str__(self) -> str:
        return f"{self.tile}@{self.cell[0]},{self.cell[1]}/{self.turn}"


class Remove(NamedTuple):
    """Take away the tile that covers `cell`."""

    cell: Cell

    def __str__(self) -> str:
        return f"x{self.cell[0]},{self.cell[1]}"


class Score(NamedTuple):
    """Play `card`."""

    card: str

    def __str__(self) -> str:
        return self.card


Move = Place | Remove | Score


def parse_move(text: str) -> Move:
    """Read a move, in any letter case and with any spaces."""
    plain = "".join(text.split()).upper()
    if plain in CARDS:
        return Score(plain)
    if found := re.fullmatch(r"X(-?\d+),(-?\d+)", plain):
        return Remove((int(found[1]), int(found[2])))
    if found := re.fullmatch(r"([RGBY]{3})@(-?\d+),(-?\d+)/([0-5])", plain):
        colors, cell, turn = found[1], (int(found[2]), int(found[3])), int(found[4])
        if tile_name(colors) in TILES:
            # Go clockwise round the tile until its colours spell its name.
            while colors not in TILES:
                colors, cell, turn = colors[1:] + colors[0], triple(cell, turn)[1], (turn + 2) % 6
            return Place(colors, cell, turn)
    raise ValueError(f"{text!r} is not a move")
