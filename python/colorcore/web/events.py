"""Server-sent events. Each holds the whole table, so the next one makes up for one that is lost."""

import asyncio
from collections.abc import AsyncIterator

from starlette.exceptions import HTTPException
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from colorcore.table.session import Screen
from colorcore.web.live_table import LiveTable
from colorcore.web.table_registry import TableRegistry

MAX_STREAMS = 400
MAX_STREAMS_OF_A_LINK = 16
# A page that hears nothing for much longer than this connects anew.
HEARTBEAT_SECONDS = 15


class EventStream(StreamingResponse):
    """The table as it is, and again after each change. A slow reader gets only the latest."""

    def __init__(self, tables: TableRegistry, live: LiveTable, screen: Screen) -> None:
        if live.streams[screen] >= MAX_STREAMS_OF_A_LINK:
            raise HTTPException(429, f"that link is open on {MAX_STREAMS_OF_A_LINK} screens")
        if tables.streams >= MAX_STREAMS:
            raise HTTPException(429, f"the server is full: {MAX_STREAMS} screens are connected")
        self._live = live
        self._screen = screen
        super().__init__(self._events(), media_type="text/event-stream")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._live.streams[self._screen] += 1
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._live.streams[self._screen] -= 1

    async def _events(self) -> AsyncIterator[bytes]:
        while not self._live.is_closed:
            changed = self._live.changed
            yield b"data: %s\n\n" % self._live.snapshot(self._screen)
            while not await _wait(changed, HEARTBEAT_SECONDS):
                yield b"event: heartbeat\ndata:\n\n"


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    try:
        async with asyncio.timeout(seconds):
            return await event.wait()
    except TimeoutError:
        return False
