"""Arguments that list a batch's rows, or have an entry for each, checked."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore.base import checks
from colorcore.base.errors import SetupError

_LARGEST = 2**63 - 1


def _array(name: str, values: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asarray(values)
    except ValueError:
        raise SetupError(f"{name} must be flat, with one entry for each game") from None
    if array.ndim == 0:
        raise checks.wrong_type(name, "a list or an array", values)
    return array


def _column(name: str, values: ArrayLike, size: int) -> NDArray[Any]:
    if isinstance(values, range) and values[size:]:
        # NumPy would try to spell out a range of any length.
        raise SetupError(f"{name} must have the shape ({size},), but is longer")
    array = _array(name, values)
    if array.shape != (size,):
        raise SetupError(f"{name} must have the shape ({size},), not {array.shape}")
    return array


def _integers(name: str, each: str, values: ArrayLike, array: NDArray[Any]) -> NDArray[np.int64]:
    """A private copy of `array`, so that no other thread can change it after it was checked."""
    if (
        array is not values
        and isinstance(values, Sequence)
        and (array.dtype.kind not in "iu" or bool in map(type, values))
    ):
        # NumPy turns integers beyond 64 bits into floats or objects, and hides a stray bool.
        numbers = [checks.index(each, value) for value in values]
        array = np.array([max(-_LARGEST, min(number, _LARGEST)) for number in numbers], np.int64)
    if array.dtype.kind not in "iu":
        raise TypeError(f"{name} must be integers, not {array.dtype}")
    if array.dtype == np.uint64:
        array = np.minimum(array, np.uint64(_LARGEST))
    return array.astype(np.int64)


def action_ids(actions: ArrayLike, size: int) -> NDArray[np.int64]:
    return _integers("actions", "each action", actions, _column("actions", actions, size))


def rows(indices: ArrayLike, size: int) -> NDArray[np.uintp]:
    """Rows of a batch of `size` games. Negative ones count from its end."""
    if isinstance(indices, range):
        # NumPy would try to spell out a range of any length. A longer one leaves the batch.
        indices = indices[: 2 * size + 1]
    array = _array("rows", indices)
    if array.ndim != 1:
        raise SetupError(f"rows must be flat, not of the shape {array.shape}")
    numbers = _integers("rows", "each row", indices, array)
    outside = (numbers < -size) | (numbers >= size)
    if outside.any():
        raise IndexError(f"a batch of {size} games has no row {numbers[outside][0]}")
    numbers[numbers < 0] += size
    return numbers.astype(np.uintp)


def picked(where: ArrayLike | None, size: int, name: str = "where") -> NDArray[np.bool_]:
    if where is None:
        return np.ones(size, np.bool_)
    array = _column(name, where, size)
    if array.dtype != np.bool_:
        raise TypeError(f"{name} must be booleans, not {array.dtype}")
    flags: NDArray[np.bool_] = array.view(np.uint8) != 0
    return flags
