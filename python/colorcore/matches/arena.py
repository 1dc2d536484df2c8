"""Bots against each other, with the luck of the deal shared out evenly."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, SupportsIndex

import numpy as np

from colorcore.base import arrays, checks
from colorcore.base.errors import SetupError
from colorcore.bots import Bot
from colorcore.engine.rules import Rules, checked_players

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from colorcore.matches.standings import Standings


def arena(
    bots: Sequence[Bot],
    games: int,
    *,
    seed: SupportsIndex | None = None,
    rules: Rules | None = None,
    executor: "Executor | None" = None,
    records: bool = False,
) -> "Standings":
    """Plays 2 to 4 bots against each other, and gives their win rates with 95% intervals.

    Each deal is played once with each bot in each seat, so `games` is rounded up to a multiple of
    the number of bots. Every game has its own copies of the bots, seeded from `seed`: the result
    does not depend on `executor`. A bot that fails raises `BotError`.
    """
    # Here, so that `import colorcore` does not pay for progress bars and executors.
    from colorcore.matches import running
    from colorcore.matches.entrant import Entrant
    from colorcore.matches.intervals import intervals
    from colorcore.matches.match import Match, Outcome
    from colorcore.matches.standings import Standings

    listed = checks.items("bots", bots, ordered=True)
    players = len(listed)
    if not 2 <= players <= 4:
        raise SetupError(f"an arena takes 2 to 4 bots, one for each seat, not {players}")
    deals = -(-checks.integer("games", games, 1, checks.MAX_GAMES) // players)
    games, seed = deals * players, checks.seed(seed)
    records = checks.flag("records", records)
    running.check_executor(executor)
    checked_players(players, rules)
    arrays.check_memory(f"an arena of {games} games", games * (24 * players + 2000 * records))
    match = Match([Entrant(bot, n) for n, bot in enumerate(listed)], seed, rules, records)

    by_seat, shares = arrays.empty((games, players), np.int16), np.zeros((games, players))
    texts = [""] * games if records else []

    def take(number: int, outcome: Outcome) -> None:
        by_seat[number], winners, text = outcome
        shares[number, winners] = 1 / len(winners)
        if records:
            texts[number] = text

    running.run(match, range(games), take, executor, total=games)

    seats = np.resize(np.argsort(match.seatings).astype(np.int8), (games, players))
    scores = np.take_along_axis(by_seat, seats, axis=1)
    # The games of one deal share its luck, so only whole deals are independent.
    by_deal = (
        np.take_along_axis(shares, seats, axis=1).reshape(deals, players, players).mean(axis=1)
    )
    names = tuple(entrant.name for entrant in match.entrants)
    return Standings(
        names, games, seed, by_deal.mean(axis=0), intervals(by_deal), scores, seats, tuple(texts)
    )
