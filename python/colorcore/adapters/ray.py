"""A Ray cluster as the `executor` of `arena`, `tournament` and `selfplay`."""

import os
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError
from concurrent.futures import wait as wait_for
from contextlib import suppress
from functools import partial
from typing import Any, ParamSpec, TypeVar

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.base.extras import require

__all__ = ["RayExecutor"]

ray = require("ray", "ray")

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


def _call(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    return function(*args, **kwargs)


def _fetch(reference: Any) -> bytes:
    data: bytes = ray.get(reference)
    return data


def _connect(address: object) -> None:
    if not isinstance(address, str):
        raise checks.wrong_type("address", "a string", address)
    meant = (os.environ.get("RAY_ADDRESS") or address) if address == "auto" else address
    if meant.strip() in ("", "local"):
        raise SetupError(f"the Ray address {meant!r} names no running cluster; start one first")
    if ray.is_initialized():
        raise SetupError("Ray is connected already: leave out the address to use that cluster")
    if client := meant.startswith("ray://"):
        require("grpc", "ray")
    try:
        ray.init(address=meant if client else address)
    except (ValueError, RuntimeError, OSError) as error:
        hint = "" if client else " (from outside the cluster, use ray://HOST:10001)"
        raise ConnectionError(f"cannot connect to Ray at {address!r}{hint}: {error}") from error


def _check_connected() -> None:
    """Without a connection, Ray answers most calls by starting a cluster of its own."""
    if not ray.is_initialized():
        raise SetupError("Ray is not connected: call ray.init() first, or give a cluster's address")


class RayExecutor(Executor):
    """A Ray cluster as the `executor` of an arena, a tournament or self-play.

    It never starts a cluster. If a worker dies, Ray runs its task again, with the same results.

    Args:
        address: `"auto"` or `"HOST:6379"` from a node of the cluster. From any other machine,
            `"ray://HOST:10001"`, which needs the same versions of Python and Ray. With `None`, it
            uses the cluster of an earlier `ray.init()`.
        **options: Those of `ray.remote`, such as `num_cpus=4` or `max_retries=10`. With `num_gpus`,
            Ray starts a new worker for each task, unless you pass `max_calls=0`.
    """

    def __init__(self, address: str | None = None, **options: Any) -> None:
        # `.options()` would refuse `max_calls`, and miss its default for tasks with a GPU.
        self._task = ray.remote(**options)(_call) if options else ray.remote(_call)
        if address is not None:
            _connect(address)
        _check_connected()
        self._connected_here = address is not None
        self._pending: set[Future[Any]] = set()
        self._closed = False

    @property
    def _max_workers(self) -> int:
        """The standard executors' name for it. Tasks that wait tell an autoscaler to grow."""
        _check_connected()
        return max(int(ray.cluster_resources().get("CPU", 0)), 32)

    def _share(self, data: bytes) -> Callable[[], bytes]:
        """Stores bytes once for all tasks. Ray would store a large argument anew for each."""
        _check_connected()
        return partial(_fetch, ray.put(data))

    def submit(
        self,
        fn: Callable[_Arguments, _Result],
        /,
        *args: _Arguments.args,
        **kwargs: _Arguments.kwargs,
    ) -> Future[_Result]:
        """Starts `fn(*args, **kwargs)`. Cancelling the future ends the task."""
        if self._closed:
            raise RuntimeError("cannot submit to a RayExecutor after its shutdown")
        _check_connected()
        reference = self._task.remote(fn, args, kwargs)
        future: Future[_Result] = Future()

        def settle(outcome: Future[_Result]) -> None:
            # The future may have been cancelled meanwhile.
            with suppress(InvalidStateError):
                if (error := outcome.exception()) is None:
                    future.set_result(outcome.result())
                else:
                    future.set_exception(_plain(error))

        def release(_: Future[_Result]) -> None:
            self._pending.discard(future)
            if future.cancelled():
                future.set_running_or_notify_cancel()
                if ray.is_initialized():
                    # Without force, a bot in a long native call would keep its worker.
                    ray.cancel(reference, force=True)

        self._pending.add(future)
        future.add_done_callback(release)
        reference.future().add_done_callback(settle)
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        """Takes no more tasks. With `wait`, it also closes a connection that it opened itself."""
        self._closed = True
        pending = self._pending.copy()
        if cancel_futures:
            for future in pending:
                future.cancel()
        if wait:
            wait_for(pending)
            if self._connected_here:
                self._connected_here = False
                ray.shutdown()


def _plain(error: BaseException) -> BaseException:
    """What a standard executor would raise. Ray's own report stays as the cause."""
    plain = getattr(error, "cause", None)
    if not isinstance(error, ray.exceptions.RayTaskError) or not isinstance(plain, BaseException):
        plain = BrokenExecutor(f"Ray could not finish a task: {error}")
    plain.__cause__ = error
    return plain
