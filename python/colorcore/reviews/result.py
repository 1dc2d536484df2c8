"""What `review` returns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorcore.base import checks
from colorcore.base.pickling import Fields
from colorcore.base.public import public
from colorcore.base.sheets import Printed, Sheet
from colorcore.engine.game import Game
from colorcore.engine.moves import Move

# How many of each player's mistakes are printed.
_WORST = 3


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Review(Printed, Fields):
    """Each move of `game.history`, as its player could judge it.

    By move: its player is in `movers`, and `best` is the best move found, which may be itself.
    `losses` are the points of final margin that it gave up against that one, with their standard
    `errors`. `win_chances` are the mover's after it, and `best_win_chances` after the best.
    `mistakes` has the indices of the moves whose loss is clear of its error, the worst first.
    """

    game: Game
    seed: int
    movers: NDArray[np.int64]
    best: tuple[Move, ...]
    losses: NDArray[np.float64]
    errors: NDArray[np.float64]
    win_chances: NDArray[np.float64]
    best_win_chances: NDArray[np.float64]
    mistakes: tuple[int, ...]

    @property
    def total_losses(self) -> NDArray[np.float64]:
        """By player, over all their moves."""
        players = range(self.game.players)
        return np.array([self.losses[self.movers == player].sum() for player in players])

    def to_html(self, names: Sequence[str] | None = None, title: str = "Review") -> str:
        """A page that steps through the game with the review, and needs no other file."""
        from colorcore.reviews.page import review_html

        if not isinstance(title, str):
            raise checks.wrong_type("title", "a string", title)
        return review_html(self, names, title)

    def _mistakes_of(self, player: int) -> list[int]:
        return [move for move in self.mistakes if self.movers[move] == player]

    def _record_of(self, player: int) -> str:
        """What follows the player's name in a sentence."""
        count = len(self._mistakes_of(player))
        mistakes = f"{count or 'no'} mistake{'' if count == 1 else 's'}"
        return f"lost {self.total_losses[player]:.1f} points in all, and made {mistakes}"

    def _sheet(self, names: Sequence[str] | None = None) -> Sheet:
        rows = [["move", "played", "better", "loss", "wins", "player"]]
        history = self.game.history
        names = self.game._names(names)
        for player, name in enumerate(names):
            rows += [
                [
                    str(move + 1),
                    str(history[move]),
                    str(self.best[move]),
                    f"{self.losses[move]:.1f} ± {self.errors[move]:.1f}",
                    f"{self.win_chances[move]:.0%}, not {self.best_win_chances[move]:.0%}",
                    name,
                ]
                for move in self._mistakes_of(player)[:_WORST]
            ]
        records = [f"{name} {self._record_of(player)}" for player, name in enumerate(names)]
        return records, rows if self.mistakes else []
