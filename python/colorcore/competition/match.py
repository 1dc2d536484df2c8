"""What an arena and a tournament share: who sits where, and reading the games in whole deals."""

import math
from array import array
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, ExitStack, closing
from dataclasses import dataclass
from itertools import chain, combinations, filterfalse, permutations
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from colorcore.base import arrays, checks
from colorcore.base.seeds import derive
from colorcore.competition.journal import Ending, Journal
from colorcore.competition.statistics import BOUND, SequentialTest
from colorcore.engine.game import Game
from colorcore.engine.rules import Rules, checked_players
from colorcore.runner.entrant import Entrant
from colorcore.runner.folder import holding
from colorcore.runner.run import Options, Run
from colorcore.runner.series import RunningGame, Series

Summary = TypeVar("Summary")
Summarize = Callable[["Match", int], Summary]
# It is given each game's number, the names by seat and the record, as the game ends.
Listener = Callable[[int, list[str], str], None]

# The most that is held for a seat of a game, while the result is worked out, and for a record.
_SEAT_BYTES = 48
_RECORD_BYTES = 2000


class Schedule:
    """Every table of `players` among `bots` plays a deal in turn, round after round.

    One deal's games rotate the seats. From round to round the order round the table changes too,
    or one bot would always move after the weakest.
    """

    def __init__(self, bots: int, players: int) -> None:
        self.players = players
        seats = chain.from_iterable(combinations(range(bots), players))
        self.tables = np.fromiter(seats, np.int16).reshape(-1, players)
        orders = [(0, *rest) for rest in permutations(range(1, players))]
        self._seatings = np.array([[np.roll(one, -n) for n in range(players)] for one in orders])

    def seated(self, numbers: int | NDArray[np.int64]) -> NDArray[np.int16]:
        """The bot in each seat of a game, or of each of many."""
        deals, turns = divmod(numbers, self.players)
        rounds, tables = divmod(deals, len(self.tables))
        places = self._seatings[rounds % len(self._seatings), turns]
        seated: NDArray[np.int16] = self.tables[np.asarray(tables)[..., None], places]
        return seated


@dataclass(eq=False)
class _Games(Series[Ending]):
    schedule: Schedule
    recorded: bool

    def begin(self, number: int) -> RunningGame:
        players = self.schedule.players
        game = Game(players, seed=derive(self.seed, "deal", number // players), rules=self.rules)
        seeds = [derive(self.seed, f"seat {seat}", number) for seat in range(players)]
        seated = [self.entrants[bot] for bot in self.schedule.seated(number).tolist()]
        return RunningGame(number, game, seated, seeds)

    def result(self, running: RunningGame) -> Ending:
        return running.game.scores, running.game.to_json() if self.recorded else ""


class Saver(NamedTuple):
    """What the command passes as `records`, to save each game as it ends."""

    listening: AbstractContextManager[Listener]


class _EarlyStop(Exception):  # noqa: N818
    """Ends a match whose result is clear."""


class Match:
    """Games end in any order. A deal is read once it and all before it are whole.

    So what is known at any time, and where a test stops, does not depend on who played them.
    """

    def __init__(
        self,
        entrants: Sequence[Entrant],
        players: int,
        games: object,
        rules: Rules | None,
        records: object,
        test: SequentialTest | None = None,
    ) -> None:
        self.entrants = entrants
        self.names = tuple(entrant.title for entrant in entrants)
        self.test = test
        self.players = checked_players(players, rules)
        self._rules = rules
        deals = -(-checks.integer("games", games, 1, checks.MAX_GAMES) // players)
        self._games_a_table = deals * players
        self._games = self._games_a_table * math.comb(len(entrants), players)
        self._saver = records if isinstance(records, Saver) else None
        self._recorded = not self._saver and checks.flag("records", records)
        if not test:
            each = _SEAT_BYTES * players + _RECORD_BYTES * self._recorded
            arrays.check_memory(f"a match of {self._games:,} games", self._games * each)
        self.schedule = Schedule(len(entrants), players)
        self._early: dict[int, Ending] = {}
        # These are of the deals that have been read.
        self._read = 0
        self._scores = array("h")
        self._records: list[str] = []
        self._wins = [0.0] * len(entrants)
        self._played = [0] * len(entrants)

    def _score(self) -> str:
        """The result so far in a few words, for the progress bar."""
        rates = np.divide(self._wins, np.maximum(self._played, 1))
        if len(rates) > self.players:
            return f"{self.entrants[int(rates.argmax())].name:.30} leads with {rates.max():.1%}"
        score = " : ".join(f"{rate:.1%}" for rate in rates)
        return f"{score}, LLR {self.test.llr:+.2f} of {BOUND}" if self.test else score

    def so_far(self) -> tuple[NDArray[np.int16], NDArray[np.int16], tuple[str, ...]]:
        """Who sat where and the scores, both (games, seats), and the records."""
        games = self._read
        scores = np.array(self._scores, np.int16)[: games * self.players].reshape(games, -1)
        return self.schedule.seated(np.arange(games)), scores, tuple(self._records[:games])

    def play(self, seed: Any, path: Any, options: Options, summary: Summarize[Summary]) -> Summary:
        recorded = self._recorded or path is not None or self._saver is not None
        games = _Games(self.entrants, checks.seed(seed), self._rules, self.schedule, recorded)
        # Workers that shared a deal would each need its programs, and then others for the next.
        many_programs = sum(entrant.is_program for entrant in self.entrants) > self.players
        games.plan(options.parallel_games, self.players if many_programs else 1, 2048)
        with ExitStack() as stack:
            self._listener = stack.enter_context(self._saver.listening) if self._saver else None
            self._journal = None if path is None else stack.enter_context(closing(Journal(path)))
            if journal := self._journal:
                stack.enter_context(holding(journal.root))
                bots = [entrant.description for entrant in self.entrants]
                settings: Any = {"bots": bots, "names": self.names, "games": self._games_a_table}
                settings |= {"players": self.players, "seed": seed}
                stack.enter_context(journal.running(settings, games, options))
            try:
                for number, ending in journal.read() if journal else ():
                    if self._read <= number < self._games:
                        self._take(number, ending, stored=True)
                missing = filterfalse(set(self._early).__contains__, range(self._read, self._games))
                done = self._read + len(self._early)
                run = Run(games, missing, self._take, self._games, done, may_stop=bool(self.test))
                run.play(options, self._score)
            except _EarlyStop:
                pass
            except BaseException as error:
                # A traceback shows the note, so Ctrl-C or a failure does not cost the standings.
                if self._read:
                    error.standings = so_far = summary(self, games.seed)  # type: ignore[attr-defined]
                    error.add_note(f"The standings so far, also in its `standings`:\n{so_far}")
                raise
        return summary(self, games.seed)

    def _take(self, number: int, ending: Ending, *, stored: bool = False) -> None:
        if self._journal and not stored:
            self._journal.add(number, self.schedule.seated(number).tolist(), ending)
        if self._listener:
            self._listener(number, [self.names[n] for n in self.schedule.seated(number)], ending[1])
        self._early[number] = ending if self._recorded else (ending[0], "")
        while all(self._read + turn in self._early for turn in range(self.players)):
            self._read_deal()

    def _read_deal(self) -> None:
        before = self._wins[0]
        for number in range(self._read, self._read + self.players):
            scores, record = self._early.pop(number)
            self._scores.extend(scores)
            if self._recorded:
                self._records.append(record)
            best = max(scores)
            for bot, score in zip(self.schedule.seated(number).tolist(), scores, strict=True):
                self._wins[bot] += (score == best) / scores.count(best)
                self._played[bot] += 1
        self._read += self.players
        if self.test:
            self.test.add({(self._wins[0] - before) / 2: 1})
            if self.test.verdict is not None:
                raise _EarlyStop
