"""The 24 ways to rename the colours, none of which changes how a game goes."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.engine.pieces import Color

# The new letters for R, G, B and Y. The first order changes nothing.
ORDERS = tuple(_native.color_orders())


def order_index(order: str | Iterable[Color | str]) -> int:
    """The place in `ORDERS` of four letters or colours."""
    if not isinstance(order, str):
        order = "".join(checks.names("order", order, Color, ordered=True))
    letters = order.strip().upper()
    if letters not in ORDERS:
        raise SetupError(f"order must have each of R, G, B and Y once, not {checks.shown(order)}")
    return ORDERS.index(letters)


def recolor_rows(
    orders: ArrayLike,
    observations: NDArray[np.float32],
    offsets: NDArray[np.int64],
    actions: NDArray[np.int64],
    sizes: NDArray[np.int16],
) -> None:
    """Renames the colours of training rows in place: row `i` by `ORDERS[orders[i]]`.

    A row is an observation, and the mover's `actions[offsets[i]:offsets[i + 1]]` with the sizes
    after each. Every entry keeps its place, so a policy over them needs no change. Unlike
    `recolored`, this never turns the field.
    """
    _native.recolor_rows(np.asarray(orders).tolist(), observations, offsets, actions, sizes)
