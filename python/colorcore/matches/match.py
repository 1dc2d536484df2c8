"""The games of an arena or a tournament: who sits where, and on which deal."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore.base.seeds import derive
from colorcore.engine.game import Game, View
from colorcore.engine.rules import Rules
from colorcore.matches.analyses import decision_of
from colorcore.matches.entrant import Entrant
from colorcore.matches.series import Bout, Series

# The final scores by seat, and the record or "".
Ending = tuple[tuple[int, ...], str]


class Schedule:
    """Every table of `players` among `bots` plays a deal in turn, round after round.

    One deal's games rotate the seats. From round to round the order round the table changes too,
    or one bot would always move after the weakest.
    """

    def __init__(self, bots: int, players: int) -> None:
        self.players = players
        self.tables = np.array(list(combinations(range(bots), players)), np.int16)
        orders = [(0, *rest) for rest in permutations(range(1, players))]
        turns = range(players)
        self._seatings = np.array([[order[n:] + order[:n] for n in turns] for order in orders])

    def seated(self, numbers: int | NDArray[np.int64]) -> NDArray[np.int16]:
        """The bot in each seat of a game, or of each of many."""
        deals, turns = divmod(numbers, self.players)
        rounds, tables = divmod(deals, len(self.tables))
        places = self._seatings[rounds % len(self._seatings), turns]
        seated: NDArray[np.int16] = self.tables[np.asarray(tables)[..., None], places]
        return seated


@dataclass(eq=False)
class _Contested(Bout[Ending]):
    recorded: bool

    def take_analysis(self, view: View, analysis: Any) -> None:
        decision = decision_of(self, view, analysis)
        self.game.play(decision.actions[decision.visits.argmax()])

    def result(self) -> Ending:
        return self.game.scores, self.game.to_json() if self.recorded else ""


class Match(Series[Ending]):
    most_in_a_task = 2048

    def __init__(
        self,
        entrants: Sequence[Entrant],
        seed: int,
        parallel_games: int,
        schedule: Schedule,
        rules: Rules | None,
        recorded: bool,
    ) -> None:
        super().__init__(entrants, seed, parallel_games)
        self.schedule, self.rules, self.recorded = schedule, rules, recorded

    def begin(self, number: int) -> Bout[Ending]:
        players = self.schedule.players
        game = Game(players, seed=derive(self.seed, "deal", number // players), rules=self.rules)
        seated = [self.entrants[bot] for bot in self.schedule.seated(number).tolist()]
        seeds = [derive(self.seed, f"seat {seat}", number) for seat in range(players)]
        return _Contested(number, game, seated, seeds, self.recorded)
