"""What each move lost, from its rating and from games that were played out.

A rating overstates the loss against a rival that it has picked. Games that are played out do not,
but they are noisy, so the largest of their results overstate too. The mean of the posterior does
neither, however moves are selected by it.

The model: a true loss is normal around a part of the rated one, with a variance that grows with
it. That part and that variance are learnt from the moves of the one review, so nothing here is
fitted to a network.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# The prior is flat over these, as the first two axes of an array whose last axis is the moves.
_REAL_PARTS = np.linspace(0, 1.2, 25)[:, None, None]
_VARIANCES = np.geomspace(0.05, 5, 25)[None, :, None]


class Estimate(NamedTuple):
    """A loss in points and its error, and the weights that made it of the two measures."""

    loss: float
    error: float
    rated_weight: float
    played_weight: float

    def blend(self, rated: float, played: float) -> float:
        """Another figure that was measured in both ways, weighed in the same way."""
        return self.rated_weight * rated + self.played_weight * played


def estimates(measures: Sequence[tuple[float, float, float]]) -> list[Estimate]:
    """A measure is a move's rated loss, above 0, its played loss, and the latter's error."""
    rated, played, errors = np.reshape(measures, (-1, 3)).T
    spread = _VARIANCES * (1 + rated)
    total = spread + errors**2
    misfit = ((played - _REAL_PARTS * rated) ** 2 / total + np.log(total)).sum(-1, keepdims=True)
    belief = np.exp((misfit.min() - misfit) / 2)
    belief /= belief.sum()
    # The part of the way from the played loss to the model's. It is 0 for an exact measure.
    shrink = errors**2 / total
    shifts = shrink * (_REAL_PARTS * rated - played)
    shift = (belief * shifts).sum((0, 1))
    variance = (belief * (shrink * spread + (shifts - shift) ** 2)).sum((0, 1))
    weights = (belief * shrink * _REAL_PARTS).sum((0, 1)), 1 - (belief * shrink).sum((0, 1))
    return list(map(Estimate, played + shift, np.sqrt(variance), *weights))
