"""What one player has seen of a game, in the layout of docs/reference/openspiel.md."""

from math import prod
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.engine.moves import Place, Score, move_named
from colorcore.engine.pieces import CARDS, TILES

Tensor: TypeAlias = NDArray[np.float32]
Shapes: TypeAlias = dict[str, tuple[int, ...]]

MOST_MOVES = 79

# Trained networks depend on these, so they never change.
OBSERVATION: Shapes = {"observation": _native.OBSERVATION_SHAPE}
INFORMATION_STATE: Shapes = OBSERVATION | {
    "player": (4,),
    "tiles": (32, 20),
    "cards": (24, 28),
    "moves": (MOST_MOVES, 39),
}
# The first column of each group. A row of cards or of moves begins with a seat.
_PIECE, _LAYS, _REMOVES, _SCORES, _TURN, _CELL = 4, 28, 29, 30, 31, 37
_CELL_SCALE = 32

_NUMBERS = {name: number for names in (TILES, CARDS) for number, name in enumerate(names)}


def allocate(shapes: Shapes) -> tuple[Tensor, dict[str, Tensor]]:
    """A flat tensor, and its parts by name, which share its memory."""
    ends = np.cumsum([prod(shape) for shape in shapes.values()])
    whole = np.zeros(ends[-1], np.float32)
    parts = zip(shapes.items(), np.split(whole, ends[:-1]), strict=True)
    return whole, {name: part.reshape(shape) for (name, shape), part in parts}


def _write_move(name: str, row: Tensor) -> None:
    move = move_named(name)
    if isinstance(move, Score):
        row[_SCORES] = row[_PIECE + _NUMBERS[move.card.name]] = 1
        return
    row[_CELL], row[_CELL + 1] = (coordinate / _CELL_SCALE for coordinate in move.cell)
    if isinstance(move, Place):
        row[_LAYS] = row[_PIECE + _NUMBERS[move.tile.name]] = row[_TURN + move.turn] = 1
    else:
        row[_REMOVES] = 1


def recall(chance: _native.Chance, viewer: int, parts: dict[str, Tensor]) -> None:
    """Writes all that the player has seen into parts that hold zeros."""
    parts["player"][viewer] = 1
    tiles, cards, moves = (iter(parts[name]) for name in ("tiles", "cards", "moves"))
    for drawn, player, name in chance.events():
        if player is None:
            next(tiles)[_NUMBERS[name]] = 1
            continue
        row = next(cards if drawn else moves)
        row[player] = 1
        if not drawn:
            _write_move(name, row)
        elif player == viewer:
            row[_PIECE + _NUMBERS[name]] = 1
