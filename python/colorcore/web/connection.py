"""Uvicorn's HTTP connection, which by itself would wait for a client for ever."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

# For a request's headers, again for its body, and for a client that has stopped reading.
TIMEOUT_SECONDS = 30


class Connection(H11Protocol):
    _header_timer: asyncio.TimerHandle | None = None
    _write_timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        super().connection_made(transport)
        self._await_headers()

    def on_response_complete(self) -> None:
        # Uvicorn's own limit between two requests ends with the first byte.
        self._await_headers()
        super().on_response_complete()

    def _await_headers(self) -> None:
        _cancel(self._header_timer)
        self._header_timer = self.loop.call_later(TIMEOUT_SECONDS, self._abort_if_idle, self.cycle)

    def _abort_if_idle(self, last_cycle: object) -> None:
        # Uvicorn starts a new cycle once it has all of a request's headers.
        if self.cycle is last_cycle:
            self.transport.abort()

    def pause_writing(self) -> None:
        super().pause_writing()
        self._write_timer = self.loop.call_later(TIMEOUT_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        _cancel(self._write_timer)
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        _cancel(self._header_timer)
        _cancel(self._write_timer)
        super().connection_lost(exc)


def _cancel(timer: asyncio.TimerHandle | None) -> None:
    if timer is not None:
        timer.cancel()
