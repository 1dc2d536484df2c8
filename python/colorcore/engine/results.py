"""What the calls that answer with several arrays return."""

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from colorcore.base.pickling import Fields
from colorcore.base.public import public


@dataclass(frozen=True, eq=False, repr=False)
class Arrays(Fields):
    """A result that prints one field to a line, and only the ends of a long array."""

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__}("]
        for field in fields(self):
            value, start = getattr(self, field.name), f"    {field.name}="
            if isinstance(value, np.ndarray):
                with np.printoptions(threshold=24, edgeitems=2, precision=3, suppress=True):
                    shown = np.array2string(value, separator=", ", prefix=start)
                lines.append(f"{start}{shown},  # {value.dtype}, {value.shape}")
            else:
                lines.append(f"{start}{value!r},")
        return "\n".join([*lines, ")"])


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Preview(Arrays):
    """Each legal action (n,), the four sizes after it (n, 4) and the points that it scores (n,)."""

    actions: NDArray[np.int64]
    sizes: NDArray[np.int16]
    points: NDArray[np.int16]


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class BatchPreview(Preview):
    """The previews of a batch, end to end: game `i` has the rows `offsets[i]:offsets[i + 1]`."""

    offsets: NDArray[np.int64]


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Rollouts(Arrays):
    """Final scores (games, players), actions played (games,) and win rates (players,)."""

    scores: NDArray[np.int32]
    lengths: NDArray[np.int32]
    win_rates: NDArray[np.float64]


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Arrays):
    """Actions (n,), with the win rates and mean final scores after each (n, players)."""

    actions: NDArray[np.int64]
    win_rates: NDArray[np.float64]
    mean_scores: NDArray[np.float64]


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Step(Arrays):
    """Rewards and scores by seat (size, players) and `done` (size,), from before any new deal."""

    rewards: NDArray[np.float32]
    scores: NDArray[np.int32]
    done: NDArray[np.bool_]
