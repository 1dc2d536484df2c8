"""Cuts a series into tasks for an executor, which decides where and when they run."""

import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any

from colorcore.base import checks
from colorcore.matches.series import Result, Series

# Long enough to hide the cost of a task, short enough for progress and for Ctrl-C.
_TASK_SECONDS = 0.2


def play_task(series: Series[Result], numbers: list[int]) -> tuple[dict[int, Result], float]:
    """The results by game, and the seconds that a game took."""
    for entrant in series.entrants:
        entrant.unpack()
    results, start = {}, time.perf_counter()
    for number in numbers:
        result = series.play(number, lambda: series.stopped)
        if result is None:
            break
        results[number] = result
    return results, (time.perf_counter() - start) / len(numbers)


def play_on(
    executor: Executor,
    at_once: int,
    series: Series[Result],
    numbers: Iterator[int],
    take: Callable[[int, Result], None],
) -> None:
    """Hands each result to `take` as it arrives. No more than `at_once` tasks are under way."""
    pending: set[Future[Any]] = set()
    # Unlike `concurrent.futures.wait`, a callback works with other libraries' futures too.
    finished: SimpleQueue[Future[Any]] = SimpleQueue()
    size = 1
    try:
        while True:
            while len(pending) < at_once and (task := list(islice(numbers, size))):
                future = executor.submit(play_task, series, task)
                if not hasattr(future, "add_done_callback"):
                    raise checks.wrong_type("what executor.submit() returns", "a future", future)
                pending.add(future)
                future.add_done_callback(finished.put)
            if not pending:
                return
            try:
                # On Windows, Ctrl-C does not end a wait that has no time limit.
                future = finished.get(timeout=0.1)
            except Empty:
                continue
            pending.remove(future)
            results, seconds = future.result()
            fitting = int(_TASK_SECONDS / max(seconds, 1e-6))
            size = max(1, min(fitting, 4 * size, series.most_in_a_task))
            for number, result in results.items():
                take(number, result)
    finally:
        series.stopped = True
        for future in pending:
            future.cancel()
