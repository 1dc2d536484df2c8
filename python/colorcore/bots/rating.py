"""What a search says of the actions that it is asked about."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorcore.base.pickling import Fields
from colorcore.base.public import public
from colorcore.base.sheets import Printed, Sheet
from colorcore.engine.moves import Move


@public("colorcore.bots")
@dataclass(frozen=True, eq=False, repr=False)
class Rating(Printed, Fields):
    """What the mover can expect from each of n moves.

    Attributes:
        actions: Their ids, (n,).
        win_chances: The mover's chance after each, (n,). A shared win counts in part.
        margins: The mover's expected final score less the highest other one, (n,).
        errors: The standard error of each margin, (n,).
        gap_errors: The standard error of each margin's gap to the highest, (n,). All moves meet the
            same hands and draws, so compare them by this error.
        samples: How many draws of the hands each move has met.
        moves: The actions as moves.
    """

    actions: NDArray[np.int64]
    win_chances: NDArray[np.float64]
    margins: NDArray[np.float64]
    errors: NDArray[np.float64]
    gap_errors: NDArray[np.float64]
    samples: int
    moves: tuple[Move, ...] = ()

    def _in_order(self, order: NDArray[np.intp]) -> "Rating":
        columns = self.win_chances, self.margins, self.errors, self.gap_errors
        chances, margins, errors, gap_errors = (column[order] for column in columns)
        moves = tuple(self.moves[row] for row in order)
        actions = self.actions[order]
        return Rating(actions, chances, margins, errors, gap_errors, self.samples, moves)

    def _sheet(self) -> Sheet:
        rows = [["wins", "margin", "behind", "move" if self.moves else "action"]]
        for row, action in enumerate(self.moves or self.actions.tolist()):
            margin, gap = self.margins[row], self.margins.max() - self.margins[row]
            rows.append(
                [
                    f"{self.win_chances[row]:.1%}",
                    f"{margin:+.1f} ± {self.errors[row]:.1f}",
                    f"{gap:.1f} ± {self.gap_errors[row]:.1f}",
                    str(action),
                ]
            )
        return [f"{self.samples:,} samples of each move"], rows
