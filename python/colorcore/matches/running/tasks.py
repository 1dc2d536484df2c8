"""What a worker does with a task."""

import ctypes
import pickle
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from colorcore.base.errors import BotError
from colorcore.matches.running import pools
from colorcore.matches.running.parcel import Parcel, Slip
from colorcore.matches.running.versions import Facts, facts_of, users_modules
from colorcore.matches.series import Series
from colorcore.matches.watch import AbandonedError, Watch

# Nobody tells someone else's worker that a run is over, so it ends the bots' programs when idle.
_IDLE_SECONDS = 1.0
# Two runs may take turns on one executor.
_KEPT = 2


class UnfetchedError(Exception):
    """The worker cannot get at the series: it is on another machine."""


@dataclass
class Report:
    """The results by game, the seconds that a game took, and news of the code that played."""

    results: dict[int, Any]
    seconds: float
    facts: Facts


class _Arrival:
    """A series in a worker, which keeps it for the tasks to come."""

    def __init__(self, slip: Slip) -> None:
        try:
            if slip.fetch is None:
                raise FileNotFoundError
            data = slip.fetch()
        except OSError:
            raise UnfetchedError from None
        self._loaded, self._told = set(sys.modules), set[str]()
        self.series: Series[Any] = pickle.loads(data)
        self._roots = {name for entrant in self.series.entrants for name in entrant.modules()}
        # Before any game, which may change what a module holds.
        self._facts = self._survey()
        self._tasks = 0
        self._idle = threading.Timer(_IDLE_SECONDS, self.series.close)

    def _survey(self) -> Facts:
        new = set(sys.modules) - self._loaded
        self._loaded |= new
        modules = users_modules(self._roots, new) - self._told
        self._told |= modules
        return facts_of(modules)

    def news(self) -> Facts:
        """What has not been told yet. A bot may import a module in the middle of a game."""
        facts, self._facts = self._facts, {}
        return facts if len(sys.modules) == len(self._loaded) else facts | self._survey()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with _lock:
            self._tasks += 1
            self._idle.cancel()
        try:
            yield
        finally:
            with _lock:
                self._tasks -= 1
                if not self._tasks and any(each.is_program for each in self.series.entrants):
                    self._idle = threading.Timer(_IDLE_SECONDS, self.series.close)
                    self._idle.daemon = True
                    self._idle.start()


_arrivals: dict[str, _Arrival] = {}
_lock = threading.Lock()


def _arrived(slip: Slip) -> _Arrival:
    with _lock:
        _arrivals[slip.key] = _arrivals.pop(slip.key) if slip.key in _arrivals else _Arrival(slip)
        for key in list(_arrivals)[:-_KEPT]:
            del _arrivals[key]
        return _arrivals[slip.key]


def survey(slip: Slip) -> Facts:
    """Loads the series, and tells what code it has here."""
    return _arrived(slip).news()


def play_task(parcel: Parcel | Slip, numbers: Sequence[int]) -> Report:
    """A `BotError` has the games that ended before it in its `finished`."""
    results: dict[int, Any] = {}
    try:
        if isinstance(parcel, Parcel):
            return Report(results, _play(parcel.series, numbers, results, parcel), {})
        arrival = _arrived(parcel)
        with arrival.in_use():
            return Report(results, _play(arrival.series, numbers, results), arrival.news())
    except BotError as error:
        news = {} if isinstance(parcel, Parcel) else arrival.news()
        vars(error)["finished"] = Report(results, 0, news)
        raise


def _play(
    series: Series[Any], numbers: Sequence[int], results: dict[int, Any], own: Parcel | None = None
) -> float:
    start = time.perf_counter()
    watch = Watch(lambda: own is not None and own.closed, pools.dial)

    def work() -> None:
        with suppress(AbandonedError):
            for number, result in series.play(numbers, watch):
                results[number] = result

    if series.timed and pools.dial is None:
        _supervised(work, watch)
    else:
        work()
    return (time.perf_counter() - start) / len(numbers)


def _supervised(work: Any, watch: Watch) -> None:
    """Where no process may be killed, the games get a thread that can be left behind."""
    future, thread = pools.in_a_thread(work)
    try:
        while not wait([future], timeout=0.05).done:
            if late := watch.overdue():
                raise late
    except BaseException:
        watch.give_up = lambda: True
        # This ends a loop in Python. A native call has to return first.
        if not future.done():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
            )
        raise
    future.result()
