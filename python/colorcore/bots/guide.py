"""Showing the search's leaves to a user's network, and checking what it answers."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.base import arrays, checks
from colorcore.base.cached import cached_property
from colorcore.base.errors import SetupError
from colorcore.base.public import public
from colorcore.engine.results import Arrays

Floats = NDArray[np.float32]


@public("colorcore.bots")
@dataclass(frozen=True, eq=False, repr=False)
class Leaves(Arrays):
    """The n positions that a search asks its guide about, with their m outcomes end to end.

    `observations` and `features` are worked out only if the guide reads them. The features guess
    the other hands from the moves before the search, not from those that it tries.

    Attributes:
        observations: Each position from its mover's seat, (n, 43, 24).
        offsets: Leaf `i` has the rows `offsets[i]:offsets[i + 1]` of the arrays below, (n + 1,).
        actions: As in `Outcomes`, (m,).
        sizes: As in `Outcomes`, (m, 4).
        points: As in `Outcomes`, (m,).
        counts: As in `Outcomes`, (m,).
        features: As in `Outcomes`, (m, `NUM_FEATURES`).
    """

    observations: Floats
    offsets: NDArray[np.int64]
    actions: NDArray[np.int64]
    sizes: NDArray[np.int16]
    points: NDArray[np.int16]
    counts: NDArray[np.int16]
    features: Floats

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def padded(self) -> dict[str, NDArray[Any]]:
        """The arrays by name, with a row for each leaf, as a `Dataset` serves them.

        Zeros fill each row to the width of the widest, and `"mask"` is true where they do not. So
        `logits[mask]` is in the order of `actions`.
        """
        widths = np.diff(self.offsets)
        mask = np.arange(widths.max(initial=0)) < widths[:, None]
        arrays: dict[str, NDArray[Any]] = {"observations": self.observations, "mask": mask}
        for name in ("actions", "sizes", "points", "counts", "features"):
            rows = getattr(self, name)
            arrays[name] = np.zeros((*mask.shape, *rows.shape[1:]), rows.dtype)
            arrays[name][mask] = rows
        return arrays


Guide = Callable[[Leaves], tuple[ArrayLike, ArrayLike]]
Evaluator = Callable[[Floats, NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]]


@dataclass(frozen=True)
class Constants:
    """The settings that only a guided search has, with their defaults."""

    grouped: bool = True
    considered: int = 16
    value_scale: float = 0.1
    visit_offset: float = 50.0
    read_hands: bool = False


class LazyLeaves(Leaves):
    """The search's own leaves. Most networks read only one of the two large arrays."""

    _source: _native.Leaves
    _threads: int | None

    @classmethod
    def of(cls, source: _native.Leaves, threads: int | None) -> Self:
        leaves = object.__new__(cls)
        offsets, (actions, sizes, points, counts, _) = source.outcomes()
        vars(leaves).update(_source=source, _threads=threads, offsets=offsets, actions=actions)
        vars(leaves).update(sizes=sizes.reshape(-1, 4), points=points, counts=counts)
        return leaves

    @cached_property
    def observations(self) -> Floats:
        return self._source.observations().reshape(-1, *_native.OBSERVATION_SHAPE)

    @cached_property
    def features(self) -> Floats:
        return self._source.features(self._threads).reshape(-1, _native.NUM_FEATURES)

    def __reduce__(self) -> tuple[type[Leaves], tuple[object, ...]]:
        return Leaves, tuple(getattr(self, field.name) for field in fields(self))


def _pair(who: str, answer: object, **shapes: tuple[int, ...]) -> list[Floats]:
    """An answer's two arrays, which have these names and shapes."""
    if not isinstance(answer, (tuple, list)) or len(answer) != 2:
        raise checks.wrong_type(f"the {who}'s answer", f"a pair ({', '.join(shapes)})", answer)
    parts = zip(shapes.items(), answer, strict=True)
    return [
        arrays.floats(f"the {who}'s {name}", given, shape, np.float32)
        for (name, shape), given in parts
    ]


def ask_guide(guide: Guide, leaves: Leaves, players: int) -> tuple[Floats, Floats]:
    """The logits and the values, flat. The core refuses a NaN among them."""
    rows, count = len(leaves.actions), len(leaves)
    logits, values = _pair("guide", guide(leaves), logits=(rows,), values=(count, players))
    return logits, values.ravel()


def ask_evaluator(evaluator: Evaluator, leaves: Leaves, players: int) -> tuple[Floats, Floats]:
    """The same from a function of dense masks, which answers with dense priors."""
    count = len(leaves)
    legal = np.repeat(np.arange(count), np.diff(leaves.offsets)), leaves.actions
    masks = np.zeros((count, _native.NUM_ACTIONS), np.bool_)
    masks[legal] = True
    answer = evaluator(leaves.observations, masks)
    shapes = {"priors": (count, _native.NUM_ACTIONS), "values": (count, players)}
    priors, values = _pair("evaluator", answer, **shapes)
    for name, array in zip(shapes, (priors, values), strict=True):
        if not np.isfinite(array).all():
            row = int(np.argwhere(~np.isfinite(array))[0, 0])
            raise SetupError(f"the evaluator's {name} hold a NaN or an infinity in row {row}")
    if priors.min() < 0:
        raise SetupError("the evaluator's priors must not be negative: are they logits?")
    with np.errstate(divide="ignore"):
        return np.log(priors[legal]), values.ravel()
