"""Arguments with one entry for each game of a batch, checked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore.base import checks
from colorcore.base.errors import SetupError

_LARGEST_ID = 2**63 - 1


def _column(name: str, values: ArrayLike, size: int) -> NDArray[Any]:
    if isinstance(values, range) and values[size:]:
        # NumPy would try to spell out a range of any length.
        raise SetupError(f"{name} must have the shape ({size},), but is longer")
    try:
        array = np.asarray(values)
    except ValueError:
        raise SetupError(f"{name} must be flat, with one entry for each game") from None
    if array.ndim == 0:
        raise checks.wrong_type(name, "a list or an array", values)
    if array.shape != (size,):
        raise SetupError(f"{name} must have the shape ({size},), not {array.shape}")
    return array


def action_ids(actions: ArrayLike, size: int) -> NDArray[np.int64]:
    """A private copy, so that no other thread can change an id after it was checked."""
    array = _column("actions", actions, size)
    if (
        array is not actions
        and isinstance(actions, Sequence)
        and (array.dtype.kind not in "iu" or bool in map(type, actions))
    ):
        # NumPy turns integers beyond 64 bits into floats or objects, and hides a stray bool.
        numbers = [checks.index("each action", action) for action in actions]
        array = np.array([max(-_LARGEST_ID, min(number, _LARGEST_ID)) for number in numbers])
    if array.dtype.kind not in "iu":
        raise TypeError(f"actions must be integers, not {array.dtype}")
    if array.dtype == np.uint64:
        array = np.minimum(array, np.uint64(_LARGEST_ID))
    return array.astype(np.int64)


def picked(where: ArrayLike | None, size: int, name: str = "where") -> NDArray[np.bool_]:
    if where is None:
        return np.ones(size, np.bool_)
    array = _column(name, where, size)
    if array.dtype != np.bool_:
        raise TypeError(f"{name} must be booleans, not {array.dtype}")
    flags: NDArray[np.bool_] = array.view(np.uint8) != 0
    return flags
