"""This machine's cores as executors that Ctrl-C does not have to wait for."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import Any

_THREAD_LIMITS = (
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class Threads(Executor):
    """A thread for each task. Python would wait for a `ThreadPoolExecutor`'s search at exit."""

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_running_or_notify_cancel()

        def work() -> None:
            try:
                future.set_result(fn(*args, **kwargs))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=work, name="colorcore", daemon=True).start()
        return future


@contextmanager
def processes(workers: int) -> Iterator[Executor]:
    """loky neither forks nor runs the main script again, so a script needs no `__main__` guard."""
    import loky

    pool = loky.ProcessPoolExecutor(
        workers,
        # Where a worker cannot notice that its parent was killed, it leaves when it has been idle.
        timeout=300,
        initializer=_serve,
        initargs=(os.getpid(),),
        env=_environment(),
    )
    try:
        _start(pool)
        yield pool
    except BaseException:
        # loky needs psutil for this. Without it, it calls `pgrep`, and hangs if there is none.
        pool.shutdown(kill_workers=True)
        raise
    pool.shutdown()


def _environment() -> dict[str, str]:
    # loky would take the loading of a large model for a leak, and start the worker anew.
    settings = {"LOKY_MAX_MEMORY_LEAK_SIZE": str(2**60)}
    # Every core has a worker, so a network in each must not ask for them all. These limits
    # override one another, so none is set beside one of the user's.
    if not any(name in os.environ for name in _THREAD_LIMITS):
        settings |= dict.fromkeys(_THREAD_LIMITS, "1")
    return settings


def _start(pool: Executor) -> None:
    """Workers inherit the mask, so Ctrl-C gets no traceback from one that is still starting."""
    if sys.platform != "win32":
        from multiprocessing import resource_tracker

        # loky would start this along with the first worker, which lifts the mask.
        resource_tracker.ensure_running()
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            pool.submit(int)
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(parent: int) -> None:
    """Leaves Ctrl-C to the parent, and ends the worker if the parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()
