"""Bots against each other, with the luck of the deal shared out evenly."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from colorcore import arrays, checks
from colorcore.bots import Bot
from colorcore.errors import SetupError
from colorcore.game import Game
from colorcore.rules import Rules

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from colorcore.matches.standings import Standings


def arena(
    bots: Sequence[Bot],
    games: int,
    *,
    seed: int | None = None,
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
    from colorcore.matches.intervals import intervals, win_shares
    from colorcore.matches.match import Match, Outcome
    from colorcore.matches.standings import Standings

    listed = checks.items("bots", bots, ordered=True)
    players = len(listed)
    if not 2 <= players <= 4:
        raise SetupError(f"an arena takes 2 to 4 bots, one for each seat, not {players}")
    deals = -(-checks.integer("games", games, 1, checks.MAX_GAMES) // players)
    games, seed = deals * players, checks.seed(seed)
    if not isinstance(records, (bool, np.bool_)):
        raise checks.wrong_type("records", "True or False", records)
    running.check_executor(executor)
    # Refuses a mix that is too small for these players.
    Game(players, rules=rules)
    arrays.check_memory(f"an arena of {games} games", games * (24 * players + 2000 * int(records)))
    match = Match([Entrant(bot, n) for n, bot in enumerate(listed)], seed, rules, bool(records))

    by_seat = arrays.empty((games, players), np.int16)
    texts = [""] * games if records else []

    def take(number: int, outcome: Outcome) -> None:
        by_seat[number] = outcome[0]
        if records:
            texts[number] = outcome[1]

    running.run(match, range(games), take, executor, total=games)

    seats = np.resize(np.argsort(match.seatings).astype(np.int8), (games, players))
    scores = np.take_along_axis(by_seat, seats, axis=1)
    # The games of one deal share its luck, so only whole deals are independent.
    by_deal = win_shares(scores).reshape(deals, players, players).mean(axis=1)
    names = tuple(entrant.name for entrant in match.entrants)
    return Standings(
        names, games, seed, by_deal.mean(axis=0), intervals(by_deal), scores, seats, tuple(texts)
    )
