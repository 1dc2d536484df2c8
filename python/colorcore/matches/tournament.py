"""Any number of bots, at every table that they can form."""

import os
from collections.abc import Mapping
from concurrent.futures import Executor
from itertools import permutations
from typing import SupportsIndex

import numpy as np

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.base.public import public
from colorcore.bots import Bot
from colorcore.engine.rules import Rules
from colorcore.matches.contest import Contest
from colorcore.matches.elo import ratings
from colorcore.matches.entrant import Entrant
from colorcore.matches.running import Means
from colorcore.matches.standings import Ratings, by_deal, shares_of


@public("colorcore")
def tournament(
    bots: Mapping[str, Bot],
    games: int,
    *,
    players: int = 2,
    seed: SupportsIndex | None = None,
    rules: Rules | None = None,
    executor: Executor | None = None,
    records: bool = False,
    path: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    move_seconds: float | None = None,
    parallel_games: int = 1,
) -> Ratings:
    """Plays `games` games at every table of `players` of the named bots, and rates them.

    Each table plays as an `arena` does, whose other arguments these are, on deals of its own.
    """
    means = Means.checked(executor, workers, move_seconds, parallel_games)
    return Tournament(bots, games, players, rules, records, means).play(seed, path, means)


class Tournament(Contest[Ratings]):
    def __init__(
        self,
        bots: object,
        games: object,
        players: object,
        rules: Rules | None,
        records: object,
        means: Means,
    ) -> None:
        if not isinstance(bots, Mapping):
            raise checks.wrong_type("bots", "a mapping from names to bots", bots)
        seats, names = checks.players(players), checks.items("bots", bots.keys())
        if len(names) < seats:
            raise SetupError(f"tables of {seats} need at least as many bots, not {len(names)}")
        for name in names:
            if not isinstance(name, str):
                raise checks.wrong_type("a bot's name", "a string", name)
        entrants = [
            Entrant(bots[name], index, means.move_seconds, name) for index, name in enumerate(names)
        ]
        super().__init__(entrants, seats, games, rules, records)
        self.names = tuple(names)

    def score(self) -> str:
        rates = [wins / max(games, 1) for wins, games in zip(self.wins, self.played, strict=True)]
        return f"{self.entrants[rates.index(max(rates))].name!r:.30} leads with {max(rates):.1%}"

    def summary(self, seed: int) -> Ratings:
        seated, scores, records = self.so_far()
        shares, bots = shares_of(scores), len(self.names)
        wins, met = np.zeros((bots, bots)), np.zeros((bots, bots), bool)
        for one, other in permutations(range(self.players), 2):
            np.add.at(wins, (seated[:, one], seated[:, other]), shares[:, one])
            met[seated[:, one], seated[:, other]] = True
        # Two bots that met and never won are level.
        both = wins + wins.T
        crosstable = np.divide(wins, both, out=np.where(met, 0.5, np.nan), where=both > 0)
        in_order = np.take_along_axis(shares, seated.argsort(axis=1), axis=1)
        elo, intervals = ratings(self.schedule.tables, by_deal(in_order, self.players))
        return Ratings(
            self.names, len(scores), seed, elo, intervals, crosstable, seated, scores, records
        )
