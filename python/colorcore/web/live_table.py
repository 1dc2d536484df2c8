"""A table in a server's memory. Only the event loop touches it; bots and the store use threads."""

import asyncio
import json
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import replace
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from colorcore.base.errors import explain
from colorcore.bots.clock import in_thread
from colorcore.reviews.judging import review
from colorcore.table.bot_registry import BotFailedError, BotRegistry
from colorcore.table.hints import Hint
from colorcore.table.session import HOME, Screen, Table
from colorcore.web.snapshot import snapshots
from colorcore.web.store import Change, Stored, StoreError
from colorcore.web.store_writer import StoreWriter

# Long enough to see what happened before a bot moves.
PAUSE_SECONDS = 0.7
REVIEW_SECONDS = 8

Analysis = TypeVar("Analysis")

log = logging.getLogger("colorcore")
# A review takes every core.
_reviewing = threading.Lock()


def _review_page(table: Table) -> str:
    with _reviewing:
        judged = review(table.game, seconds=REVIEW_SECONDS, seed=table.seed, progress=False)
    return judged.to_html([seat.name for seat in table.seats])


class LiveTable:
    def __init__(self, stored: Stored, bots: BotRegistry, writer: StoreWriter) -> None:
        self.stored = stored
        self.keys = stored.keys
        # Why the bot has not moved.
        self.bot_error: str | None = None
        self.is_closed = False
        # Set at the next change, and then replaced.
        self.changed = asyncio.Event()
        self.streams = dict.fromkeys(self.keys, 0)
        self._bots = bots
        self._writer = writer
        self._lock = asyncio.Lock()
        self._snapshots: dict[Screen, bytes] = {}
        self._bot_task: asyncio.Task[None] | None = None
        self._analysis: tuple[int, Future[Any]] | None = None
        self._notify()

    @property
    def table(self) -> Table:
        return self.stored.table

    @property
    def is_in_use(self) -> bool:
        return bool(self._bot_task) or self._lock.locked() or any(self.streams.values())

    def snapshot(self, screen: Screen) -> bytes:
        """What the screen is sent, as one line of JSON. It is made once for each change."""
        if not self._snapshots:
            self._snapshots = {
                each: json.dumps(made, separators=(",", ":"), check_circular=False).encode()
                for each, made in snapshots(self.table, self.keys, self.bot_error).items()
            }
        return self._snapshots[screen]

    def check(self, revision: int) -> None:
        """Refuses a request that was made for an earlier position, or made twice."""
        if revision != self.table.revision:
            raise HTTPException(409, "the game has moved on since that request; nothing changed")

    async def change(self, revision: int, changed: Callable[[Table], Table]) -> None:
        """Stores the changed table, and only then lets anyone know of it."""
        async with self._lock:
            self.check(revision)
            stored = await self._writer.update(Change(self.stored, changed(self.table)))
            if stored is None:
                await self._reload()
                raise HTTPException(409, "another server has changed this game; try again")
            self._accept(stored)

    async def refresh(self) -> None:
        """Takes up what another server has stored. A game that is gone or damaged closes."""
        async with self._lock:
            if await self._writer.call(self._writer.store.outdated, [self.stored]):
                await self._reload()

    async def _reload(self) -> None:
        try:
            stored = await self._writer.call(self._writer.store.find, self.keys[HOME])
        except StoreError:
            self.close()
            raise
        if stored is None:
            self.close()
            return
        if stored.table.revision == self.table.revision:
            # The store does not know who has taken up their cards at this screen.
            stored = replace(stored, table=replace(stored.table, revealed=self.table.revealed))
        self._accept(stored)

    def _accept(self, stored: Stored) -> None:
        if stored.table.revision != self.table.revision:
            self.bot_error = None
        self.stored = stored
        self._notify()

    def retry(self) -> None:
        self.table.bot_view()
        self.bot_error = None
        self._notify()

    async def hint(self, screen: Screen, revision: int) -> Hint:
        self.check(revision)
        view = self.table.hint_view(screen)
        seed = self.table.bot_seed
        return await self._analysed(lambda: self._bots.hint(view, seed))

    async def review(self) -> str:
        """A page. It shows every hand."""
        if not (table := self.table).game.is_over:
            raise HTTPException(403, "a game is reviewed once it is over")
        return await self._analysed(lambda: _review_page(table))

    async def _analysed(self, work: Callable[[], Analysis]) -> Analysis:
        """A position has one hint, or at the end one review, however often it is asked for."""
        revision = self.table.revision
        if self._analysis is None or self._analysis[0] != revision:
            self._analysis = revision, in_thread(work)
        try:
            result: Analysis = await asyncio.wrap_future(self._analysis[1])
        except Exception as error:
            # The next request tries anew.
            self._analysis = None
            log.warning("colorcore: %s", explain(error), exc_info=error)
            raise HTTPException(500, "that failed on the server; try again") from error
        self.check(revision)
        return result

    def close(self) -> None:
        """Ends the streams. A bot that is thinking will find nobody waiting."""
        self.is_closed = True
        self._notify()

    @property
    def _needs_a_bot(self) -> bool:
        return self.table.bot_to_move and not (self.bot_error or self.is_closed)

    def _notify(self) -> None:
        self._snapshots.clear()
        self.changed.set()
        self.changed = asyncio.Event()
        if self._needs_a_bot and not self._bot_task:
            self._bot_task = asyncio.create_task(self._play_bots())

    async def _play_bots(self) -> None:
        try:
            while self._needs_a_bot:
                await self._move_for_bot(self.table)
        finally:
            self._bot_task = None

    async def _move_for_bot(self, table: Table) -> None:
        thinking = asyncio.wrap_future(in_thread(self._bots.move, table))
        try:
            move, _ = await asyncio.gather(thinking, asyncio.sleep(PAUSE_SECONDS))
            if not self.is_closed:
                await self.change(table.revision, lambda now: now.play_for_bot(move))
        except HTTPException:
            # Overtaken, as by an undo.
            return
        except Exception as error:
            log.warning("colorcore: %s", error, exc_info=error.__cause__)
            if table.revision == self.table.revision:
                self.bot_error = str(error)
                if table.is_secret and isinstance(error, BotFailedError):
                    self.bot_error = error.brief
                self._notify()
