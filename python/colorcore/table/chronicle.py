"""What has happened in a game, move by move."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from colorcore import _native
from colorcore.engine.game import Game
from colorcore.engine.game_or_view import GameOrView
from colorcore.engine.moves import Move, Place, Remove, Score
from colorcore.render.scene import Scene
from colorcore.table.seats import Seat


@dataclass(frozen=True)
class Deed:
    """A move, who made it, the tile that it laid or removed, its points, and the game after it."""

    player: int
    move: Move
    tile: Place | None
    points: int
    after: Game

    @property
    def deed(self) -> str:
        """What follows the player's name in a sentence."""
        if isinstance(self.move, Place):
            return f"laid {self.move}"
        if isinstance(self.move, Remove):
            return f"removed {self.move}"
        return f"played {self.move} for {self.points}"


def positions(game: Game) -> list[Game]:
    """The game at its start and after each move."""
    rules, layout, (bag, deck) = _native.rules(game), _native.layout(game), _native.order(game)
    if layout is None:
        found = [_native.deal(game.players, rules, 0, bag, deck)]
    else:
        found = [_native.from_layout(layout, rules, 0, bag, deck)]
    for action in _native.played(game):
        found.append(found[-1].copy())
        found[-1].play(action)
    return found


def steps(game: Game) -> list[Deed]:
    games, found = positions(game), []
    laid = {tile.cell: tile for tile in games[0].board.placements}
    for move, (before, after) in zip(game.history, pairwise(games), strict=True):
        if isinstance(move, Place):
            laid[move.cell] = move
        if isinstance(move, Score):
            tile, points = None, sum(after.scores) - sum(before.scores)
        else:
            tile, points = laid[move.cell], 0
        found.append(Deed(before.current_player, move, tile, points, after))
    return found


def captions(game: Game, names: Sequence[str]) -> list[str]:
    """One for each of the `positions`."""
    deeds = (f"{names[step.player]} {step.deed}" for step in steps(game))
    return ["The start", *(f"{number}. {deed}" for number, deed in enumerate(deeds, 1))]


def scene_of(position: GameOrView, seats: Sequence[Seat] | None) -> Scene:
    """What a drawing of the position shows, with the players' own names."""
    return position._scene([seat.name for seat in seats] if seats else None)
