"""What a search reports."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorcore.base.pickling import State
from colorcore.base.public import public
from colorcore.engine.results import Arrays


@public("colorcore.bots")
@dataclass(frozen=True, eq=False, init=False, repr=False)
class Analysis(Arrays):
    """Every legal action (n,), the simulations credited to it, and its mean reward.

    The first of the most visited is the choice. An action without visits has the value -1. `policy`
    (n,) is the one to train on, and sums to 1; `value` is the reward that the player can expect by
    it. Unless they are given, they follow from the visits.
    """

    actions: NDArray[np.int64]
    visits: NDArray[np.int64]
    values: NDArray[np.float32]
    policy: NDArray[np.float32]
    value: float

    def __init__(
        self,
        actions: NDArray[np.int64],
        visits: NDArray[np.int64],
        values: NDArray[np.float32],
        policy: NDArray[np.float32] | None = None,
        value: float | None = None,
    ) -> None:
        if policy is None:
            policy = np.divide(visits, int(np.sum(visits)) or 1, dtype=np.float32)
        if value is None:
            value = float(np.dot(policy, values))
        vars(self).update(actions=actions, visits=visits, values=values, policy=policy, value=value)

    def _restore(self, state: State, version: int) -> None:
        # A pickle of the first release has no policy and no value.
        Analysis.__init__(self, **state)
