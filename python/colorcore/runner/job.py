"""A series in the process that plays it, and on its way there. Each worker gets it only once."""

import ctypes
import os
import pickle
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from colorcore.base.cached import cached_property
from colorcore.base.cleanup import temporary_file
from colorcore.base.errors import BotError
from colorcore.bots.clock import in_thread
from colorcore.bots.program import Pool
from colorcore.runner import workers
from colorcore.runner.digest import Snapshot, Variable
from colorcore.runner.series import AbandonedError, Series, Watchdog

# The pickled series, its file, or a function that fetches it.
Source = bytes | Path | Callable[[], bytes]

# A worker on another machine cannot tell that a run is over, so it ends its programs when idle.
_IDLE_SECONDS = 1.0
# Two runs may take turns on one executor.
_KEPT = 2


class MissingError(Exception):
    """The worker cannot get at the series' file: it is on another machine."""


class Reference(NamedTuple):
    """What a worker gets in place of a job."""

    key: str
    source: Source = b""


class Report(NamedTuple):
    """A task's results by game, the seconds that a game took, and those for loading the bots."""

    results: dict[int, Any]
    game_seconds: float = 0
    load_seconds: float = 0


class Job:
    """A series, with the programs that its bots have started here. It pickles as a `Reference`."""

    def __init__(self, series: Series[Any], spare_programs: int) -> None:
        self.series = series
        self.programs = Pool(spare_programs)
        self.key = os.urandom(16).hex()
        self.source: Source = b""
        self.is_over = False
        self.tasks: set[int] = set()
        self.last_task = time.monotonic()
        self._files = ExitStack()
        # An executor pickles its tasks in a thread of its own.
        self._lock = threading.RLock()

    @cached_property
    def snapshot(self) -> Snapshot:
        return Snapshot(self.series.entrants)

    @cached_property
    def payload(self) -> bytes:
        return pickle.dumps((self.series, self.snapshot), pickle.HIGHEST_PROTOCOL)

    def __reduce__(self) -> tuple[type[Reference], tuple[Any, ...]]:
        with self._lock:
            if not self.source and not self.is_over:
                try:
                    self.source = self._files.enter_context(temporary_file(self.payload))
                except OSError:
                    self.source = self.payload
            return Reference, (self.key, self.source)

    def close(self) -> None:
        self.is_over = True
        with self._lock, self._files:
            self.programs.close()

    def play(self, numbers: Sequence[int], results: dict[int, Any]) -> None:
        watchdog = Watchdog(workers.memory, lambda: self.is_over)
        threads = []

        def work() -> None:
            threads.append(threading.get_ident())
            with self.programs.serving():
                results.update(self.series.play(numbers, watchdog))

        if not self.series.timed or workers.memory:
            return work()
        # Where no process may be killed, the games get a thread that can be left behind.
        future = in_thread(work)
        try:
            if not watchdog.wait(future):
                raise watchdog.error()
        finally:
            watchdog.abandoned = lambda: True
            if threads and not future.done():
                # This ends a loop in Python. A native call has to return first.
                stop = ctypes.c_ulong(threads[0]), ctypes.py_object(SystemExit)
                ctypes.pythonapi.PyThreadState_SetAsyncExc(*stop)
        return future.result()


# In a worker: the jobs that it has loaded, the latest last.
_jobs: dict[str, Job] = {}
_lock = threading.Lock()


def _load(source: Source) -> Job:
    try:
        payload = source.read_bytes() if isinstance(source, Path) else source
        series, snapshot = pickle.loads(payload if isinstance(payload, bytes) else payload())
    except (OSError, EOFError):
        raise MissingError from None
    # Were each worker to keep a program for every bot, there would be too many.
    job = Job(series, spare_programs=0)
    job.snapshot = snapshot
    return job


def compare(key: str, payload: bytes) -> dict[Variable, bool]:
    """The first call in a worker of our own: loads the job, and says which variables it needs."""
    _jobs[key] = _load(payload)
    return _jobs[key].snapshot.differing()


def adopt(key: str, values: bytes) -> None:
    _jobs[key].snapshot.adopt(values)


def _acquire(reference: Reference) -> Job:
    with _lock:
        if (job := _jobs.pop(reference.key, None)) is None:
            job = _load(reference.source)
            job.snapshot.check_code()
            in_thread(_watch, job, *reference)
        _jobs[reference.key] = job
        job.tasks.add(threading.get_ident())
        for key in list(_jobs)[:-_KEPT]:
            del _jobs[key]
        return job


def _watch(job: Job, key: str, source: object) -> None:
    """In someone else's worker: a run is over when its file is gone, however the run ended."""
    while not isinstance(source, Path) or source.exists():
        time.sleep(0.1)
        with _lock:
            if not job.tasks and time.monotonic() > job.last_task + _IDLE_SECONDS:
                job.programs.clear()
                if _jobs.get(key) is not job:
                    return
    with _lock:
        _jobs.pop(key, None)
    job.close()


def play_task(given: Job | Reference, numbers: Sequence[int]) -> Report:
    """A `BotError` has the games that ended before it in its `finished`."""
    start = time.perf_counter()
    job = given if isinstance(given, Job) else _acquire(given)
    loaded = time.perf_counter()
    results: dict[int, Any] = {}
    try:
        job.play(numbers, results)
    except (AbandonedError, BotError) as error:
        # If a run whose file is gone does go on, it sends the series again.
        if job.is_over:
            raise MissingError from None
        vars(error)["finished"] = results
        raise
    finally:
        job.last_task = time.monotonic()
        job.tasks.discard(threading.get_ident())
    return Report(results, (time.perf_counter() - loaded) / len(numbers), loaded - start)
