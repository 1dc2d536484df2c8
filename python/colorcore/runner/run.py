"""Cuts a series into tasks, and plays them on the caller's executor or on this machine's cores."""

import logging
import math
import time
from collections import ChainMap
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from queue import Empty, SimpleQueue
from typing import Any, Protocol, Self

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import BotError, SetupError, explain
from colorcore.base.progress import games_bar
from colorcore.bots.clock import in_thread
from colorcore.runner import workers
from colorcore.runner.job import Job, MissingError, Reference, Report, adopt, compare, play_task
from colorcore.runner.series import AbandonedError, OverdueError, Series, Watchdog

_MAX_AT_ONCE = 4096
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
            workers = checks.integer("workers", workers, 1, _MAX_AT_ONCE)
        if seconds is not None:
            seconds = checks.real("move_seconds", seconds, checks.MAX_SECONDS, zero=False)
        games = checks.integer("parallel_games", games, 1, _MAX_AT_ONCE)
        return cls(executor, workers, seconds, games, checks.flag("allow_changed_bots", allow))


@dataclass
class Run:
    """The games in `numbers`, of a `total` of which `done` are stored. `take` gets each result."""

    series: Series[Any]
    numbers: Iterator[int]
    take: Callable[[int, Any], None]
    total: int
    done: int = 0
    # Whether `take` may end the run by raising, before a later game's failure counts.
    may_stop: bool = False

    def play(self, options: Options, score: Callable[[], str] = str) -> None:
        """Calls `take` in this thread, wherever the games are played."""
        if self.done >= self.total:
            return
        self._size = self.series.task_sizes[0]
        self._job = Job(self.series, spare_programs=len(self.series.entrants))
        self._bar = games_bar(self.total, self.done, delay=1, score=score)
        with self._bar, closing(self._job):
            if (executor := options.executor) is None:
                self._play_locally(options.workers or _native.cores())
                return
            if share := getattr(executor, "_share", None):
                self._job.source = share(self._job.payload)
            count = getattr(executor, "_max_workers", None) or _ASSUMED_WORKERS
            self._play_on(executor.submit, options.workers or 2 * count, self._job)

    def _next_task(self) -> list[int]:
        return list(islice(self.numbers, self._size))

    def _play_locally(self, cores: int) -> None:
        series = self.series
        threads = max(entrant.threads or cores for entrant in series.entrants)
        count = max(1, min(math.ceil((self.total - self.done) / self._size), cores // threads))
        native = all(each.is_built_in or each.releases_gil for each in series.entrants)
        if not series.needs_process:
            if count > 1 and native and any(entrant.releases_gil for entrant in series.entrants):
                # Python would wait for a `ThreadPoolExecutor`'s search at exit.
                self._play_on(in_thread, count, self._job)
                return
            head_start = math.inf if count == 1 else _HEAD_START
            if 1 in (count, series.in_step) and self._play_here(time.monotonic() + head_start):
                return
            self._job.programs.clear()
        key = self._job.key
        with closing(workers.Pool()) as pool:
            try:
                payload = self._job.payload
                pool.start(count, timed=series.timed)
                values = self._job.snapshot.values(ChainMap(*pool.each(compare, key, payload)))
                pool.each(adopt, key, values)
            except Exception as error:
                obstacle = str(error) if isinstance(error, SetupError) else explain(error)
            else:
                self._play_on(pool.submit, 2 * count, Reference(key))
                return
        if count > 1:
            logging.getLogger("colorcore").warning("colorcore plays on one core: %s", obstacle)
        self._play_here()

    def _play_here(self, deadline: float = math.inf) -> bool:
        """Plays in this thread, and says whether all were played by the deadline."""
        watchdog = Watchdog(abandoned=lambda: time.monotonic() > deadline)
        while task := self._next_task():
            if self.series.timed:
                self._receive(partial(play_task, self._job, task))
                continue
            try:
                with self._job.programs.serving():
                    for number, result in self.series.play(tuple(task), watchdog):
                        task.remove(number)
                        self.take(number, result)
                        self._bar.update()
            except AbandonedError:
                self.numbers = chain(task, self.numbers)
                return False
        return True

    def _play_on(self, submit: Callable[..., Any], at_once: int, job: Job | Reference) -> None:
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
                awaited = self.may_stop and any(task[0] < failed_at for task in pending.values())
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
                    start(Reference(self._job.key, self._job.payload), task)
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
            number, played = error.args
            running = self.series.begin(number)
            for action in played[len(running.game.history) :]:
                running.game.play(action)
            raise running.too_slow() from None
        except BotError as error:
            report = Report(vars(error).pop("finished", {}))
            failure = error
        for number, game in report.results.items():
            self.take(number, game)
            self._bar.update()
        if failure:
            raise failure
        # An executor may start a worker for every task, which then has to be worth it.
        seconds = max(_TASK_SECONDS, 10 * report.load_seconds)
        fitting = int(seconds / max(report.game_seconds, 1e-6))
        least, most = self.series.task_sizes
        self._size = max(least, min(fitting, 4 * self._size, most))
