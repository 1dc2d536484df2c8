"""What has happened in a game, move by move."""

from collections.abc import Sequence
from typing import NamedTuple

from colorcore import _native
from colorcore.engine.game import Game
from colorcore.engine.game_or_view import GameOrView
from colorcore.engine.moves import Move, Place, Remove, Score
from colorcore.render.scene import Scene
from colorcore.table.seats import Seat


class MoveRecord(NamedTuple):
    """A move, who made it, the tile that it laid or removed, and its points."""

    player: int
    move: Move
    tile: Place | None
    points: int

    @property
    def words(self) -> str:
        """What follows the player's name in a sentence."""
        if isinstance(self.move, Place):
            return f"laid {self.move}"
        if isinstance(self.move, Remove):
            return f"removed {self.move}"
        return f"played {self.move} for {self.points}"


def _start(game: Game) -> Game:
    rules = _native.rules(game)
    layout = _native.layout(game)
    bag, deck = _native.order(game)
    if layout is None:
        return _native.deal(game.players, rules, 0, bag, deck)
    return _native.from_layout(layout, rules, 0, bag, deck)


def positions(game: Game) -> list[Game]:
    """The game at its start and after each move."""
    found = [_start(game)]
    for action in _native.played(game):
        found.append(found[-1].copy())
        found[-1].play(action)
    return found


def move_records(game: Game) -> list[MoveRecord]:
    """One for each move."""
    again = _start(game)
    found = []
    laid = {tile.cell: tile for tile in again.board.placements}
    for action, move in zip(_native.played(game), game.history, strict=True):
        player = again.current_player
        if isinstance(move, Score):
            before = again.scores[player]
            again.play(action)
            found.append(MoveRecord(player, move, None, again.scores[player] - before))
        else:
            again.play(action)
            if isinstance(move, Place):
                laid[move.cell] = move
            found.append(MoveRecord(player, move, laid[move.cell], 0))
    return found


def captions(game: Game, names: Sequence[str]) -> list[str]:
    """One for each of the `positions`."""
    lines = (f"{names[record.player]} {record.words}" for record in move_records(game))
    return ["The start", *(f"{number}. {words}" for number, words in enumerate(lines, 1))]


def scene_of(position: GameOrView, seats: Sequence[Seat] | None) -> Scene:
    """What a drawing of the position shows, with the players' own names."""
    return position._scene([seat.name for seat in seats] if seats else None)
