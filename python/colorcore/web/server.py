"""A server in a thread of its own, so that a script and a notebook can run it alike."""

import asyncio
import socket
import threading
from contextlib import ExitStack, suppress

import uvicorn

from colorcore.table.roster import Roster
from colorcore.table.session import HOME, Table
from colorcore.table.store import MEMORY, Store, StoreError, usual_path
from colorcore.web import addresses
from colorcore.web.app import make_app
from colorcore.web.events import MAX_STREAMS
from colorcore.web.hall import Hall
from colorcore.web.hosted import log

# A screen has its stream, and a connection for its requests.
MAX_CONNECTIONS = 2 * MAX_STREAMS + 100


def _open_store(path: str | None) -> Store:
    try:
        return Store(usual_path() if path is None else path)
    except OSError as error:
        if path is not None:
            raise
        # A service may have no home to write in, and could always open a table without one.
        log.warning("colorcore: games last only until the server stops (%s); see --store", error)
        return Store(MEMORY)


class Server:
    """It listens once it is made. `first` is `table` with its keys."""

    def __init__(
        self, table: Table | None, roster: Roster, host: str, port: int, store: str | None
    ) -> None:
        with ExitStack() as stack:
            listener = stack.enter_context(addresses.listen(host, port))
            self.hall = Hall(_open_store(store), roster)
            stack.callback(self.hall.clerk.close)
            self.first = self._last = table and self.hall.store.add(table)
            # A last look, before the store closes.
            stack.callback(self.first_table)
            self.port: int = listener.getsockname()[1]
            self.address = addresses.address(host, self.port)
            self.address_for_others = addresses.address_for_others(host, self.port)
            config = uvicorn.Config(
                make_app(self.hall, host, self.address_for_others),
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
            self._has_ended = threading.Event()
            arguments = listener, stack.pop_all()
        threading.Thread(None, self._run, "colorcore-table", arguments, daemon=True).start()

    def _run(self, listener: socket.socket, resources: ExitStack) -> None:
        try:
            with resources:
                asyncio.run(self._serve(listener))
        finally:
            self._has_ended.set()

    async def _serve(self, listener: socket.socket) -> None:
        serving = asyncio.create_task(self._uvicorn.serve([listener]))
        if self.first:
            # Its bots begin at once.
            await self.hall.find(self.first.keys[HOME])
        # Uvicorn would wait for the streams, which never end by themselves.
        while not (await asyncio.wait([serving], timeout=0.1))[0]:
            if self._uvicorn.should_exit:
                self.hall.close()
        await serving

    def first_table(self) -> Table | None:
        """As the store has it, or had it last."""
        if self.first:
            with suppress(StoreError, RuntimeError):
                hall = self.hall
                self._last = hall.clerk.submit(hall.store.find, self.first.keys[HOME]).result()
        return self._last.table if self._last else None

    def wait(self) -> None:
        # Without a timeout, Windows would not let Ctrl-C through.
        while not self._has_ended.wait(0.5):
            pass

    def close(self) -> None:
        self._uvicorn.should_exit = True
        self.wait()
