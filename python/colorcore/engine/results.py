"""What the calls that answer with several arrays return."""

import operator
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.base.pickling import Fields, State
from colorcore.base.public import public

if TYPE_CHECKING:
    from colorcore.engine.batch import GameBatch


@dataclass(frozen=True, eq=False, repr=False)
class Arrays(Fields):
    """A result that prints one field to a line, and only the ends of a long array."""

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__}("]
        for name in self._own():
            value, start = getattr(self, name), f"    {name}="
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
    """What each legal action would do.

    Attributes:
        actions: The legal ids, ascending, (n,).
        sizes: The sizes of R, G, B and Y after each, (n, 4).
        points: The points that each scores, (n,).
    """

    actions: NDArray[np.int64]
    sizes: NDArray[np.int16]
    points: NDArray[np.int16]


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class BatchPreview(Preview):
    """The `Preview` of every game of a batch, end to end.

    Game `i` has the rows `offsets[i]:offsets[i + 1]`.
    """

    offsets: NDArray[np.int64]


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Rollouts(Arrays):
    """The results of `rollout`. From `rollouts`, every array has a first axis for the positions.

    For a game that `max_actions` stopped, `margins` and `win_rates` use the network's forecast.

    Attributes:
        scores: The scores where each game ended or was stopped, (games, players).
        lengths: How many actions each game played, (games,).
        win_rates: Each seat's share of the wins, (players,). A shared win is split evenly.
        margins: Each final score less the highest other one, (games, players).
        done: Whether each game ended, (games,).
        final: With `keep=True`, a batch of the games with their histories. Otherwise `None`.
    """

    # Version 2 added `margins`, `done` and `final`.
    _VERSION = 2

    scores: NDArray[np.int32]
    lengths: NDArray[np.int32]
    win_rates: NDArray[np.float64]
    margins: NDArray[np.float32]
    done: NDArray[np.bool_]
    # `Any` stands for `None`. A caller who passed `keep=True` need not prove it to mypy.
    final: Union["GameBatch", Any] = field(default=None, init=False)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Rollouts) or self.final is None or other.final is None:
            return super().__eq__(other)
        # Batches compare by identity, and `replace` leaves them out.
        return replace(self) == replace(other) and all(map(operator.eq, self.final, other.final))

    def _restore(self, state: State, version: int) -> None:
        if version < 2:
            scores = state["scores"]
            second, best = np.sort(scores)[:, -2:].T[..., None]
            margins = (scores - np.where(scores == best, second, best)).astype(np.float32)
            done = np.ones(len(scores), np.bool_)
            state = {**state, "margins": margins, "done": done}
        super()._restore(state, version)


def with_final(result: Rollouts, kept: _native.Batch | None) -> Rollouts:
    if kept is not None:
        from colorcore.engine.batch import GameBatch

        vars(result)["final"] = GameBatch._of(kept)
    return result


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Arrays):
    """The results of `evaluate`, with a row for each action.

    Attributes:
        actions: The ids, (n,).
        win_rates: Each seat's share of the wins, (n, players).
        mean_scores: Each seat's mean final score, (n, players).
        margins: The mover's final score less the highest other one, on average, (n,).
        gap_errors: The standard error of each margin's gap to the highest, (n,). All actions meet
            the same hands and draws, so compare them by this error.
    """

    # Version 2 added `margins` and `gap_errors`.
    _VERSION = 2

    actions: NDArray[np.int64]
    win_rates: NDArray[np.float64]
    mean_scores: NDArray[np.float64]
    margins: NDArray[np.float64]
    gap_errors: NDArray[np.float64]

    def _restore(self, state: State, version: int) -> None:
        if version < 2:
            margins, gap_errors = np.full((2, len(state["actions"])), np.nan)
            state = {**state, "margins": margins, "gap_errors": gap_errors}
        super()._restore(state, version)


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Step(Arrays):
    """What a batch's `step` did. It describes a game that has ended, not the new deal.

    Attributes:
        rewards: By seat, (size, players). They are 0 until the end, and then sum to 0. A sole
            winner gets 1.
        scores: The points by seat, (size, players).
        done: Whether each game has ended, (size,).
    """

    rewards: NDArray[np.float32]
    scores: NDArray[np.int32]
    done: NDArray[np.bool_]
