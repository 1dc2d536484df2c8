"""The one thread that uses the store, so that the event loop never waits for the disk."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, TypeVar

from colorcore.web.store import Change, Store, Stored

Result = TypeVar("Result")
_Pending = tuple[Change, Future[Stored | None]]


class StoreWriter(ThreadPoolExecutor):
    def __init__(self, store: Store) -> None:
        super().__init__(1, "colorcore-store")
        self.store = store
        self._pending: deque[_Pending] = deque()

    async def call(self, method: Callable[..., Result], *arguments: Any) -> Result:
        return await asyncio.wrap_future(self.submit(method, *arguments))

    async def update(self, change: Change) -> Stored | None:
        """As `Store.update`. Changes that come while the disk is busy share its next commit."""
        future: Future[Stored | None] = Future()
        future.set_running_or_notify_cancel()
        self._pending.append((change, future))
        self.submit(self._write_pending)
        return await asyncio.wrap_future(future)

    def _write_pending(self) -> None:
        if count := len(self._pending):
            self._write([self._pending.popleft() for _ in range(count)])

    def _write(self, batch: Sequence[_Pending]) -> None:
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
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)

    def close(self) -> None:
        self.shutdown()
        self.store.close()
