"""Calling a user's network from the native search, and checking what it answers."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError

Floats = NDArray[np.float32]
Evaluator = Callable[[Floats, NDArray[np.bool_]], tuple[ArrayLike, ArrayLike]]


def _floats(name: str, given: ArrayLike, shape: tuple[int, int]) -> Floats:
    try:
        array = np.asarray(given)
    except ValueError:
        raise SetupError(f"the evaluator's {name} must have the shape {shape}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"the evaluator's {name} must be numbers, not {array.dtype}")
    if array.shape != shape:
        raise SetupError(f"the evaluator's {name} must have the shape {shape}, not {array.shape}")
    with np.errstate(over="ignore"):
        floats = array.astype(np.float32, order="C")
    if not np.isfinite(floats).all():
        row = int(np.argwhere(~np.isfinite(floats))[0, 0])
        raise SetupError(f"the evaluator's {name} hold a NaN or an infinity in row {row}")
    return floats


def flat_evaluator(
    evaluator: Evaluator, players: int
) -> Callable[[Floats, NDArray[np.uint8]], tuple[Floats, Floats]]:
    """The evaluator as the core calls it, on flat arrays."""

    def evaluate(observations: Floats, masks: NDArray[np.uint8]) -> tuple[Floats, Floats]:
        legal = masks.view(np.bool_).reshape(-1, _native.NUM_ACTIONS)
        count = len(legal)
        answer = evaluator(observations.reshape(count, *_native.OBSERVATION_SHAPE), legal)
        if not isinstance(answer, (tuple, list)) or len(answer) != 2:
            raise checks.wrong_type("the evaluator's answer", "a pair (priors, values)", answer)
        priors = _floats("priors", answer[0], (count, _native.NUM_ACTIONS))
        if priors.min() < 0:
            raise SetupError("the evaluator's priors must not be negative: are they logits?")
        return priors.ravel(), _floats("values", answer[1], (count, players)).ravel()

    return evaluate
