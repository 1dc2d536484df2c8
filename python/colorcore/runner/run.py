"""Cuts a series into tasks, and plays them on the caller's executor or on this machine's cores."""

import logging
import math
import time
from collections import ChainMap
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import Any, Generic, Protocol, Self

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import BotError, SetupError, explain
from colorcore.base.progress import games_bar
from colorcore.bots.clock import in_thread
from colorcore.runner import workers
from colorcore.runner.job import Job, MissingError, Reference, Report, adopt, compare, play_task
from colorcore.runner.series import AbandonedError, OverdueError, Result, Series, Watchdog

MAX_WORKERS = 4096
MAX_PARALLEL_GAMES = 4096
# About what it costs to start processes. A series that ends sooner does without them.
_HEAD_START = 0.5
# Long enough to hide the cost of a task, short enough for progress and for Ctrl-C.
_TASK_SECONDS = 0.2
# For an executor that does not say how many workers it has.
_ASSUMED_WORKERS = 256


class Executor(Protocol):
    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        """Gives a future like those of `concurrent.futures`."""


@dataclass(frozen=True)
class Options:
    """The arguments that say how games are played, not which."""

    executor: Executor | None
    workers: int | None
    move_seconds: float | None
    parallel_games: int
    allow_changed_bots: bool

    @classmethod
    def checked(cls, executor: Any, workers: Any, seconds: Any, games: Any, allow: Any) -> Self:
        submits = callable(getattr(executor, "submit", None)) and not isinstance(executor, type)
        if executor is not None and not submits:
            raise checks.wrong_type("executor", "an object with submit(), or None", executor)
        if workers is not None:
            workers = checks.integer("workers", workers, 1, MAX_WORKERS)
        if seconds is not None:
            seconds = checks.real("move_seconds", seconds, checks.MAX_SECONDS, zero=False)
        games = checks.integer("parallel_games", games, 1, MAX_PARALLEL_GAMES)
        return cls(executor, workers, seconds, games, checks.flag("allow_changed_bots", allow))


def run(
    series: Series[Result],
    numbers: Iterable[int],
    take: Callable[[int, Result], None],
    options: Options,
    total: int,
    done: int = 0,
    *,
    score: Callable[[], str] = str,
    may_stop: bool = False,
) -> None:
    """Plays the games in `numbers`, and calls `take` with each result in this thread."""
    if done >= total:
        return
    job = Job(series, spare_programs=len(series.entrants))
    with games_bar(total, done, delay=1, score=score) as bar, closing(job):

        def counted(number: int, result: Result) -> None:
            take(number, result)
            bar.update()

        dispatcher = _Dispatcher(job, numbers, counted, may_stop)
        if (executor := options.executor) is None:
            dispatcher.play_locally(options.workers or _native.cores(), total - done)
            return
        if share := getattr(executor, "_share", None):
            job.source = share(job.payload)
        count = getattr(executor, "_max_workers", None) or _ASSUMED_WORKERS
        dispatcher.play_on(executor.submit, options.workers or 2 * count, job)


class _Dispatcher(Generic[Result]):
    def __init__(
        self, job: Job, numbers: Iterable[int], take: Callable[[int, Result], None], may_stop: bool
    ) -> None:
        self._job = job
        self._series = job.series
        self._numbers = iter(numbers)
        self._take = take
        self._may_stop = may_stop
        self._size = job.series.task_sizes[0]

    def _next_task(self) -> list[int]:
        return list(islice(self._numbers, self._size))

    def play_locally(self, cores: int, games: int) -> None:
        series = self._series
        threads = max(entrant.threads or cores for entrant in series.entrants)
        count = max(1, min(math.ceil(games / self._size), cores // threads))
        native = all(each.is_built_in or each.releases_gil for each in series.entrants)
        if not series.needs_process:
            if count == 1:
                self._play_here()
                return
            if native and any(entrant.releases_gil for entrant in series.entrants):
                # Python would wait for a `ThreadPoolExecutor`'s search at exit.
                self.play_on(in_thread, count, self._job)
                return
            if series.in_step == 1 and self._play_here(time.monotonic() + _HEAD_START):
                return
            self._job.programs.clear()
        with ExitStack() as stack:
            try:
                pool = self._start_workers(count, stack)
            except Exception as error:
                obstacle = str(error) if isinstance(error, SetupError) else explain(error)
            else:
                self.play_on(pool.submit, 2 * count, Reference(self._job.key))
                return
        if count > 1:
            logging.getLogger("colorcore").warning("colorcore plays on one core: %s", obstacle)
        self._play_here()

    def _start_workers(self, count: int, stack: ExitStack) -> workers.Pool:
        reference = self._job.enclosed()
        pool = stack.enter_context(closing(workers.Pool(count, timed=self._series.timed)))
        differing = ChainMap(*pool.each(compare, reference))
        pool.each(adopt, reference.key, self._job.snapshot.values(differing))
        return pool

    def _play_here(self, deadline: float = math.inf) -> bool:
        """Plays in this thread, and says whether all were played by the deadline."""
        watchdog = Watchdog(abandoned=lambda: time.monotonic() > deadline)
        while task := self._next_task():
            if self._series.timed:
                self._receive(partial(play_task, self._job, task))
                continue
            try:
                with self._job.programs.serving():
                    for number, result in self._series.play(tuple(task), watchdog):
                        task.remove(number)
                        self._take(number, result)
            except AbandonedError:
                self._numbers = chain(task, self._numbers)
                return False
        return True

    def play_on(self, submit: Callable[..., Any], at_once: int, job: Job | Reference) -> None:
        """No more than `at_once` tasks are under way."""
        pending: dict[Future[Report], list[int]] = {}
        # Unlike `concurrent.futures.wait`, a callback works with other libraries' futures too.
        finished: SimpleQueue[Future[Report]] = SimpleQueue()

        def start(job: Job | Reference, task: list[int]) -> None:
            future = submit(play_task, job, task)
            if not hasattr(future, "add_done_callback"):
                raise checks.wrong_type("what executor.submit() returns", "a future", future)
            pending[future] = task
            future.add_done_callback(finished.put)

        failure = None
        failed_at = math.inf
        try:
            while True:
                while not failure and len(pending) < at_once and (task := self._next_task()):
                    start(job, task)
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
                task = pending.pop(future)
                try:
                    self._receive(future.result)
                except MissingError:
                    start(self._job.enclosed(), task)
                except BotError as error:
                    if task[0] < failed_at:
                        failure = error
                        failed_at = task[0]
        finally:
            for future in pending:
                future.cancel()

    def _receive(self, result: Callable[[], Report]) -> None:
        """Takes a task's games, also those that ended before a bot failed, and sizes the next."""
        failure = None
        try:
            report = result()
        except OverdueError as error:
            raise self._series.too_slow(*error.args) from None
        except BotError as error:
            report = Report(vars(error).pop("finished", {}))
            failure = error
        for number, game in report.results.items():
            self._take(number, game)
        if failure:
            raise failure
        # An executor may start a worker for every task, which then has to be worth it.
        seconds = max(_TASK_SECONDS, 10 * report.load_seconds)
        fitting = int(seconds / max(report.game_seconds, 1e-6))
        least, most = self._series.task_sizes
        self._size = max(least, min(fitting, 4 * self._size, most))
