"""The range of every entry of an observation, in any position, hand-made ones too."""

import numpy as np
from numpy.typing import NDArray

from colorcore import _native


def observation_bounds() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """The lowest and highest values. docs/reference/encodings.md says what each entry is."""
    low = np.zeros(_native.OBSERVATION_SHAPE, np.float32)
    high = np.ones(_native.OBSERVATION_SHAPE, np.float32)
    low[:32, 1:3], high[:32, 1:3] = -6, 6  # a tile's place
    high[:32, 16:19] = high[35] = high[42, :4] = 4  # regions, and the points that they give
    high[:32, 22] = 1.125  # a tile's neighbours
    high[37, :20] = 8  # the bag
    high[38:42, 22] = 6.5  # scores
    high[38:42, 23] = 1.25  # hands
    return low, high
