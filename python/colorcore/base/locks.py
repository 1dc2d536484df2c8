"""Locks that a forked child never finds taken: a fork waits until it holds them all."""

import os
import threading
from contextlib import AbstractContextManager, ExitStack
from weakref import WeakSet

Lock = AbstractContextManager[bool]

_locks: WeakSet[Lock] = WeakSet()
_registry = threading.RLock()
_held: list[ExitStack] = []


def fork_safe_lock() -> Lock:
    """A re-entrant lock. Whoever holds it must not wait for a thread that may fork."""
    lock = threading.RLock()
    with _registry:
        _locks.add(lock)
    return lock


def _take_all() -> None:
    _registry.acquire()
    _held.append(stack := ExitStack())
    stack.callback(_registry.release)
    for lock in list(_locks):
        stack.enter_context(lock)


def _release_all() -> None:
    _held.pop().close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_take_all, after_in_parent=_release_all, after_in_child=_release_all)
