"""An arena or a tournament under way: its games, read as an ordered stream of whole deals."""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from colorcore.base import arrays, checks
from colorcore.engine.rules import Rules, checked_players
from colorcore.matches import journal, running
from colorcore.matches.entrant import Entrant
from colorcore.matches.folder import Folder, holding, rules_setting
from colorcore.matches.match import Ending, Match, Schedule

Summary = TypeVar("Summary")
# It is given each game's number, the names by seat and the record, as the game ends.
Witness = Callable[[int, list[str], str], None]

# The most that is held for a seat of a game, while the result is worked out, and for a record.
_SEAT_BYTES = 48
_RECORD_BYTES = 2000


class Contest(Generic[Summary]):
    """Games end in any order. A deal is read once it and all before it are whole.

    So what is known at any time, and where a test stops, does not depend on who played them.
    """

    # Whether it may be over before its last game.
    may_stop = False

    def __init__(
        self,
        entrants: Sequence[Entrant],
        players: int,
        games: object,
        rules: Rules | None,
        records: object,
    ) -> None:
        self.entrants, self.rules = entrants, rules
        self.players = checked_players(players, rules)
        self.names = tuple(entrant.name for entrant in entrants)
        deals = -(-checks.integer("games", games, 1, checks.MAX_GAMES) // self.players)
        self._games_a_table = deals * self.players
        self._games = self._games_a_table * math.comb(len(entrants), self.players)
        self._recorded = checks.flag("records", records)
        if not self.may_stop:
            each = _SEAT_BYTES * self.players + _RECORD_BYTES * self._recorded
            arrays.check_memory(f"a match of {self._games:,} games", self._games * each)
        self.schedule = Schedule(len(entrants), self.players)
        self._scores = array("h")
        self._records: list[str] = []
        self._early: dict[int, Ending] = {}
        self._deals = 0
        # By bot, over the deals that have been read.
        self.wins, self.played = [0.0] * len(entrants), [0] * len(entrants)

    def summary(self, seed: int) -> Summary:
        """The result of the deals that have been read."""
        raise NotImplementedError

    def score(self) -> str:
        """The same in a few words, for the progress bar."""
        raise NotImplementedError

    def after_deal(self, wins: Mapping[int, float]) -> None:
        """Takes a deal's wins by bot, and may raise `running.Enough`."""

    def so_far(self) -> tuple[NDArray[np.int16], NDArray[np.int16], tuple[str, ...]]:
        """Who sat where and the scores, both (games, seats), and the records."""
        games = self._deals * self.players
        scores = np.array(self._scores, np.int16)[: games * self.players].reshape(games, -1)
        return self.schedule.seated(np.arange(games)), scores, tuple(self._records[:games])

    def play(
        self, seed: object, path: object, means: running.Means, witness: Witness | None = None
    ) -> Summary:
        run_seed = checks.seed(seed)
        with ExitStack() as stack:
            kept = None
            if path is not None:
                folder = Folder(path, journal.FORMAT, journal.FILE)
                stack.enter_context(holding(folder.root))
                if (stored := folder.stored()) and seed is None:
                    run_seed = stored["seed"]
                fingerprint = stack.enter_context(folder.running(self._settings(run_seed)))
                kept = stack.enter_context(closing(journal.Journal(folder, fingerprint)))
            try:
                self._play(run_seed, means, kept, witness)
            except running.Enough:
                pass
            except BaseException as error:
                if self._deals:
                    self._tell(error, self.summary(run_seed))
                raise
        return self.summary(run_seed)

    def _settings(self, seed: int) -> dict[str, Any]:
        return {
            "bots": [entrant.description for entrant in self.entrants],
            "names": list(self.names),
            "games": self._games_a_table,
            "players": self.players,
            "rules": rules_setting(self.rules),
            "seed": seed,
        }

    @staticmethod
    def _tell(error: BaseException, summary: Summary) -> None:
        """A traceback shows the note, so that Ctrl-C or a failure does not cost the standings."""
        error.standings = summary  # type: ignore[attr-defined]
        error.add_note(f"The standings so far, also in the error's `standings`:\n{summary}")

    def _play(
        self, seed: int, means: running.Means, kept: journal.Journal | None, witness: Witness | None
    ) -> None:
        def take(number: int, ending: Ending, *, new: bool = True) -> None:
            if kept or witness:
                seated = self.schedule.seated(number).tolist()
                if kept and new:
                    kept.add(number, seated, ending)
                if witness:
                    witness(number, [self.names[bot] for bot in seated], ending[1])
            self._early[number] = ending if self._recorded else (ending[0], "")
            self._read()

        for number, ending in kept.read() if kept else ():
            if self._deals * self.players <= number < self._games:
                take(number, ending, new=False)
        first, early = self._deals * self.players, set(self._early)
        recorded = self._recorded or bool(kept or witness)
        running.run(
            Match(self.entrants, seed, means.parallel_games, self.schedule, self.rules, recorded),
            (number for number in range(first, self._games) if number not in early),
            take,
            means,
            total=self._games,
            done=first + len(early),
            score=lambda: self.score() if self._deals else "",
            may_stop=self.may_stop,
        )

    def _read(self) -> None:
        players = self.players
        while True:
            numbers = range(self._deals * players, (self._deals + 1) * players)
            if not all(number in self._early for number in numbers):
                return
            wins: defaultdict[int, float] = defaultdict(float)
            for number in numbers:
                scores, record = self._early.pop(number)
                self._scores.extend(scores)
                if self._recorded:
                    self._records.append(record)
                best = max(scores)
                for bot, score in zip(self.schedule.seated(number).tolist(), scores, strict=True):
                    wins[bot] += (score == best) / scores.count(best)
            for bot, won in wins.items():
                self.wins[bot] += won
                self.played[bot] += players
            self._deals += 1
            self.after_deal(wins)
