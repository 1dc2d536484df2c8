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

    Each deal is played once with each bot in each seat. With three or four bots, their order round
    the table also changes from deal to deal. A bot that fails raises `BotError`.

    Args:
        bots: One for each seat. Each game gets its own copies.
        games: How many to play. It is rounded up to a multiple of the number of bots.
        seed: Seeds the deals and the bots. The result does not depend on the workers.
        rules: Another removal rule or mix of tiles.
        records: Whether the result keeps each game's JSON.
        sprt: `(elo0, elo1)`. It stops as soon as the games tell which of the two is the first bot's
            lead over the second.
        path: A folder that keeps each finished game, so that the same call can go on later.
        executor: Your own workers, as in `concurrent.futures`. The default is this machine's cores.
        workers: How many cores to use, or how many tasks an executor gets at once.
        move_seconds: A bot that takes longer for an action raises `BotError`.
        parallel_games: How many games a worker plays in step, for a bot with `analyze_many`.
        allow_changed_bots: Goes on in `path` even if a bot's code or weights have changed.

    Examples:
        >>> result = cc.arena([cc.bots.GreedyBot(), cc.bots.RandomBot()], 20, seed=1)
        >>> result.win_rates
        array([1., 0.])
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
    """Rates any number of bots, which come as a mapping from their names.

    Every choice of `players` of the bots is a table, and plays `games` games on deals of its own.
    The tables take turns, so a run that stops early has played them about equally. The other
    arguments are those of `arena`.

    Examples:
        >>> bots = {"random": cc.bots.RandomBot(), "greedy": cc.bots.GreedyBot()}
        >>> ratings = cc.tournament(bots, 20, seed=1)
        >>> ratings.names[ratings.elo.argmax()]
        'greedy'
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
