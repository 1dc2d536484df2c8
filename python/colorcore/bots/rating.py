"""What a search says of the actions that it is asked about."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorcore.base.pickling import Fields
from colorcore.base.public import public
from colorcore.base.sheets import Printed, Sheet


@public("colorcore.bots")
@dataclass(frozen=True, eq=False, repr=False)
class Rating(Printed, Fields):
    """Actions (n,), and what the mover can expect from each, over the same `samples`.

    A margin is the mover's final score less the highest other one, and `errors` are the margins'
    standard errors. Luck is shared, so compare two actions by `gap_errors`: the standard error of
    each margin's gap to the highest. A shared win counts in part towards `win_chances`.
    """

    actions: NDArray[np.int64]
    win_chances: NDArray[np.float64]
    margins: NDArray[np.float64]
    errors: NDArray[np.float64]
    gap_errors: NDArray[np.float64]
    samples: int

    def _best_first(self) -> "Rating":
        order = np.lexsort((-self.win_chances, -self.margins))
        columns = self.win_chances, self.margins, self.errors, self.gap_errors
        chances, margins, errors, gap_errors = (column[order] for column in columns)
        return Rating(self.actions[order], chances, margins, errors, gap_errors, self.samples)

    def _sheet(self) -> Sheet:
        rows = [["wins", "margin", "behind", "action"]]
        for row, action in enumerate(self.actions):
            margin, gap = self.margins[row], self.margins.max() - self.margins[row]
            rows.append(
                [
                    f"{self.win_chances[row]:.1%}",
                    f"{margin:+.1f} ± {self.errors[row]:.1f}",
                    f"{gap:.1f} ± {self.gap_errors[row]:.1f}",
                    str(action),
                ]
            )
        return [f"{self.samples:,} samples of each action"], rows
