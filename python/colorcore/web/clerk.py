"""The one thread that uses the store, so that nobody waits for the disk but those who must."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from colorcore.table.store import Change, Store

Result = TypeVar("Result")
_Waiting = tuple[Change, Future[bool]]


class Clerk(ThreadPoolExecutor):
    def __init__(self, store: Store) -> None:
        super().__init__(1, "colorcore-store")
        self.store = store
        self._waiting: deque[_Waiting] = deque()

    async def call(self, method: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.wrap_future(self.submit(method, *arguments))

    async def keep(self, change: Change) -> bool:
        """As `Store.update`. Changes that come while the disk is busy share its next write."""
        kept: Future[bool] = Future()
        kept.set_running_or_notify_cancel()
        self._waiting.append((change, kept))
        self.submit(self._write_waiting)
        return await asyncio.wrap_future(kept)

    def _write_waiting(self) -> None:
        if count := len(self._waiting):
            self._write([self._waiting.popleft() for _ in range(count)])

    def _write(self, batch: Sequence[_Waiting]) -> None:
        try:
            results = self.store.update([change for change, _ in batch])
        except Exception as error:
            if len(batch) == 1:
                batch[0][1].set_exception(error)
            else:
                # One damaged game must not hold back the others.
                for one in batch:
                    self._write([one])
        else:
            for (_, kept), result in zip(batch, results, strict=True):
                kept.set_result(result)

    def close(self) -> None:
        self.shutdown()
        self.store.close()
