"""The bots that a host offers, and getting a move out of one that may fail or never answer."""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, wait
from itertools import count
from typing import TypeVar

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, SetupError, explain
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
_THINKERS = max(2, _native.cores())

Result = TypeVar("Result")


class BotTroubleError(ColorcoreError):
    """A bot gave no move. `brief` leaves out the cause, whose words may show the bot's cards."""

    def __init__(self, brief: str, cause: str = "") -> None:
        super().__init__(f"{brief}: {cause}" if cause else brief)
        self.brief = brief


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """Works in a thread that, unlike a pool's, does not keep Python from ending if it is stuck."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, name="colorcore-thought", daemon=True).start()
    return future


def _move(bot: Bot, view: View) -> Move:
    choice = bot.choose(view)
    view.sample(0).play(choice)
    return view.move_of(_native.convert(view, choice)[0])


class Roster:
    """The levels, and the host's own bots. Those have `move_seconds` for a move."""

    def __init__(self, move_seconds: float = MOVE_SECONDS) -> None:
        self.offered: dict[str, Bot] = {}
        self._seconds = checks.real("move_seconds", move_seconds, checks.MAX_SECONDS, zero=False)
        self._places = {level: threading.Semaphore(_THINKERS) for level in LEVELS}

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
        self._places[kind] = threading.Semaphore(_THINKERS if is_repeatable(bot) else 1)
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
        """Waits for the legal move of the bot whose turn it is, or raises `BotTroubleError`."""
        seat, view, seed = table.mover, table.bot_view(), table.thought_seed
        if seat.kind in LEVELS:
            with self._places[seat.kind]:
                return _move(LEVELS[seat.kind](seed), view)
        if seat.kind not in self.offered:
            raise BotTroubleError(_absent(seat))
        bot, places = self.offered[seat.kind], self._places[seat.kind]
        if not places.acquire(timeout=self._seconds):
            raise BotTroubleError(f"{seat.name} is still busy with an earlier move")
        thought = in_background(
            lambda: _move(bot.for_game(seed) if is_repeatable(bot) else bot, view)
        )
        # A stuck bot keeps its place, so that asking again piles up no threads.
        thought.add_done_callback(lambda _: places.release())
        if not wait([thought], self._seconds).done:
            raise BotTroubleError(f"{seat.name} did not move within {self._seconds:g} s")
        if (error := thought.exception()) is not None:
            raise BotTroubleError(f"{seat.name} failed", explain(error)) from error
        return thought.result()

    def hint(self, view: View, seed: int) -> Hint:
        with self._places["hard"]:
            return hints.hint(view, seed)


def _absent(seat: Seat) -> str:
    return f"{seat.name} is the bot {checks.shown(seat.kind)}, which the host has not offered"
