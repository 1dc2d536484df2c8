"""A table on a server. Only the event loop touches it; bots think, and the store writes, apart."""

import asyncio
import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

from starlette.exceptions import HTTPException

from colorcore.base.errors import explain
from colorcore.reviews.judging import review
from colorcore.table.hints import Hint
from colorcore.table.roster import BotTroubleError, Roster, in_background
from colorcore.table.session import HOME, Screen, Table
from colorcore.table.store import Change, Stored
from colorcore.web.clerk import Clerk
from colorcore.web.log import Log
from colorcore.web.snapshot import snapshot

# Long enough to see what happened before a bot moves.
PAUSE_SECONDS = 0.7
REVIEW_SECONDS = 8

Advice = TypeVar("Advice")

log = logging.getLogger("colorcore")
# A review takes every core.
_reviewing = threading.Lock()


def _review_page(table: Table) -> str:
    with _reviewing:
        judged = review(table.game, seconds=REVIEW_SECONDS, seed=table.seed, progress=False)
    return judged.to_html([seat.name for seat in table.seats])


class Hosted:
    """`trouble` says why the bot has not moved."""

    def __init__(self, stored: Stored, roster: Roster, clerk: Clerk) -> None:
        self.table, self.keys = stored.table, stored.keys
        self.trouble: str | None = None
        self.is_closed = False
        # Set at the next change, and then replaced.
        self.news = asyncio.Event()
        self.streams = dict.fromkeys(self.keys, 0)
        self._roster, self._clerk = roster, clerk
        self._changing = asyncio.Lock()
        self._logs = {screen: Log() for screen in self.keys}
        self._told: dict[Screen, bytes] = {}
        self._driver: asyncio.Task[None] | None = None
        self._hurry = asyncio.Event()
        self._advice: tuple[int, Future[Any]] | None = None
        self._announce()

    @property
    def is_in_use(self) -> bool:
        return bool(self._driver) or self._changing.locked() or any(self.streams.values())

    def told(self, screen: Screen) -> bytes:
        """What the screen is sent, made once for each change."""
        if screen not in self._told:
            self._told[screen] = snapshot(
                self.table, screen, self.keys, self.trouble, self._logs[screen]
            )
        return self._told[screen]

    def check(self, revision: int) -> None:
        """Refuses a request that was made for an earlier position, or made twice."""
        if revision != self.table.revision:
            raise HTTPException(409, "the game has moved on since that request; nothing changed")

    async def change(self, revision: int, changed: Callable[[Table], Table]) -> None:
        """Stores the changed table, and only then lets anyone know of it."""
        async with self._changing:
            self.check(revision)
            table = changed(self.table)
            if not await self._clerk.keep(Change(self.keys[HOME], revision, table)):
                # The next request reads the game anew.
                self.close()
                raise HTTPException(409, "another server has changed this game; try again")
            if table.revision != revision:
                self.trouble = None
                self._hurry.clear()
            self.table = table
            self._announce()

    def retry(self) -> None:
        self.table.bot_view()
        self.trouble = None
        self._announce()

    async def advance(self, revision: int) -> None:
        """Waits for the bot's move, without the pause, unless that is done or was overtaken."""
        if revision == self.table.revision:
            self.retry()
            self._hurry.set()
        while revision == self.table.revision and not self.is_closed:
            if self.trouble:
                raise HTTPException(422, self.trouble)
            await self.news.wait()

    async def hint(self, screen: Screen, revision: int) -> Hint:
        self.check(revision)
        view, seed = self.table.hint_view(screen), self.table.thought_seed
        return await self._advised(lambda: self._roster.hint(view, seed))

    async def review(self) -> str:
        """A page. It shows every hand."""
        if not (table := self.table).game.is_over:
            raise HTTPException(403, "a game is reviewed once it is over")
        return await self._advised(lambda: _review_page(table))

    async def _advised(self, work: Callable[[], Advice]) -> Advice:
        """A position has one hint, or at the end one review, however often it is asked for."""
        revision = self.table.revision
        if self._advice is None or self._advice[0] != revision:
            self._advice = revision, in_background(work)
        try:
            advice: Advice = await asyncio.wrap_future(self._advice[1])
        except Exception as error:
            # The next request tries anew.
            self._advice = None
            log.warning("colorcore: %s", explain(error), exc_info=error)
            raise HTTPException(500, "that failed on the server; try again") from error
        self.check(revision)
        return advice

    def close(self) -> None:
        """Ends the streams. A bot that is thinking will find nobody waiting."""
        self.is_closed = True
        self._announce()

    @property
    def _needs_a_bot(self) -> bool:
        return self.table.bot_to_move and not (self.trouble or self.is_closed)

    def _announce(self) -> None:
        self._told.clear()
        self.news.set()
        self.news = asyncio.Event()
        if self._needs_a_bot and not self._driver:
            self._driver = asyncio.create_task(self._drive())

    async def _drive(self) -> None:
        try:
            while self._needs_a_bot:
                await self._move_for_bot(self.table)
        finally:
            self._driver = None

    async def _move_for_bot(self, table: Table) -> None:
        thought = asyncio.wrap_future(in_background(lambda: self._roster.move(table)))
        try:
            move, _ = await asyncio.gather(thought, self._pause())
            if not self.is_closed:
                await self.change(table.revision, lambda now: now.play_for_bot(move))
        except HTTPException:
            # Overtaken, as by an undo.
            return
        except Exception as error:
            log.warning("colorcore: %s", error, exc_info=error.__cause__)
            if table.revision == self.table.revision:
                self.trouble = str(error)
                if table.is_secret and isinstance(error, BotTroubleError):
                    self.trouble = error.brief
                self._announce()

    async def _pause(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(PAUSE_SECONDS):
                await self._hurry.wait()
