"""Bots against each other at one table or at many, with the luck of the deal shared out."""

import os
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import SupportsFloat, SupportsIndex

import numpy as np

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.base.public import public
from colorcore.bots import Bot
from colorcore.competition.match import Match
from colorcore.competition.results import Ratings, Standings
from colorcore.competition.statistics import SequentialTest, by_deal, intervals, ratings, shares_of
from colorcore.engine.rules import Rules
from colorcore.runner.entrant import Entrant
from colorcore.runner.run import Executor, Options


@public("colorcore")
def arena(
    bots: Sequence[Bot],
    games: SupportsIndex,
    *,
    seed: SupportsIndex | None = None,
    rules: Rules | None = None,
    executor: Executor | None = None,
    records: bool = False,
    sprt: tuple[SupportsFloat, SupportsFloat] | None = None,
    path: str | os.PathLike[str] | None = None,
    workers: SupportsIndex | None = None,
    move_seconds: SupportsFloat | None = None,
    parallel_games: SupportsIndex = 1,
    allow_changed_bots: bool = False,
) -> Standings:
    """Plays 2 to 4 bots against each other, and gives their win rates with 95% intervals.

    Each deal is played once with each bot in each seat, so `games` is rounded up to a multiple of
    the number of bots. Every game has its own copies of the bots, seeded from `seed`: the result
    depends on neither `executor` nor `workers`, the number of cores to use.

    With `sprt=(elo0, elo1)` it stops once the first of two bots is shown to lead by the one or the
    other. The folder `path` keeps each finished game, so that the same call goes on after a kill.
    It refuses a bot whose code or weights have changed, unless `allow_changed_bots` is true. A bot
    with `analyze_many` is given up to `parallel_games` views in a call. A bot that fails, or takes
    more than `move_seconds`, raises `BotError`.
    """
    options = Options.checked(executor, workers, move_seconds, parallel_games, allow_changed_bots)
    listed = checks.items("bots", bots, ordered=True)
    if not 2 <= len(listed) <= 4:
        raise SetupError(f"an arena takes 2 to 4 bots, one for each seat, not {len(listed)}")
    test = None if sprt is None else SequentialTest(sprt)
    if test and len(listed) != 2:
        raise SetupError(f"sprt compares two bots, not {len(listed)}")
    entrants = [Entrant(bot, index, options.move_seconds) for index, bot in enumerate(listed)]
    match = Match(entrants, len(listed), games, rules, records, test)
    return match.play(seed, path, options, _standings)


def _standings(match: Match, seed: int) -> Standings:
    seated, by_seat, records = match.so_far()
    seats = seated.argsort(axis=1).astype(np.int8)
    scores = np.take_along_axis(by_seat, seats, axis=1)
    shares = by_deal(shares_of(scores), match.players)
    rates = shares.mean(axis=0), intervals(shares)
    test = (match.test.hypotheses, match.test.verdict) if match.test else (None, None)
    return Standings(match.names, len(scores), seed, *rates, scores, seats, records, *test)


@public("colorcore")
def tournament(
    bots: Mapping[str, Bot],
    games: SupportsIndex,
    *,
    players: SupportsIndex = 2,
    seed: SupportsIndex | None = None,
    rules: Rules | None = None,
    executor: Executor | None = None,
    records: bool = False,
    path: str | os.PathLike[str] | None = None,
    workers: SupportsIndex | None = None,
    move_seconds: SupportsFloat | None = None,
    parallel_games: SupportsIndex = 1,
    allow_changed_bots: bool = False,
) -> Ratings:
    """Plays `games` games at every table of `players` of the named bots, and rates them.

    Each table plays as an `arena` does, whose other arguments these are, on deals of its own.
    """
    options = Options.checked(executor, workers, move_seconds, parallel_games, allow_changed_bots)
    if not isinstance(bots, Mapping):
        raise checks.wrong_type("bots", "a mapping from names to bots", bots)
    seats = checks.players(players)
    entrants = []
    for index, name in enumerate(checks.items("bots", bots.keys())):
        if not isinstance(name, str):
            raise checks.wrong_type("a bot's name", "a string", name)
        entrants.append(Entrant(bots[name], index, options.move_seconds, name))
    if len(entrants) < seats:
        raise SetupError(f"tables of {seats} need at least as many bots, not {len(entrants)}")
    return Match(entrants, seats, games, rules, records).play(seed, path, options, _ratings)


def _ratings(match: Match, seed: int) -> Ratings:
    seated, scores, records = match.so_far()
    shares = shares_of(scores)
    wins = np.zeros((len(match.names),) * 2)
    met = np.zeros(wins.shape, bool)
    for one, other in permutations(range(match.players), 2):
        np.add.at(wins, (seated[:, one], seated[:, other]), shares[:, one])
        met[seated[:, one], seated[:, other]] = True
    # Two bots that met and never won are level.
    both = wins + wins.T
    crosstable = np.divide(wins, both, out=np.where(met, 0.5, np.nan), where=both > 0)
    in_order = np.take_along_axis(shares, seated.argsort(axis=1), axis=1)
    elo = ratings(match.schedule.tables, by_deal(in_order, match.players))
    return Ratings(match.names, len(scores), seed, *elo, crosstable, seated, scores, records)
