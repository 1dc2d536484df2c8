"""This machine's cores as executors that nothing has to wait for."""

import mmap
import os
import signal
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from colorcore.base.errors import explain
from colorcore.matches.watch import DIAL_BYTES, Watch

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)
# How long an idle worker gets to run its exit handlers.
_EXIT_SECONDS = 5

# In a worker of `Processes`: the memory through which its parent sees the clock on a move.
dial: mmap.mmap | None = None

_Call = tuple[Callable[..., Any], tuple[Any, ...]]


def _settle(future: Future[Any], work: Callable[..., Any], *args: Any) -> None:
    try:
        future.set_result(work(*args))
    except BaseException as error:
        future.set_exception(error)


def in_a_thread(work: Callable[..., Any], *args: Any) -> tuple[Future[Any], threading.Thread]:
    future: Future[Any] = Future()
    future.set_running_or_notify_cancel()
    thread = threading.Thread(None, _settle, "colorcore", (future, work, *args), daemon=True)
    thread.start()
    return future, thread


class Threads(Executor):
    """A thread for each task. Python would wait for a `ThreadPoolExecutor`'s search at exit."""

    def submit(self, fn: Callable[..., Any], /, *args: Any) -> Future[Any]:  # type: ignore[override]
        return in_a_thread(fn, *args)[0]


class Processes(Executor):
    """loky's processes, each with a pipe and a thread of its own.

    They neither fork nor run the main script again, so a script needs no `__main__` guard. loky's
    executor is not used: its workers share one pipe, and one that dies in mid-reply hangs it.
    """

    def __init__(self, count: int) -> None:
        self._queue: SimpleQueue[tuple[Future[Any], _Call] | None] = SimpleQueue()
        self._workers: list[_Worker] = []
        try:
            with _without_ctrl_c():
                for _ in range(count):
                    self._workers.append(_Worker())
        except BaseException:
            self.shutdown()
            raise
        for worker in self._workers:
            in_a_thread(self._serve, worker)

    def _serve(self, worker: "_Worker") -> None:
        # One that was stopped takes no more tasks, so that its bot's failure is the only one.
        while worker.usable and (job := self._queue.get()):
            if job[0].set_running_or_notify_cancel():
                _settle(job[0], worker.call, job[1])

    def submit(self, fn: Callable[..., Any], /, *args: Any) -> Future[Any]:  # type: ignore[override]
        future: Future[Any] = Future()
        self._queue.put((future, (fn, args)))
        return future

    def each(self, function: Callable[..., Any], *args: Any) -> list[Any]:
        """What the call gives in every worker. It must come before any task."""
        futures = [in_a_thread(worker.call, (function, args))[0] for worker in self._workers]
        while wait(futures, timeout=0.1).not_done:
            pass
        return [future.result() for future in futures]

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Kills the workers that are busy, and lets the others leave."""
        try:
            for worker in self._workers:
                self._queue.put(None)
                worker.dismiss()
            for worker in self._workers:
                worker.process.join(_EXIT_SECONDS)
        finally:
            for worker in self._workers:
                worker.kill()


class _Worker:
    def __init__(self) -> None:
        from loky.backend import get_context

        with tempfile.NamedTemporaryFile(prefix="colorcore-", delete=False) as file:
            file.write(bytes(DIAL_BYTES))
        self._dial, context = Path(file.name), get_context("loky")
        self._pipe, theirs = context.Pipe()
        self._watch, self._busy = Watch(dial=_mapped(self._dial)), threading.Lock()
        self.usable = True
        self.process = context.Process(
            target=_work, args=(theirs, self._dial, os.getpid()), env=_environment()
        )
        with theirs:
            self.process.start()

    def call(self, call: _Call) -> Any:
        with self._busy:
            late = None
            try:
                self._pipe.send(call)
                while not self._pipe.poll(0.05) and not (late := self._watch.overdue()):
                    pass
                answer, trace = (late, None) if late else self._pipe.recv()
            except (EOFError, OSError):
                self.usable = False
                raise BrokenExecutor(
                    f"the worker process {self.process.pid} crashed or was killed, "
                    "perhaps for want of memory"
                ) from None
        if late:
            self.usable = False
            _kill_with_children(self.process.pid)
            raise late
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
        with suppress(OSError):
            self._dial.unlink()


def _mapped(file: Path) -> mmap.mmap:
    with file.open("r+b") as stream:
        return mmap.mmap(stream.fileno(), DIAL_BYTES)


def _kill_with_children(number: int) -> None:
    import psutil

    with suppress(psutil.Error):
        process = psutil.Process(number)
        # A process that kills itself must see to its children first.
        family = [process, *process.children(recursive=True)]
        for member in family[:: -1 if number == os.getpid() else 1]:
            with suppress(psutil.Error):
                member.kill()


def _environment() -> dict[str, str]:
    """Every core has a worker, so a network in each must not ask for them all."""
    # These limits override one another, so none is set beside one of the user's.
    theirs = any(name in os.environ for name in _THREAD_LIMITS)
    return {} if theirs else dict.fromkeys(_THREAD_LIMITS, "1")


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


def _work(pipe: Any, shared: Path, parent: int) -> None:
    """A worker's life. It leaves Ctrl-C to the parent, and ends if the parent is killed."""
    global dial
    dial = _mapped(shared)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        shared.unlink()
        in_a_thread(_die_with, parent)
        # The parent learns of this process's death when the pipe closes, so no child may hold it.
        os.set_inheritable(pipe.fileno(), False)
        os.register_at_fork(after_in_child=pipe.close)
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_answer(*pipe.recv()))


def _answer(function: Callable[..., Any], args: tuple[Any, ...]) -> tuple[Any, str | None]:
    try:
        return function(*args), None
    except BaseException as error:
        # Someone else's error may not survive the journey.
        known = type(error).__module__.partition(".")[0] in ("builtins", "colorcore")
        return error if known else RuntimeError(explain(error)), traceback.format_exc()


def _die_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    _kill_with_children(os.getpid())
