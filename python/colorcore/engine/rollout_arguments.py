"""The arguments that `rollout`, `rollouts`, `evaluate` and samples share, checked."""

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.base import arrays, checks
from colorcore.engine.pieces import CARDS
from colorcore.engine.policy import by_seat

Options: TypeAlias = tuple[int, tuple[_native.Policy, ...], int | None, int | None]

# Far more actions than a game has.
_NO_LIMIT = 2**16


def options(
    players: int, seed: object, policy: object, threads: object, max_actions: object = None
) -> Options:
    limit = None
    if max_actions is not None:
        limit = min(checks.integer("max_actions", max_actions, 0, 2**63 - 1), _NO_LIMIT)
    return checks.seed(seed), by_seat(policy, players), checks.threads(threads), limit


def checked_beliefs(
    beliefs: ArrayLike | None, position: _native.GameOrView
) -> NDArray[np.float64] | None:
    """The core checks their values."""
    if beliefs is None:
        return None
    if not isinstance(position, _native.View):
        raise TypeError("beliefs need a View: a Game hides no hand")
    return arrays.floats("beliefs", beliefs, (position.players, len(CARDS)), np.float64)


def check_results_fit(games: int, players: int, keep: bool) -> None:
    if games > arrays.FEW_ROWS:
        # A kept game has its actions noted first.
        each = 8 * players + 5 + keep * (_native.Batch.GAME_BYTES + 200)
        arrays.check_memory(f"a rollout of {games} games", games * each)
