"""Rollouts from many positions in one call."""

from collections.abc import Iterable
from typing import SupportsIndex

from colorcore import _native
from colorcore.base import arrays, checks
from colorcore.base.errors import SetupError
from colorcore.base.public import public
from colorcore.engine.batch import GameBatch
from colorcore.engine.game import Game, View
from colorcore.engine.policy import Policies
from colorcore.engine.results import Rollouts, with_final
from colorcore.engine.rollout_arguments import check_results_fit, options


def _starts(positions: Iterable[Game | View] | GameBatch) -> tuple[_native.Starts, int]:
    given = positions if isinstance(positions, GameBatch) else checks.many("positions", positions)
    count = len(given)
    if not count:
        raise SetupError("positions needs at least one game or view")
    arrays.check_memory(f"a copy of {count} positions", count * _native.Batch.GAME_BYTES)
    if isinstance(given, GameBatch):
        with given._lock:
            return _native.Starts.of_batch(given._games), count
    return _native.Starts(given), count


@public("colorcore")
def rollouts(
    positions: Iterable[Game | View] | GameBatch,
    games: SupportsIndex,
    *,
    seed: SupportsIndex | None = None,
    policy: Policies = "random",
    threads: SupportsIndex | None = None,
    max_actions: SupportsIndex | None = None,
    keep: bool = False,
) -> Rollouts:
    """Plays `games` games from each position, as `rollout` does, in one call over all cores.

    The positions must have the same number of players, and a finished one gives its own scores. The
    result's arrays have a first axis for the positions. In `final`, game `j` of position `i` is the
    row `i * games + j`.

    Examples:
        >>> leaves = [cc.Game(seed=seed) for seed in range(5)]
        >>> cc.rollouts(leaves, 8, policy="fast").win_rates.shape
        (5, 2)
    """
    games = checks.integer("games", games, 1, checks.MAX_GAMES)
    keep = checks.flag("keep", keep)
    starts, count = _starts(positions)
    settings = options(starts.players, seed, policy, threads, max_actions)
    check_results_fit(count * games, starts.players, keep)
    return with_final(*_native.rollouts(starts, games, keep, settings))
