"""Bots against each other, with the luck of the deal shared out evenly."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from typing import SupportsIndex

import numpy as np

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.base.public import public
from colorcore.bots import Bot
from colorcore.engine.rules import Rules
from colorcore.matches.contest import Contest
from colorcore.matches.entrant import Entrant
from colorcore.matches.intervals import intervals
from colorcore.matches.running import Enough, Means
from colorcore.matches.sprt import BOUND, SequentialTest, checked_hypotheses
from colorcore.matches.standings import Standings, by_deal, shares_of


@public("colorcore")
def arena(
    bots: Sequence[Bot],
    games: int,
    *,
    seed: SupportsIndex | None = None,
    rules: Rules | None = None,
    executor: Executor | None = None,
    records: bool = False,
    sprt: tuple[float, float] | None = None,
    path: str | os.PathLike[str] | None = None,
    workers: int | None = None,
    move_seconds: float | None = None,
    parallel_games: int = 1,
) -> Standings:
    """Plays 2 to 4 bots against each other, and gives their win rates with 95% intervals.

    Each deal is played once with each bot in each seat, so `games` is rounded up to a multiple of
    the number of bots. Every game has its own copies of the bots, seeded from `seed`: the result
    depends on neither `executor` nor `workers`, the number of cores to use.

    With `sprt=(elo0, elo1)` it stops once the first of two bots is shown to lead by the one or the
    other. The folder `path` keeps each finished game, so that the same call goes on after a kill.
    A bot with `analyze_many` is given up to `parallel_games` views in a call. A bot that fails, or
    takes more than `move_seconds`, raises `BotError`.
    """
    means = Means.checked(executor, workers, move_seconds, parallel_games)
    return Arena(bots, games, rules, records, sprt, means).play(seed, path, means)


class Arena(Contest[Standings]):
    def __init__(
        self,
        bots: object,
        games: object,
        rules: Rules | None,
        records: object,
        sprt: object,
        means: Means,
    ) -> None:
        listed = checks.items("bots", bots, ordered=True)
        if not 2 <= len(listed) <= 4:
            raise SetupError(f"an arena takes 2 to 4 bots, one for each seat, not {len(listed)}")
        self._sprt = None if sprt is None else checked_hypotheses(sprt)
        if self._sprt and len(listed) != 2:
            raise SetupError(f"sprt compares two bots, not {len(listed)}")
        self._test = SequentialTest(*self._sprt) if self._sprt else None
        self._shares: Counter[float] = Counter()
        self.may_stop = self._test is not None
        entrants = [Entrant(bot, index, means.move_seconds) for index, bot in enumerate(listed)]
        super().__init__(entrants, len(listed), games, rules, records)

    def after_deal(self, wins: Mapping[int, float]) -> None:
        if self._test:
            self._shares[wins[0] / 2] += 1
            self._test.read(self._shares)
            if self._test.verdict is not None:
                raise Enough

    def score(self) -> str:
        rates = " : ".join(f"{wins / self.played[0]:.1%}" for wins in self.wins)
        return f"{rates}, LLR {self._test.llr:+.2f} of {BOUND}" if self._test else rates

    def summary(self, seed: int) -> Standings:
        seated, by_seat, records = self.so_far()
        seats = seated.argsort(axis=1).astype(np.int8)
        scores = np.take_along_axis(by_seat, seats, axis=1)
        shares = by_deal(shares_of(scores), self.players)
        rates, verdict = shares.mean(axis=0), self._test.verdict if self._test else None
        return Standings(
            self.names,
            len(scores),
            seed,
            rates,
            intervals(shares),
            scores,
            seats,
            records,
            self._sprt,
            verdict,
        )
