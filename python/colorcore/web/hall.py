"""The tables that a server keeps. Only the event loop touches one; bots think in threads."""

import asyncio
import secrets
import time
from dataclasses import dataclass, field

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from colorcore.engine.moves import Move
from colorcore.table.session import Table

MAX_TABLES = 100
IDLE_SECONDS = 3600


@dataclass
class Hosted:
    """A table, under a key that cannot be guessed."""

    table: Table
    key: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    used: float = field(default_factory=time.monotonic)
    _thinking: asyncio.Lock = field(default_factory=asyncio.Lock)
    _hint: tuple[int, Move] | None = None

    def check(self, revision: int) -> None:
        """Refuses a request that was made for an earlier position, or made twice."""
        if revision != self.table.revision:
            raise HTTPException(409, "the game has moved on since that request; nothing changed")

    async def advance(self, revision: int) -> None:
        """Lets the bot move, unless that is done or has been overtaken, as after a reload."""
        async with self._thinking:
            if revision == self.table.revision:
                move = await run_in_threadpool(self.table.bot_thought())
                if revision == self.table.revision:
                    self.table.play_for_bot(move)

    async def hint(self, revision: int) -> Move:
        async with self._thinking:
            self.check(revision)
            if self._hint is None or self._hint[0] != revision:
                self._hint = revision, await run_in_threadpool(self.table.hint_thought())
            self.check(revision)
            return self._hint[1]


class Hall:
    def __init__(self, capacity: int = MAX_TABLES) -> None:
        self._capacity = capacity
        self._tables: dict[str, Hosted] = {}

    def add(self, table: Table) -> Hosted:
        if len(self._tables) >= self._capacity:
            self._make_room()
        hosted = Hosted(table)
        self._tables[hosted.key] = hosted
        return hosted

    def find(self, key: str) -> Hosted:
        if key not in self._tables:
            raise HTTPException(404, "that game is no longer on the server")
        self._tables[key].used = time.monotonic()
        return self._tables[key]

    def _make_room(self) -> None:
        """Drops a finished game, or else an abandoned one, but never one that is being played."""
        idle_since = time.monotonic() - IDLE_SECONDS
        spare = [
            (not hosted.table.game.is_over, hosted.used, key)
            for key, hosted in self._tables.items()
            if hosted.table.game.is_over or hosted.used < idle_since
        ]
        if not spare:
            raise HTTPException(429, f"the server is full: {self._capacity} games are under way")
        del self._tables[min(spare)[2]]
