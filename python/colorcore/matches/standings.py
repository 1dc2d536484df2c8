"""What `arena` returns."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Standings:
    """How the bots did, each in its place in the list that was given.

    `win_rates` is (bots,) and `intervals` (bots, 2). `scores` and `seats` are (games, bots).
    `records` has the JSON of each game if it was asked for, and is otherwise empty.
    """

    names: tuple[str, ...]
    games: int
    seed: int
    win_rates: NDArray[np.float64]
    intervals: NDArray[np.float64]
    scores: NDArray[np.int16]
    seats: NDArray[np.int8]
    records: tuple[str, ...]

    def __repr__(self) -> str:
        lines = [f"{self.games:,} games (seed {self.seed})", "  wins    95% interval  score  bot"]
        for name, rate, (low, high), score in zip(
            self.names, self.win_rates, self.intervals, self.scores.mean(axis=0), strict=True
        ):
            lines.append(f"{rate:6.1%}  {f'{low:.1%} - {high:.1%}':>14} {score:6.1f}  {name}")
        return "\n".join(lines)
