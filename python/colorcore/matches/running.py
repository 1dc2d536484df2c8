"""Plays a series: on the caller's executor, or on as much of this machine as its bots can use."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack
from itertools import chain

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.base.progress import games_bar
from colorcore.matches import pools, tasks
from colorcore.matches.entrant import explain
from colorcore.matches.series import Result, Series

# About what it costs to start processes. A series that ends sooner does without them.
_HEAD_START = 0.5
# For an executor that does not say how many workers it has.
_ASSUMED_WORKERS = 256


def check_executor(executor: object) -> None:
    if executor is not None and (
        isinstance(executor, type) or not callable(getattr(executor, "submit", None))
    ):
        raise checks.wrong_type("executor", "an object with submit(), or None", executor)


def run(
    series: Series[Result],
    numbers: Iterable[int],
    take: Callable[[int, Result], None],
    executor: Executor | None,
    *,
    total: int,
    done: int = 0,
) -> None:
    """Plays the games in `numbers` and calls `take` with each result, in this thread."""
    with games_bar(total, done, delay=1) as bar:

        def counted(number: int, result: Result) -> None:
            take(number, result)
            bar.update()

        if executor is None:
            _play_locally(series, iter(numbers), counted, total - done)
        else:
            workers = getattr(executor, "_max_workers", None) or _ASSUMED_WORKERS
            tasks.play_on(executor, 2 * workers, series, iter(numbers), counted)


def _play_locally(
    series: Series[Result], numbers: Iterator[int], take: Callable[[int, Result], None], games: int
) -> None:
    entrants, cores = series.entrants, _native.cores()
    workers = min(games, cores // max(entrant.threads or cores for entrant in entrants))
    if workers < 2:
        _play_here(series, numbers, take)
    elif all(entrant.native for entrant in entrants) and any(e.searches for e in entrants):
        # The search releases the GIL.
        tasks.play_on(pools.Threads(), workers, series, numbers, take)
    else:
        # A bot that cannot be copied cannot begin a game anew either, so it is left to finish.
        obstacle = next((entrant.shared for entrant in entrants if entrant.shared), None)
        deadline = time.monotonic() + _HEAD_START
        for number in numbers:
            result = series.play(number, lambda: not obstacle and time.monotonic() > deadline)
            if result is None:
                numbers = chain([number], numbers)
                break
            take(number, result)
            if obstacle and time.monotonic() > deadline:
                break
        else:
            return
        obstacle = obstacle or _play_in_processes(series, numbers, take, workers)
        if obstacle:
            logging.getLogger("colorcore").warning("colorcore plays on one core: %s", obstacle)
            _play_here(series, numbers, take)


def _play_here(
    series: Series[Result], numbers: Iterator[int], take: Callable[[int, Result], None]
) -> None:
    for number in numbers:
        result = series.play(number, lambda: False)
        assert result is not None
        take(number, result)


def _play_in_processes(
    series: Series[Result],
    numbers: Iterator[int],
    take: Callable[[int, Result], None],
    workers: int,
) -> str | None:
    """Plays every game, or none and says why."""
    with ExitStack() as stack:
        try:
            pool = stack.enter_context(pools.processes(workers))
            for entrant in series.entrants:
                entrant.pack()
                pool.submit(type(entrant).check_arrival, entrant).result()
        except Exception as error:
            return str(error) if isinstance(error, SetupError) else explain(error)
        tasks.play_on(pool, 2 * workers, series, numbers, take)
    return None
