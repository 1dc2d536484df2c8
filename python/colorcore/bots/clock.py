"""The time limit on a move, for a run and for the table. A program's start is not counted."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar
from typing import Any, TypeVar

Result = TypeVar("Result")

# A move that is only just late is left to report itself.
_GRACE = 0.1

_running: ContextVar["Clock | None"] = ContextVar("clock", default=None)


class Clock:
    """The mover's thread starts and stops it. Any process with its `memory` can read it."""

    BYTES = 8

    def __init__(self, memory: memoryview | None = None) -> None:
        # When the move is due, or 0.
        self._deadline: Any = (memory or memoryview(bytearray(self.BYTES))).cast("d")

    def start(self, seconds: float) -> None:
        self._deadline[0] = time.monotonic() + seconds
        _running.set(self)

    def stop(self) -> bool:
        """Whether the move came too late."""
        deadline = self._deadline[0]
        self._deadline[0] = 0
        _running.set(None)
        return bool(time.monotonic() > deadline)

    @property
    def is_overdue(self) -> bool:
        overdue = time.monotonic() - _GRACE
        return bool(0 < self._deadline[0] < overdue)

    def wait(self, future: Future[Any]) -> bool:
        """Waits until the future is done, or a move is overdue. It says whether it is done."""
        while not (wait([future], timeout=0.05).done or self.is_overdue):
            pass
        return future.done()


def allow(seconds: float) -> None:
    """Gives more time to the move that this thread is making, if that has a limit."""
    if clock := _running.get():
        clock._deadline[0] += seconds


def settle(future: Future[Result], work: Callable[..., Result], *args: Any) -> None:
    try:
        future.set_result(work(*args))
    except BaseException as error:
        future.set_exception(error)


def in_thread(work: Callable[..., Result], *args: Any) -> Future[Result]:
    """Works in a thread that, unlike a pool's, does not keep Python from ending if it is stuck."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()
    threading.Thread(None, settle, "colorcore", (future, work, *args), daemon=True).start()
    return future


def within(seconds: float, move: Callable[[], Result]) -> Future[Result]:
    """Makes the move in a thread, and waits for it. If it is late, the future is not done."""
    clock = Clock()

    def timed() -> Result:
        clock.start(seconds)
        return move()

    future = in_thread(timed)
    clock.wait(future)
    return future
