"""Numbered games, and the one loop that plays them: one after another, or many in step."""

import math
import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.base.arrays import as_array
from colorcore.base.errors import BotError, IllegalMoveError, explain
from colorcore.base.seeds import derive
from colorcore.bots.clock import Clock
from colorcore.engine.game import Game, View
from colorcore.engine.rules import Rules
from colorcore.runner.entrant import Entrant

Result = TypeVar("Result")

WATCHDOG_BYTES = 4096


class AbandonedError(Exception):
    """Nobody waits for this game any more."""


class OverdueError(Exception):
    """A move has not come in time. The arguments are its game's number, and the ids played."""


class Watchdog(Clock):
    """A stuck bot cannot report itself, so where its game stands is written before each move."""

    def __init__(self, memory: Any = None, abandoned: Callable[[], bool] = bool) -> None:
        whole = memoryview(memory or bytearray(WATCHDOG_BYTES))
        super().__init__(whole[: Clock.BYTES])
        self._place = whole[Clock.BYTES :]
        self.abandoned = abandoned

    def mark(self, number: int, game: Game) -> None:
        place = pickle.dumps((number, _native.played(game)))
        self._place[: len(place)] = place

    def error(self) -> OverdueError:
        return OverdueError(*pickle.loads(self._place))


class Decision(NamedTuple):
    """The legal actions with their visits and policy, and the position's value or NaN."""

    actions: NDArray[np.int32]
    visits: NDArray[np.int32]
    policy: NDArray[np.float32]
    value: float = math.nan


def decision_of(analysis: Any, legal_actions: list[int]) -> Decision:
    """An analysis may list the actions in any order, or only some."""
    actions = as_array(analysis.actions)
    counts = as_array(analysis.visits)
    given = getattr(analysis, "policy", None)
    weights = counts if given is None else as_array(given).astype(np.float64)
    if actions.ndim != 1 or not actions.shape == counts.shape == weights.shape:
        shapes = f"{actions.shape}, {counts.shape} and {weights.shape}"
        raise ValueError(f"actions, visits and policy have the shapes {shapes}")
    if not np.count_nonzero(counts):
        raise ValueError("no action has a visit")
    if actions.dtype.kind not in "iu" or counts.dtype.kind not in "iu":
        raise ValueError(f"actions and visits are {actions.dtype} and {counts.dtype}, not integers")
    if counts.min() < 0 or counts.max() >= 2**31:
        raise ValueError("visits must be 0 to 2**31 - 1")
    if not (weights.min() >= 0 and 0 < (total := weights.sum()) < math.inf):
        raise ValueError("the policy must be finite, not negative, and not all zeros")
    # Most list them all, in order.
    legal = actions.astype(np.int32)
    places: Any = slice(None)
    if actions.tolist() != legal_actions:
        legal = np.array(legal_actions, np.int32)
        places = np.searchsorted(legal, actions).clip(max=len(legal) - 1)
        if (illegal := actions[legal[places] != actions]).size:
            raise ValueError(f"action {illegal[0]} is not legal")
        if np.bincount(places).max() > 1:
            raise ValueError("an action is listed twice")
    visits = np.zeros(len(legal), np.int32)
    visits[places] = counts
    policy = np.zeros(len(legal), np.float32)
    policy[places] = weights / total
    given = getattr(analysis, "value", None)
    value = math.nan if given is None else float(as_array(given).item())
    return Decision(legal, visits, policy, value)


@dataclass(eq=False)
class RunningGame:
    """A game under way, with who sits in each seat and the seed of that seat's bot."""

    number: int
    game: Game
    seated: Sequence[Entrant]
    seeds: Sequence[int]
    after_move: Callable[[Any, Decision | None], None] | None = field(default=None, kw_only=True)

    @property
    def mover(self) -> Entrant:
        return self.seated[self.game.current_player]

    def wants_analysis(self, bot: Any) -> bool:
        """Whether to call `analyze` rather than `choose`, if the bot is asked about one view."""
        return False

    def pick(self, decision: Decision) -> int:
        """The index of the action to play."""
        return int(decision.visits.argmax())

    def take(self, view: View, answer: Any, *, is_analysis: bool) -> Decision | None:
        """Plays the bot's move, or one from its analysis."""
        try:
            decision = decision_of(answer, view.legal_actions()) if is_analysis else None
            self.game.play(decision.actions[self.pick(decision)] if decision else answer)
        except IllegalMoveError as error:
            raise self.failure(f"chose an illegal move: {error}") from error
        except Exception as error:
            what = "a faulty analysis" if is_analysis else "no move"
            raise self.failure(f"gave {what}: {error}") from error
        if self.after_move:
            self.after_move(self, decision)
        return decision

    def failure(self, what: str) -> BotError:
        return self.mover.failure(what, self.game, self.number)

    def too_slow(self) -> BotError:
        return self.failure(f"took more than move_seconds={self.mover.move_seconds:g}")


@dataclass(eq=False)
class Series(Generic[Result]):
    """Games that give the same results wherever and in whatever order they are played."""

    entrants: Sequence[Entrant]
    seed: int
    rules: Rules | None

    def plan(self, parallel_games: int, least: int, most: int) -> None:
        """Settles how its games are played: from `least` to `most` of them make a task."""
        self.in_step = parallel_games if any(each.takes_many for each in self.entrants) else 1
        self.timed = any(entrant.move_seconds for entrant in self.entrants)
        # Only a process can be stopped in the middle of a move.
        self.needs_process = self.timed
        # Games in step always have the same company, as a network's arithmetic may depend on it.
        # A timed game travels alone, since a stuck bot takes its task's results with it.
        fixed = self.in_step > 1 or self.timed
        self.task_sizes = (self.in_step, self.in_step) if fixed else (least, most)

    def begin(self, number: int) -> RunningGame:
        raise NotImplementedError

    def result(self, running: RunningGame) -> Result:
        raise NotImplementedError

    def play(self, numbers: Sequence[int], watchdog: Watchdog) -> Iterator[tuple[int, Result]]:
        """Each game's number and result, as it ends."""
        if self.in_step > 1:
            yield from self._in_step(numbers, watchdog)
            return
        for running in map(self.begin, numbers):
            bots = self._seat(running, {})
            while not running.game.is_over:
                _move(running, bots, watchdog)
            # A program goes back to its pool when its bot is gone, in time for the next game.
            del bots
            yield running.number, self.result(running)

    def _in_step(self, numbers: Sequence[int], watchdog: Watchdog) -> Iterator[tuple[int, Result]]:
        common: dict[Entrant, Any] = {}
        playing = {running: self._seat(running, common) for running in map(self.begin, numbers)}
        while playing:
            waiting = defaultdict(list)
            for running in playing:
                waiting[running.mover].append(running)
            # Serving the longest queue brings the games into step, so that one call has them all.
            entrant, games = max(waiting.items(), key=lambda queue: len(queue[1]))
            if entrant.takes_many:
                _move_together(games, common[entrant], watchdog)
            for running in games:
                if not entrant.takes_many:
                    _move(running, playing[running], watchdog)
                if running.game.is_over:
                    del playing[running]
                    yield running.number, self.result(running)

    def _seat(self, running: RunningGame, common: dict[Entrant, Any]) -> list[Any]:
        """A copy for each seat, so that a bot with a memory never holds two hands."""
        bots = []
        for entrant, seed in zip(running.seated, running.seeds, strict=True):
            # A program answers for all the games in step too, or there would be one for each.
            is_common = self.in_step > 1 and (entrant.takes_many or entrant.is_program)
            try:
                if is_common and entrant not in common:
                    common[entrant] = entrant.for_game(derive(self.seed, "in step", entrant.index))
                bots.append(common[entrant] if is_common else entrant.for_game(seed))
            except Exception as error:
                what = f"could not be copied: {explain(error)}"
                raise entrant.failure(what, running.game, running.number) from error
        return bots


def _move(running: RunningGame, bots: Sequence[Any], watchdog: Watchdog) -> None:
    seat = running.game.current_player
    view = running.game.view(seat)
    bot = bots[seat]
    analyzes = running.wants_analysis(bot)
    answer = _ask(running, lambda: bot.analyze(view) if analyzes else bot.choose(view), watchdog)
    running.take(view, answer, is_analysis=analyzes)


def _move_together(games: Sequence[RunningGame], bot: Any, watchdog: Watchdog) -> None:
    first = games[0]
    views = [running.game.view(running.game.current_player) for running in games]
    # With the seed that its seat's own copy would have, a game goes as it would alone.
    seeds = [running.seeds[view.player] for running, view in zip(games, views, strict=True)]
    more = {"seeds": seeds} if first.mover.takes_seeds else {}
    analyses = _ask(first, lambda: bot.analyze_many(list(views), **more), watchdog, len(views))
    if not isinstance(analyses, Sequence) or len(analyses) != len(views):
        raise first.failure(f"gave no list of {len(views)} analyses for as many views")
    for running, view, analysis in zip(games, views, analyses, strict=True):
        running.take(view, analysis, is_analysis=True)


def _ask(running: RunningGame, call: Callable[[], Any], watchdog: Watchdog, moves: int = 1) -> Any:
    if watchdog.abandoned():
        raise AbandonedError
    if seconds := running.mover.move_seconds:
        watchdog.mark(running.number, running.game)
        watchdog.start(seconds * moves)
    try:
        answer = call()
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        own = running.mover.is_program and isinstance(error, BotError)
        raise running.failure(f"failed: {error}" if own else f"raised {explain(error)}") from error
    finally:
        late = seconds and watchdog.stop()
    if late:
        raise running.too_slow()
    return answer
