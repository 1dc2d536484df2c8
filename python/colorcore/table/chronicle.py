"""What has happened in a game, move by move."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from colorcore.engine.game import Game
from colorcore.engine.game_or_view import GameOrView
from colorcore.engine.moves import Move, Place, Remove
from colorcore.render.scene import Scene
from colorcore.table.seats import Seat


@dataclass(frozen=True)
class Step:
    """A move, who made it, what it scored, and the game after it."""

    player: int
    move: Move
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
    found = [game.copy()]
    for _ in game.history:
        found.append(found[-1].copy())
        found[-1].undo()
    return found[::-1]


def steps(game: Game) -> list[Step]:
    return [
        Step(before.current_player, move, sum(after.scores) - sum(before.scores), after)
        for move, (before, after) in zip(game.history, pairwise(positions(game)), strict=True)
    ]


def scene_of(position: GameOrView, seats: Sequence[Seat] | None) -> Scene:
    """What a drawing of the position shows, with the players' own names."""
    scene = position._scene()
    if seats is None:
        return scene
    named = zip(scene.players, seats, strict=True)
    return replace(scene, players=tuple(replace(player, name=seat.name) for player, seat in named))
