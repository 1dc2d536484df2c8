"""A good move for a person, from what they can see."""

from typing import NamedTuple

from colorcore.bots import SearchBot
from colorcore.engine.game import View
from colorcore.engine.moves import Move
from colorcore.table import levels


class Hint(NamedTuple):
    move: Move
    win_chance: float

    @property
    def odds(self) -> str:
        """An estimate should not read as a promise."""
        percent = round(100 * self.win_chance)
        about = "under 1" if percent < 1 else "over 99" if percent > 99 else f"about {percent}"
        return f"{about}% to win"


def hint(view: View, seed: int) -> Hint:
    action = SearchBot(seconds=levels.THINKING_SECONDS, seed=seed).choose(view)
    # On fresh samples, since those that made it look best flatter it.
    judge = SearchBot(seconds=levels.THINKING_SECONDS / 2, seed=seed ^ 1)
    return Hint(view.move_of(action), float(judge.rate(view, [action]).win_chances[0]))
