"""What a bot's analysis says of each legal action, checked."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore.engine.game import View
from colorcore.matches.series import Bout


@dataclass(frozen=True, eq=False)
class Decision:
    """The legal actions with their visits and policy, and the position's value or NaN."""

    actions: NDArray[np.int32]
    visits: NDArray[np.int32]
    policy: NDArray[np.float32]
    value: float = math.nan


def decision_of(bout: Bout[Any], view: View, analysis: Any) -> Decision:
    try:
        return _read(analysis, view.legal_actions())
    except Exception as error:
        raise bout.failure(f"gave a faulty analysis: {error}") from error


def _read(analysis: Any, listed: list[int]) -> Decision:
    """An analysis may list the actions in any order, or only some."""
    actions, counts = np.asarray(analysis.actions), np.asarray(analysis.visits)
    if actions.ndim != 1 or actions.shape != counts.shape:
        raise ValueError(f"actions and visits have the shapes {actions.shape} and {counts.shape}")
    if not np.count_nonzero(counts):
        raise ValueError("no action has a visit")
    if actions.dtype.kind not in "iu" or counts.dtype.kind not in "iu":
        raise ValueError(f"actions and visits are {actions.dtype} and {counts.dtype}, not integers")
    if counts.min() < 0 or counts.max() >= 2**31:
        raise ValueError("visits must be 0 to 2**31 - 1")
    # An analysis written for the first release may use either name for something else.
    weights, value = _numbers(analysis, "policy", actions.shape), _numbers(analysis, "value", ())
    weights = counts if weights is None else weights
    if not (weights.min() >= 0 and 0 < (total := weights.sum()) < math.inf):
        raise ValueError("the policy must be finite, not negative, and not all zeros")
    # Most list them all, in order.
    complete = actions.tolist() == listed
    legal = np.array(actions if complete else listed, np.int32)
    places = slice(None) if complete else _places(actions, legal)
    visits, policy = np.zeros(len(legal), np.int32), np.zeros(len(legal), np.float32)
    visits[places], policy[places] = counts, weights / total
    return Decision(legal, visits, policy, math.nan if value is None else float(value))


def _places(actions: NDArray[Any], legal: NDArray[np.int32]) -> NDArray[np.intp]:
    places = np.searchsorted(legal, actions).clip(max=len(legal) - 1)
    if (illegal := actions[legal[places] != actions]).size:
        raise ValueError(f"action {illegal[0]} is not legal")
    if np.bincount(places).max() > 1:
        raise ValueError("an action is listed twice")
    return places


def _numbers(analysis: Any, name: str, shape: tuple[int, ...]) -> NDArray[np.float64] | None:
    found = getattr(analysis, name, None)
    try:
        array = np.asarray(found, np.float64)
    except (TypeError, ValueError, RuntimeError):
        return None
    return array if found is not None and array.shape == shape else None
