"""What `review` returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape

import numpy as np
from numpy.typing import NDArray

from colorcore.base import checks
from colorcore.base.pickling import Fields, State
from colorcore.base.public import public
from colorcore.base.sheets import Printed, Sheet, as_text
from colorcore.engine.game import Game, View
from colorcore.engine.moves import Move
from colorcore.table.reasons import why_worse

# How many of each player's mistakes are printed.
_WORST = 3


def view_before(game: Game | View, move: int) -> View:
    """What the player of a move knew. Of a view, it must be that player's."""
    earlier = game.at(move)
    return earlier if isinstance(earlier, View) else earlier.view(earlier.current_player)


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Review(Printed, Fields):
    """Each move of `game.history`, as its player could judge it.

    If `game` is a view, only its player's moves are judged, and the others' numbers are NaN.

    Attributes:
        game: The game or the view that was reviewed.
        seed: The seed that was used.
        movers: The player of each move.
        best: For each move the best one found, which may be itself.
        losses: The points of final margin that each move gave up against the best one.
        errors: The standard error of each loss.
        win_chances: The mover's chance to win after each move.
        best_win_chances: The same after the best move.
        mistakes: The indices of the moves that clearly lost points, the worst first.
        reasons: For each mistake a sentence made from the rules' facts, and `""` for other moves.
    """

    game: Game | View
    seed: int
    movers: NDArray[np.int64]
    best: tuple[Move, ...]
    losses: NDArray[np.float64]
    errors: NDArray[np.float64]
    win_chances: NDArray[np.float64]
    best_win_chances: NDArray[np.float64]
    mistakes: tuple[int, ...]
    reasons: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        reasons = [""] * len(self.best)
        history = self.game.history
        for move in self.mistakes:
            reasons[move] = why_worse(view_before(self.game, move), history[move], self.best[move])
        object.__setattr__(self, "reasons", tuple(reasons))

    def _restore(self, state: State, version: int) -> None:
        super()._restore(state, version)
        if "reasons" not in state:
            self.__post_init__()

    @property
    def _judged(self) -> Sequence[int]:
        """The players whose moves were judged."""
        return [self.game.player] if isinstance(self.game, View) else range(self.game.players)

    @property
    def total_losses(self) -> NDArray[np.float64]:
        """The sum of each player's losses."""
        totals = np.full(self.game.players, np.nan)
        for player in self._judged:
            totals[player] = self.losses[self.movers == player].sum()
        return totals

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
        for player in self._judged:
            rows += [
                [
                    str(move + 1),
                    str(history[move]),
                    str(self.best[move]),
                    f"{self.losses[move]:.1f} ± {self.errors[move]:.1f}",
                    f"{self.win_chances[move]:.0%}, not {self.best_win_chances[move]:.0%}",
                    names[player],
                ]
                for move in self._mistakes_of(player)[:_WORST]
            ]
        records = [f"{names[player]} {self._record_of(player)}" for player in self._judged]
        return records, rows if self.mistakes else []

    def _explained(self, names: Sequence[str] | None = None) -> list[str]:
        """A line for each mistake of the sheet."""
        names = self.game._names(names)
        return [
            f"Move {move + 1} ({names[player]}) {self.reasons[move]}."
            for player in self._judged
            for move in self._mistakes_of(player)[:_WORST]
        ]

    def _text(self, names: Sequence[str] | None = None) -> str:
        parts = as_text(*self._sheet(names)), as_text(self._explained(names), [])
        return "\n\n".join(filter(None, parts))

    def __repr__(self) -> str:
        return self._text()

    def _repr_html_(self) -> str:
        lines = (f"<p>{escape(line)}</p>" for line in self._explained())
        return "".join([super()._repr_html_(), *lines])
