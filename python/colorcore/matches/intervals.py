"""How far to trust a win rate."""

import numpy as np
from numpy.typing import NDArray

# The normal distribution's two-sided 95% point.
_Z = 1.959963984540054
# How many won rows an interval imagines, and how many lost ones.
ADDED = _Z**2 / 2


def student(freedom: float) -> float:
    """Student's two-sided 95% point, by its series around the normal one."""
    first, second = (_Z**3 + _Z) / 4, (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    return _Z + first / freedom + second / freedom**2


def intervals(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """95% intervals (columns, 2) for the means of independent rows of values from 0 to 1.

    This is Agresti and Coull's interval, with the variance that the rows really have and hence
    Student's t. About two lost and two won rows are added, so few rows, or rows that are all
    alike, claim no certainty.
    """
    count = len(shares) + 2 * ADDED
    mean = (shares.sum(axis=0) + ADDED) / count
    variance = (np.square(shares).sum(axis=0) + ADDED) / count - mean**2
    reach = student(count - 1) * np.sqrt(variance / count)
    bounds: NDArray[np.float64] = np.stack([mean - reach, mean + reach], axis=-1).clip(0, 1)
    return bounds
