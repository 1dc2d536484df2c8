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
    """What a search found.

    Attributes:
        actions: Every legal id, (n,).
        visits: The simulations credited to each action, (n,). The first of the most visited is the
            bot's choice.
        values: The mean reward of each action, from -1 to 1, (n,). It is -1 for one that was not
            tried.
        policy: The target to train on, (n,). It sums to 1, and is the visits' shares unless given.
            A guided search puts a group's share on the action that stands for it.
        value: The reward that the mover can expect by that policy.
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
