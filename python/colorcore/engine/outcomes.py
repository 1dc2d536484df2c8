"""The legal actions in groups, with features for a network."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorcore.base.public import public
from colorcore.engine.results import Arrays


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Outcomes(Arrays):
    """The legal actions in groups, with a row for each group.

    Placements of one tile that lead to the same sizes are one group. Each removal and each card is
    a group of its own. A view out of turn and a finished game have no rows.

    Attributes:
        actions: The lowest id of each group, which stands for it, ascending, (n,).
        sizes: The sizes of R, G, B and Y after that action, (n, 4).
        points: The points that it scores, (n,).
        counts: How many legal actions the group has, (n,).
        features: The position after it, for a network, (n, `NUM_FEATURES`).
        groups: The row of each legal action, in the order of `legal_actions()`.
    """

    actions: NDArray[np.int64]
    sizes: NDArray[np.int16]
    points: NDArray[np.int16]
    counts: NDArray[np.int16]
    features: NDArray[np.float32]
    groups: NDArray[np.int64]


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class BatchOutcomes(Outcomes):
    """The `Outcomes` of every game of a batch, end to end.

    Game `i` has the rows `offsets[i]:offsets[i + 1]`. `groups` follows the batch's
    `legal_actions()`, and counts rows from the start of the whole batch.
    """

    offsets: NDArray[np.int64]
