"""The tables of a server: all are in the store, and those in use are in memory too."""

import asyncio

from starlette.exceptions import HTTPException

from colorcore.table.roster import Roster
from colorcore.table.session import HOME, Screen, Table
from colorcore.table.store import Store, Stored
from colorcore.web.clerk import Clerk
from colorcore.web.hosted import Hosted

MAX_LIVE = 200


class Hall:
    def __init__(self, store: Store, roster: Roster) -> None:
        self.store, self.roster, self.clerk = store, roster, Clerk(store)
        # By the game's key, the one that was used last at the end.
        self._live: dict[str, Hosted] = {}
        self._screens: dict[str, tuple[Hosted, Screen]] = {}
        self._admitting = asyncio.Lock()

    @property
    def streams(self) -> int:
        return sum(sum(hosted.streams.values()) for hosted in self._live.values())

    async def add(self, table: Table) -> Hosted:
        async with self._admitting:
            self._make_room()
            return self._host(await self.clerk.call(self.store.add, table))

    async def find(self, key: str) -> tuple[Hosted, Screen]:
        """The table that a key leads to, and the screen that it stands for."""
        if not self._is_live(key):
            async with self._admitting:
                if not self._is_live(key):
                    await self._load(key)
        hosted, screen = self._screens[key]
        self._live[hosted.keys[HOME]] = self._live.pop(hosted.keys[HOME])
        return hosted, screen

    async def delete(self, key: str) -> None:
        async with self._admitting:
            await self.clerk.call(self.store.delete, key)
            self._drop(key)

    def close(self) -> None:
        for key in list(self._live):
            self._drop(key)

    def _is_live(self, key: str) -> bool:
        return key in self._screens and not self._screens[key][0].is_closed

    async def _load(self, key: str) -> None:
        stored = await self.clerk.call(self.store.find, key)
        if stored is None or key not in stored.keys.values():
            raise HTTPException(404, "that game is no longer on the server")
        self._drop(stored.keys[HOME])
        self._make_room()
        self._host(stored)

    def _host(self, stored: Stored) -> Hosted:
        hosted = Hosted(stored, self.roster, self.clerk)
        self._live[hosted.keys[HOME]] = hosted
        self._screens |= {key: (hosted, screen) for screen, key in hosted.keys.items()}
        return hosted

    def _drop(self, key: str) -> None:
        if hosted := self._live.pop(key, None):
            hosted.close()
            for each in hosted.keys.values():
                del self._screens[each]

    def _make_room(self) -> None:
        """Leaves the table that has lain longest to the store."""
        if len(self._live) >= MAX_LIVE:
            idle = next((key for key, hosted in self._live.items() if not hosted.is_in_use), None)
            if idle is None:
                raise HTTPException(429, f"the server is full: {MAX_LIVE} games are under way")
            self._drop(idle)
