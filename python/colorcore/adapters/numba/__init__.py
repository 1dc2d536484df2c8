"""Importing this lets a `Game` or a `View` pass into and out of Numba's `@njit` functions.

    @numba.njit
    def play_out(game):
        while not game.is_over:
            actions = game.actions
            game.play(actions[random.randrange(len(actions))])

What such a function plays on its argument is played on the caller's game. Errors are those that
Python raises. A function with `parallel=True` or `nogil=True` is refused if it holds a game or a
view.
"""

from colorcore.base.extras import require

require("numba", "numba")

from colorcore.adapters.numba import refusals  # noqa: F401 (it registers them)
from colorcore.adapters.numba.members import Outcomes, Preview, Rollouts
from colorcore.adapters.numba.table import game_type, view_type

__all__ = ["Outcomes", "Preview", "Rollouts", "game_type", "view_type"]
