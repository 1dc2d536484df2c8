"""A game move by move, for a replay."""

from collections.abc import Sequence

from colorcore.engine.game import Game, View
from colorcore.render.scene import Scene


def scenes(game: Game | View, names: Sequence[str] | None) -> list[Scene]:
    """What a drawing shows at the start and after each move."""
    return [game.at(n)._scene(names) for n in range(len(game.history) + 1)]


def captions(game: Game | View, names: Sequence[str]) -> list[str]:
    """One for each of the `scenes`."""
    lines = (f"{names[step.player]} {step._words}" for step in game.steps())
    return ["The start", *(f"{number}. {words}" for number, words in enumerate(lines, 1))]
