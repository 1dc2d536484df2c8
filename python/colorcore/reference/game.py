"""A game is the list of the positions that it has been through."""

from .moves import Move, Remove
from .position import Position


class Game:
    """Play from `start`: `Position.deal(...)`, or any position put together by hand."""

    def __init__(self, start: Position) -> None:
        self.positions = [start]
        self.history: list[Move] = []

    @property
    def position(self) -> Position:
        """Where the game stands."""
        return self.positions[-1]

    def play(self, move: Move) -> None:
        """Make a move. An illegal one is a `ValueError`, and changes nothing."""
        field = self.position.field
        self.positions.append(self.position.after(move))
        if isinstance(move, Remove):
            # Any hexagon names the tile, but the history has its first.
            move = Remove(field.tiles[field.owners[move.cell]].cell)
        self.history.append(move)

    def undo(self) -> Move:
        """Take back the last move, and return it."""
        if not self.history:
            raise ValueError("there is no move to take back")
        self.positions.pop()
        return self.history.pop()
