"""What the calls that answer with several arrays return."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Preview:
    """Each legal action (n,), the four sizes after it (n, 4) and the points that it scores (n,)."""

    actions: NDArray[np.int64]
    sizes: NDArray[np.int16]
    points: NDArray[np.int16]


@dataclass(frozen=True, eq=False)
class BatchPreview(Preview):
    """The previews of a batch, end to end: game `i` has the rows `offsets[i]:offsets[i + 1]`."""

    offsets: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Rollouts:
    """Final scores (games, players), actions played (games,) and win rates (players,)."""

    scores: NDArray[np.int32]
    lengths: NDArray[np.int32]
    win_rates: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Actions (n,), with the win rates and mean final scores after each (n, players)."""

    actions: NDArray[np.int64]
    win_rates: NDArray[np.float64]
    mean_scores: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Step:
    """Rewards and scores by seat (size, players) and `done` (size,), from before any new deal."""

    rewards: NDArray[np.float32]
    scores: NDArray[np.int32]
    done: NDArray[np.bool_]
