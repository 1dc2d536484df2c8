"""Worker processes that can be killed in the middle of a move, and that nothing has to wait for."""

import mmap
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from colorcore.base.cleanup import Guard, temporary_file
from colorcore.base.errors import explain
from colorcore.bots.clock import in_thread, settle
from colorcore.runner.copying import package_of
from colorcore.runner.series import WATCHDOG_BYTES, Watchdog

_THREAD_LIMITS = [f"{name}_NUM_THREADS" for name in ("OMP", "MKL", "OPENBLAS")]
_THREAD_LIMITS.append("VECLIB_MAXIMUM_THREADS")
# How long the idle workers get, together, to run their exit handlers.
_EXIT_SECONDS = 2

# In a worker of a timed series: the memory of its watchdog, which its parent reads.
memory: memoryview | None = None


class Pool:
    """loky's processes, each with a pipe and a thread of its own.

    They neither fork nor run the main script again, so a script needs no `__main__` guard. loky's
    executor is not used: its workers share one pipe, and one that dies in mid-reply hangs it.
    """

    def __init__(self) -> None:
        self._queue: SimpleQueue[tuple[Future[Any], Any] | None] = SimpleQueue()
        self._workers: list[_Worker] = []
        self._stack = ExitStack()

    def start(self, count: int, *, timed: bool = False) -> None:
        # If this process dies, the guard kills its group: the workers, with what they have started.
        group = self._stack.enter_context(closing(Guard("kill -s KILL 0"))).group
        zeros = bytes(count * WATCHDOG_BYTES)
        file = self._stack.enter_context(temporary_file(zeros)) if timed else None
        with _without_ctrl_c():
            self._workers.extend(_Worker(file, number, group) for number in range(count))
        for worker in self._workers:
            in_thread(self._serve, worker)

    def _serve(self, worker: "_Worker") -> None:
        # One that was killed takes no more tasks, so that its bot's failure is the only one.
        while worker.usable and (task := self._queue.get()):
            if task[0].set_running_or_notify_cancel():
                settle(task[0], worker.call, task[1])

    def submit(self, *call: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._queue.put((future, call))
        return future

    def each(self, *call: Any) -> list[Any]:
        """What the call gives in every worker. It must come before any task."""
        futures = [in_thread(worker.call, call) for worker in self._workers]
        while wait(futures, timeout=0.1).not_done:
            pass
        return [future.result() for future in futures]

    def close(self) -> None:
        """Kills the workers that are busy, and lets the others leave."""
        with self._stack:
            try:
                for worker in self._workers:
                    self._queue.put(None)
                    worker.dismiss()
                deadline = time.monotonic() + _EXIT_SECONDS
                for worker in self._workers:
                    worker.process.join(max(deadline - time.monotonic(), 0))
            finally:
                for worker in self._workers:
                    worker.kill()


class _Worker:
    def __init__(self, file: Path | None, number: int, group: int | None) -> None:
        from loky.backend import get_context

        context = get_context("loky")
        self._pipe, theirs = context.Pipe()
        self._watchdog = Watchdog(_mapped(file, number))
        self._busy = threading.Lock()
        self.usable = True
        # Every core has a worker, so a network in each must not ask for them all. These limits
        # override one another, so none is set beside one of the user's.
        limits = {} if os.environ.keys() & _THREAD_LIMITS else dict.fromkeys(_THREAD_LIMITS, "1")
        self.process = context.Process(target=_work, args=(theirs, file, number, group), env=limits)
        with theirs:
            self.process.start()

    def call(self, call: tuple[Any, ...]) -> Any:
        with self._busy:
            try:
                self._pipe.send(call)
                while not self._pipe.poll(0.05):
                    if self._watchdog.is_overdue:
                        self.usable = False
                        overdue = self._watchdog.error()
                        _kill_with_children(self.process.pid)
                        raise overdue
                answer, trace = self._pipe.recv()
            except (EOFError, OSError):
                self.usable = False
                raise BrokenExecutor(
                    f"the worker process {self.process.pid} crashed or was killed, "
                    "perhaps for want of memory"
                ) from None
        if trace:
            raise answer from RuntimeError(f"in a worker process:\n{trace}")
        return answer

    def dismiss(self) -> None:
        if self._busy.acquire(blocking=False):
            self._pipe.close()
            self._busy.release()
        else:
            self.kill()

    def kill(self) -> None:
        if self.process.is_alive():
            _kill_with_children(self.process.pid)
        self.process.join()


def _mapped(file: Path | None, number: int) -> memoryview | None:
    if file is None:
        return None
    with file.open("r+b") as stream:
        return memoryview(mmap.mmap(stream.fileno(), 0))[number * WATCHDOG_BYTES :]


def _kill_with_children(number: int) -> None:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(number)
        # Or it might start one more meanwhile.
        process.suspend()
        family = [*process.children(recursive=True), process]
        for member in family:
            with suppress(psutil.Error):
                member.kill()
        # The list misses orphans and newer children, but they are in their program's group.
        if sys.platform != "win32":
            for member in family:
                with suppress(OSError):
                    os.killpg(member.pid, signal.SIGKILL)


@contextmanager
def _without_ctrl_c() -> Iterator[None]:
    """Workers inherit the mask, so Ctrl-C gets no traceback from one that is still starting."""
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    from loky.backend import resource_tracker as lokys_tracker

    # These would start along with the first worker, which lifts the mask.
    resource_tracker.ensure_running()
    lokys_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _work(pipe: Any, file: Path | None, number: int, group: int) -> None:
    """A worker's life. It leaves Ctrl-C to the parent."""
    global memory
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        if sys.platform != "win32":
            os.setpgid(0, group)
            # The parent learns of this process's death when the pipe closes: no child may hold it.
            os.set_inheritable(pipe.fileno(), False)
            os.register_at_fork(after_in_child=pipe.close)
        memory = _mapped(file, number)
        while True:
            pipe.send(_answer(*pipe.recv()))


def _answer(function: Callable[..., Any], *args: Any) -> tuple[Any, str | None]:
    try:
        return function(*args), None
    except BaseException as error:
        # Someone else's error may not survive the journey.
        known = package_of(type(error).__module__) in ("builtins", "colorcore")
        return error if known else RuntimeError(explain(error)), traceback.format_exc()
