"""Cuts a series into tasks, and hands on their results."""

import math
import time
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, Future
from contextlib import closing
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import Generic

from colorcore.base import checks
from colorcore.base.errors import BotError
from colorcore.matches.running.parcel import Parcel, Slip
from colorcore.matches.running.tasks import Report, UnfetchedError, play_task
from colorcore.matches.running.versions import Version
from colorcore.matches.series import Result, Series
from colorcore.matches.watch import AbandonedError, OverdueError, Watch

# Long enough to hide the cost of a task, short enough for progress and for Ctrl-C.
_TASK_SECONDS = 0.2


class Dispatch(Generic[Result]):
    """The games that are still to play. One way of playing them may leave the rest to another."""

    def __init__(
        self,
        series: Series[Result],
        numbers: Iterable[int],
        take: Callable[[int, Result], None],
        may_stop: bool,
    ) -> None:
        self.series = series
        self._numbers, self._take, self._may_stop = iter(numbers), take, may_stop

    def _next(self, size: int = 1) -> list[int]:
        # Games in step always have the same company, as a network's arithmetic may depend on it.
        # A timed game travels alone, since a stuck bot takes its task's results with it.
        fixed = self.series.in_step > 1 or self.series.timed
        return list(islice(self._numbers, self.series.in_step if fixed else size))

    def _put_back(self, numbers: Iterable[int]) -> None:
        self._numbers = chain(sorted(numbers), self._numbers)

    def play_here(self, deadline: float = math.inf, *, mid_game: bool = True) -> bool:
        """Plays in this thread, and says whether all were played by the deadline."""
        watch = Watch(lambda: time.monotonic() > deadline) if mid_game else Watch()
        while task := self._next():
            try:
                if time.monotonic() > deadline:
                    raise AbandonedError
                if self.series.timed:
                    with closing(Parcel(self.series)) as parcel:
                        self._receive(lambda: play_task(parcel, task), None)
                else:
                    for number, result in self.series.play(task, watch):
                        self._take(number, result)
            except AbandonedError:
                self._put_back(task)
                return False
        return True

    def play_on(
        self,
        executor: Executor,
        at_once: int,
        parcel: Parcel | Slip,
        version: Version | None = None,
    ) -> None:
        """No more than `at_once` tasks are under way."""
        pending: dict[Future[Report], list[int]] = {}
        # Unlike `concurrent.futures.wait`, a callback works with other libraries' futures too.
        finished: SimpleQueue[Future[Report]] = SimpleQueue()

        def submit(parcel: Parcel | Slip, task: list[int]) -> None:
            future = executor.submit(play_task, parcel, task)
            if not hasattr(future, "add_done_callback"):
                raise checks.wrong_type("what executor.submit() returns", "a future", future)
            pending[future] = task
            future.add_done_callback(finished.put)

        failure, failed_at, size = None, math.inf, 1
        try:
            while True:
                while not failure and len(pending) < at_once and (task := self._next(size)):
                    submit(parcel, task)
                # A test may stop before the game that failed, as it would have on one core.
                awaited = self._may_stop and any(task[0] < failed_at for task in pending.values())
                if failure and not awaited and finished.empty():
                    raise failure
                if not pending:
                    return
                try:
                    # On Windows, Ctrl-C does not end a wait that has no time limit.
                    future = finished.get(timeout=0.1)
                except Empty:
                    continue
                try:
                    seconds = self._receive(future.result, version)
                    fitting = int(_TASK_SECONDS / max(seconds, 1e-6))
                    size = max(1, min(fitting, 4 * size, self.series.most_in_a_task))
                except UnfetchedError:
                    assert isinstance(parcel, Parcel)
                    submit(parcel.enclosed(), pending[future])
                except BotError as error:
                    if pending[future][0] < failed_at:
                        failure, failed_at = error, pending[future][0]
                del pending[future]
        finally:
            self._put_back(chain.from_iterable(pending.values()))
            for future in pending:
                future.cancel()

    def _receive(self, result: Callable[[], Report], version: Version | None) -> float:
        """Takes a task's games, also those that ended before a bot failed."""
        try:
            report, failure = result(), None
        except OverdueError as error:
            raise self.series.too_slow(*error.args) from None
        except BotError as error:
            report, failure = vars(error).pop("finished", Report({}, 0, {})), error
        if version:
            version.check(report.facts)
        for number, game in list(report.results.items()):
            self._take(number, game)
        if failure:
            raise failure
        return report.seconds
