"""Plays a series: on the caller's executor, or on as much of this machine as its bots can use."""

import logging
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Any, Self

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError, explain
from colorcore.base.progress import games_bar
from colorcore.matches.running import pools
from colorcore.matches.running.dispatch import Dispatch
from colorcore.matches.running.parcel import Parcel
from colorcore.matches.running.tasks import survey
from colorcore.matches.running.versions import MismatchError, Version
from colorcore.matches.series import Result, Series

MAX_WORKERS = 4096
MAX_PARALLEL_GAMES = 4096
# About what it costs to start processes. A series that ends sooner does without them.
_HEAD_START = 0.5
# For an executor that does not say how many workers it has.
_ASSUMED_WORKERS = 256


class Enough(Exception):  # noqa: N818
    """Raised by whoever takes the results, to end a series early."""


@dataclass(frozen=True)
class Means:
    """The arguments that say how games are played, not which."""

    executor: Executor | None
    workers: int | None
    move_seconds: float | None
    parallel_games: int

    @classmethod
    def checked(cls, executor: Any, workers: Any, move_seconds: Any, parallel_games: Any) -> Self:
        if executor is not None and (
            isinstance(executor, type) or not callable(getattr(executor, "submit", None))
        ):
            raise checks.wrong_type("executor", "an object with submit(), or None", executor)
        if workers is not None:
            workers = checks.integer("workers", workers, 1, MAX_WORKERS)
        if move_seconds is not None:
            move_seconds = checks.real("move_seconds", move_seconds, checks.MAX_SECONDS, zero=False)
        parallel_games = checks.integer("parallel_games", parallel_games, 1, MAX_PARALLEL_GAMES)
        return cls(executor, workers, move_seconds, parallel_games)


def run(
    series: Series[Result],
    numbers: Iterable[int],
    take: Callable[[int, Result], None],
    means: Means,
    *,
    total: int,
    done: int,
    score: Callable[[], str] = str,
    may_stop: bool = False,
) -> None:
    """Plays the games in `numbers` and calls `take` with each result, in this thread."""
    if done >= total:
        return
    with games_bar(total, done, delay=1, score=score) as bar, closing(series):

        def counted(number: int, result: Result) -> None:
            take(number, result)
            bar.update()

        dispatch = Dispatch(series, numbers, counted, may_stop)
        if (executor := means.executor) is None:
            _play_locally(dispatch, means.workers or _native.cores(), total - done)
            return
        workers = getattr(executor, "_max_workers", None) or _ASSUMED_WORKERS
        with closing(Parcel(series, getattr(executor, "_share", None))) as parcel:
            version = Version(series.entrants, started_here=False)
            dispatch.play_on(executor, means.workers or 2 * workers, parcel, version)


def _play_locally(dispatch: Dispatch[Any], cores: int, games: int) -> None:
    series, entrants = dispatch.series, dispatch.series.entrants
    threads = max(entrant.threads or cores for entrant in entrants)
    workers = max(1, min(-(-games // series.in_step), cores // threads))
    # Only a process can be stopped in the middle of a move.
    if not series.timed:
        if workers == 1:
            dispatch.play_here()
            return
        if all(each.native for each in entrants) and any(each.releases_gil for each in entrants):
            with closing(Parcel(series)) as parcel:
                dispatch.play_on(pools.Threads(), workers, parcel)
            return
    version = Version(entrants, started_here=True)
    obstacle = next((entrant.shared for entrant in entrants if entrant.shared), None)
    if not series.timed and series.in_step == 1:
        # A bot that cannot be copied cannot begin a game anew either, so it is left to finish.
        if dispatch.play_here(time.monotonic() + _HEAD_START, mid_game=not obstacle):
            return
        series.close()
    if obstacle := obstacle or _play_in_processes(dispatch, workers, version):
        logging.getLogger("colorcore").warning("colorcore plays on one core: %s", obstacle)
        dispatch.play_here()


def _play_in_processes(dispatch: Dispatch[Any], workers: int, version: Version) -> str | None:
    """Plays every game, or says why the rest have to be played here."""
    with ExitStack() as stack:
        try:
            pool = stack.enter_context(pools.Processes(workers))
            parcel = stack.enter_context(closing(Parcel(dispatch.series)))
            for facts in pool.each(survey, parcel.enclosed()):
                version.check(facts)
        except Exception as error:
            return str(error) if isinstance(error, SetupError) else explain(error)
        try:
            dispatch.play_on(pool, 2 * workers, parcel.known(), version)
        except MismatchError as error:
            return str(error)
    return None
