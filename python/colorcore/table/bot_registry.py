"""The bots that a host offers, and getting a move out of one that may fail or never answer."""

import threading
from collections.abc import Iterable, Sequence
from itertools import count
from typing import SupportsFloat

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, SetupError, explain, one_line
from colorcore.bots import clock
from colorcore.bots.process import limited
from colorcore.bots.protocol import Bot, is_built_in, is_repeatable
from colorcore.engine.game import View
from colorcore.engine.moves import Move
from colorcore.table import hints
from colorcore.table.hints import Hint
from colorcore.table.levels import LEVELS
from colorcore.table.seats import KINDS, Seat, seated
from colorcore.table.session import Table

MOVE_SECONDS = 60.0
# How many copies of one bot may think at once.
_MAX_CONCURRENT = max(2, _native.cores())


class BotFailedError(ColorcoreError):
    """A bot gave no move. `brief` leaves out the cause, whose words may show the bot's cards."""

    def __init__(self, brief: str, cause: str = "") -> None:
        super().__init__(f"{brief}: {cause}" if cause else brief)
        self.brief = brief


def _move(bot: Bot, view: View) -> Move:
    choice = bot.choose(view)
    view.sample(0).play(choice)
    return view.move_of(_native.convert(view, choice)[0])


class BotRegistry:
    """The levels, and the host's own bots. Those have `move_seconds` for a move."""

    def __init__(self, move_seconds: SupportsFloat = MOVE_SECONDS) -> None:
        self.offered: dict[str, Bot] = {}
        self._seconds = checks.real("move_seconds", move_seconds, checks.MAX_SECONDS, zero=False)
        self._slots = {level: threading.Semaphore(_MAX_CONCURRENT) for level in LEVELS}

    def offer(self, bot: object) -> str:
        """Gives the bot a kind, after its class: its settings may be nobody else's business."""
        if isinstance(bot, type):
            raise TypeError(f"a bot must be an instance: write {bot.__name__}(), with brackets")
        if not isinstance(bot, Bot):
            raise checks.wrong_type("a bot", "an object with choose(view)", bot)
        made = type(bot)
        base = made.__name__ if is_built_in(made) else f"{made.__module__}:{made.__name__}"
        kinds = (base if number == 1 else f"{base} {number}" for number in count(1))
        kind = next(kind for kind in kinds if self.offered.get(kind, bot) is bot)
        self.offered[kind] = bot
        # A bot that cannot copy itself is asked for one move at a time.
        self._slots[kind] = threading.Semaphore(_MAX_CONCURRENT if is_repeatable(bot) else 1)
        return kind

    def seat(
        self, seats: Iterable[object], names: Sequence[object] | None = None
    ) -> tuple[Seat, ...]:
        """Seats from the host, who may give a bot in place of a kind."""
        kinds = [seat if isinstance(seat, str) else self.offer(seat) for seat in seats]
        return seated(kinds, names, self.offered)

    def check(self, table: Table) -> Table:
        """Refuses a game from a file that needs a bot which the host has not offered."""
        for seat in () if table.game.is_over else table.seats:
            if seat.kind not in KINDS and seat.kind not in self.offered:
                raise SetupError(_absent(seat))
        return table

    def move(self, table: Table) -> Move:
        """Waits for the legal move of the bot whose turn it is, or raises `BotFailedError`."""
        seat = table.mover
        view = table.bot_view()
        seed = table.bot_seed
        if seat.kind in LEVELS:
            with self._slots[seat.kind]:
                return _move(LEVELS[seat.kind](seed), view)
        if seat.kind not in self.offered:
            raise BotFailedError(_absent(seat))
        bot = limited(self.offered[seat.kind], self._seconds)
        slots = self._slots[seat.kind]
        if not slots.acquire(timeout=self._seconds):
            raise BotFailedError(f"{seat.name} is still busy with an earlier move")
        future = clock.within(
            self._seconds, lambda: _move(bot.for_game(seed) if is_repeatable(bot) else bot, view)
        )
        # A stuck bot keeps its slot, so that asking again piles up no threads.
        future.add_done_callback(lambda _: slots.release())
        if not future.done():
            raise BotFailedError(f"{seat.name} did not move within {self._seconds:g} s")
        if (error := future.exception()) is not None:
            raise BotFailedError(f"{seat.name} failed", explain(error)) from error
        return future.result()

    def hint(self, view: View, seed: int) -> Hint:
        with self._slots["hard"]:
            return hints.hint(view, seed)


def _absent(seat: Seat) -> str:
    return f"{seat.name} is the bot '{one_line(seat.kind[:80])}', which the host has not offered"
