"""Server-sent events. Each holds the whole table, so one that is missed is not missed for long."""

import asyncio
from collections.abc import AsyncIterator

from starlette.exceptions import HTTPException
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from colorcore.table.session import Screen
from colorcore.web.hall import Hall
from colorcore.web.hosted import Hosted

MAX_STREAMS = 400
MAX_STREAMS_OF_A_LINK = 16
# A page that hears nothing for much longer than this connects anew.
PULSE_SECONDS = 15


class Events(StreamingResponse):
    """The table as it is, and again after each change. A slow reader gets only the latest."""

    def __init__(self, hall: Hall, hosted: Hosted, screen: Screen) -> None:
        if hosted.streams[screen] >= MAX_STREAMS_OF_A_LINK:
            raise HTTPException(429, f"that link is open on {MAX_STREAMS_OF_A_LINK} screens")
        if hall.streams >= MAX_STREAMS:
            raise HTTPException(429, f"the server is full: {MAX_STREAMS} screens are connected")
        self._hosted, self._screen = hosted, screen
        super().__init__(self._events(), media_type="text/event-stream")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._hosted.streams[self._screen] += 1
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._hosted.streams[self._screen] -= 1

    async def _events(self) -> AsyncIterator[bytes]:
        while not self._hosted.is_closed:
            news = self._hosted.news
            yield b"data: %s\n\n" % self._hosted.told(self._screen)
            while not await _comes(news):
                yield b"event: pulse\ndata:\n\n"


async def _comes(news: asyncio.Event) -> bool:
    try:
        async with asyncio.timeout(PULSE_SECONDS):
            return await news.wait()
    except TimeoutError:
        return False
