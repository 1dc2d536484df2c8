"""The tables of a server: all are in the store, and those in use are in memory too."""

import asyncio
from contextlib import suppress

from starlette.exceptions import HTTPException

from colorcore.table.bot_registry import BotRegistry
from colorcore.table.session import HOME, Screen, Table
from colorcore.web.live_table import LiveTable
from colorcore.web.store import Store, Stored, StoreError
from colorcore.web.store_writer import StoreWriter

MAX_LIVE = 200
# How often to look for the moves that were made on another server.
POLL_SECONDS = 0.5


class TableRegistry:
    def __init__(self, store: Store, bots: BotRegistry) -> None:
        self.store = store
        self.bots = bots
        self.writer = StoreWriter(store)
        # By the game's key, the one that was used last at the end.
        self._live: dict[str, LiveTable] = {}
        self._screens: dict[str, tuple[LiveTable, Screen]] = {}
        self._loading = asyncio.Lock()

    @property
    def streams(self) -> int:
        return sum(sum(live.streams.values()) for live in self._live.values())

    async def add(self, table: Table) -> LiveTable:
        async with self._loading:
            self._make_room()
            return self._open(await self.writer.call(self.store.add, table))

    async def find(self, key: str, revision: int | None = None) -> tuple[LiveTable, Screen]:
        """The table that a key leads to, and the key's screen.

        The store is asked for news unless the table has `revision`. A write checks that anyway.
        """
        if self._is_live(key) and self._screens[key][0].table.revision != revision:
            await self._screens[key][0].refresh()
        if not self._is_live(key):
            async with self._loading:
                if not self._is_live(key):
                    await self._load(key)
        live, screen = self._screens[key]
        self._live[live.keys[HOME]] = self._live.pop(live.keys[HOME])
        return live, screen

    async def delete(self, key: str) -> None:
        async with self._loading:
            await self.writer.call(self.store.delete, key)
            self._drop(key)

    async def poll(self) -> None:
        """Keeps the live tables up with other servers, and the store's file up with the tables."""
        # The writer refuses work once Python is ending.
        with suppress(RuntimeError):
            while True:
                await asyncio.sleep(POLL_SECONDS)
                games = [live.stored for live in self._live.values() if not live.is_closed]
                for key in await self.writer.call(self.store.outdated, games):
                    if self._is_live(key):
                        # That closes the table, and its pages then ask why.
                        with suppress(StoreError):
                            await self._live[key].refresh()
                await self.writer.call(self.store.checkpoint)

    def close(self) -> None:
        for key in list(self._live):
            self._drop(key)

    def _is_live(self, key: str) -> bool:
        return key in self._screens and not self._screens[key][0].is_closed

    async def _load(self, key: str) -> None:
        stored = await self.writer.call(self.store.find, key)
        if stored is None or key not in stored.keys.values():
            raise HTTPException(404, "that game is no longer on the server")
        self._drop(stored.keys[HOME])
        self._make_room()
        self._open(stored)

    def _open(self, stored: Stored) -> LiveTable:
        live = LiveTable(stored, self.bots, self.writer)
        self._live[live.keys[HOME]] = live
        self._screens |= {key: (live, screen) for screen, key in live.keys.items()}
        return live

    def _drop(self, key: str) -> None:
        if live := self._live.pop(key, None):
            live.close()
            for each in live.keys.values():
                del self._screens[each]

    def _make_room(self) -> None:
        """Drops the idle table that was used longest ago. It stays in the store."""
        if len(self._live) >= MAX_LIVE:
            idle = next((key for key, live in self._live.items() if not live.is_in_use), None)
            if idle is None:
                raise HTTPException(429, f"the server is full: {MAX_LIVE} games are under way")
            self._drop(idle)
