"""A server in a thread of its own, so that a script and a notebook can run it alike."""

import asyncio
import os
import socket
import threading
from contextlib import ExitStack, suppress

import uvicorn

from colorcore.table.bot_registry import BotRegistry
from colorcore.table.session import HOME, Table
from colorcore.web import addresses
from colorcore.web.app import make_app
from colorcore.web.browser import open_privately
from colorcore.web.connection import Connection
from colorcore.web.events import MAX_STREAMS
from colorcore.web.listener import listen
from colorcore.web.store import Store, StoreError, default_path, new_key
from colorcore.web.table_registry import TableRegistry

# A screen has its stream, and a connection for its requests.
MAX_CONNECTIONS = 2 * MAX_STREAMS + 100


class Server:
    """It listens once it is made. `first` is `table` with its keys."""

    def __init__(
        self,
        table: Table | None,
        bots: BotRegistry,
        host: str,
        port: int,
        store: str | None,
        *,
        browser: bool = False,
    ) -> None:
        self._pid = os.getpid()
        self._has_ended = threading.Event()
        # It serves as the host's key until this server stops, so it may stand in saved output.
        self.temporary_key = new_key()
        with ExitStack() as stack:
            listener = stack.enter_context(listen(host, port))
            self.port: int = listener.getsockname()[1]
            self.address = addresses.address(host, self.port)
            self.address_for_others = addresses.address_for_others(host, self.port)
            self.tables = TableRegistry(Store(default_path() if store is None else store), bots)
            stack.callback(self.tables.writer.close)
            self.first = self._latest = table and self.tables.store.add(table)
            # A last look, before the store closes.
            stack.callback(self.first_table)
            self.host_key = self.tables.store.host_key
            host_keys = self.host_key, self.temporary_key
            config = uvicorn.Config(
                make_app(self.tables, host, self.address_for_others, host_keys),
                http=Connection,
                # Uvicorn's own set-up would close every logging handler that the process has.
                log_config=None,
                log_level="warning",
                lifespan="off",
                ws="none",
                proxy_headers=False,
                limit_concurrency=MAX_CONNECTIONS,
                timeout_graceful_shutdown=2,
            )
            self._uvicorn = uvicorn.Server(config)
            if browser:
                # The links are shown anyway.
                with suppress(OSError):
                    stack.callback(open_privately(self.host_url(self.host_key)))
            arguments = listener, stack.pop_all()
        threading.Thread(None, self._run, "colorcore-table", arguments, daemon=True).start()

    @property
    def url(self) -> str:
        return self.address + (f"#{self.first.keys[HOME]}" if self.first else "")

    def host_url(self, key: str) -> str:
        return f"{self.url}{'&' if self.first else '#'}host={key}"

    @property
    def _is_inherited(self) -> bool:
        """A forked child has a copy of this object, but none of its threads."""
        return os.getpid() != self._pid

    def _run(self, listener: socket.socket, resources: ExitStack) -> None:
        try:
            with resources:
                asyncio.run(self._serve(listener))
        finally:
            self._has_ended.set()

    async def _serve(self, listener: socket.socket) -> None:
        serving = asyncio.create_task(self._uvicorn.serve([listener]))
        polling = asyncio.create_task(self.tables.poll())
        if self.first:
            # Its bots begin at once.
            await self.tables.find(self.first.keys[HOME])
        # Uvicorn would wait for the streams, which never end by themselves.
        while not (await asyncio.wait([serving], timeout=0.1))[0]:
            if self._uvicorn.should_exit:
                self.tables.close()
        polling.cancel()
        await serving

    def first_table(self) -> Table | None:
        """As the store has it, or had it last."""
        if self.first and not self._is_inherited:
            with suppress(StoreError, RuntimeError):
                found = self.tables.writer.submit(self.tables.store.find, self.first.keys[HOME])
                self._latest = found.result()
        return self._latest.table if self._latest else None

    def wait(self) -> None:
        # Without a timeout, Windows would not let Ctrl-C through.
        while not self._has_ended.wait(0.5):
            pass

    def close(self) -> None:
        if not self._is_inherited:
            self._uvicorn.should_exit = True
            self.wait()
