"""The legal actions in groups, with features for a network."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorcore.base.public import public
from colorcore.engine.results import Arrays


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Outcomes(Arrays):
    """Placements of one tile that lead to the same sizes are one group. Other actions stand alone.

    For each group: its lowest action (n,), the sizes after it (n, 4), its points (n,), how many
    actions it has (n,) and its features (n, NUM_FEATURES). `groups` gives each legal action's row.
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
    """The outcomes of a batch, end to end: game `i` has the rows `offsets[i]:offsets[i + 1]`.

    `groups` follows the batch's `legal_actions()`, and counts rows from the first game's first.
    """

    offsets: NDArray[np.int64]
