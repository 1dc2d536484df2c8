"""What `arena` and `tournament` return."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from colorcore.base.pickling import Fields
from colorcore.base.public import public
from colorcore.base.sheets import Printed, Sheet
from colorcore.competition.statistics import Floats, by_deal, intervals, ratings, shares_of


def _rating(elo: float, interval: Sequence[float] | Floats) -> list[str]:
    if np.isnan(elo):
        return ["unrated", ""]
    low, high = map(round, interval)
    return [f"{round(elo):+}", f"{low:+} to {high:+}"] if low < high else ["0", ""]


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Standings(Printed, Fields):
    """How the bots of an arena did, each in its place in the list that was given.

    `win_rates` is (bots,) and `intervals` (bots, 2). `scores` and `seats` are (games, bots).
    `records` has the JSON of each game if it was asked for, and is otherwise empty. `verdict` is
    that of the sequential test of `sprt`, or `None` if there is none or it is undecided.
    """

    names: tuple[str, ...]
    games: int
    seed: int
    win_rates: Floats
    intervals: Floats
    scores: NDArray[np.int16]
    seats: NDArray[np.int8]
    records: tuple[str, ...]
    sprt: tuple[float, float] | None = None
    verdict: bool | None = None

    @property
    def by_seat(self) -> Floats:
        """Each bot's win rate in each seat, (bots, seats)."""
        shares = shares_of(self.scores)
        seats = range(len(self.names))
        return np.stack([shares.mean(axis=0, where=self.seats == seat) for seat in seats], axis=1)

    @property
    def seat_intervals(self) -> Floats:
        """The 95% interval of each seat's win rate, whoever sat there, (seats, 2)."""
        shares = np.take_along_axis(shares_of(self.scores), self.seats.argsort(axis=1), axis=1)
        return intervals(by_deal(shares, len(self.names)))

    @property
    def elo(self) -> Floats:
        """Each bot's rating, with the first at 0."""
        return self._ratings()[0]

    @property
    def elo_intervals(self) -> Floats:
        """The 95% interval of each rating, (bots, 2)."""
        return self._ratings()[1]

    def _ratings(self) -> tuple[Floats, Floats]:
        table = np.arange(len(self.names), dtype=np.int16)
        return ratings(table[None], by_deal(shares_of(self.scores), len(table)))

    def _sheet(self) -> Sheet:
        title = f"{self.games:,} games (seed {self.seed})"
        if self.sprt:
            elo0, elo1 = (f"{elo:+g} Elo" for elo in self.sprt)
            title += {
                True: f": passed, the first bot leads by {elo1} rather than {elo0}",
                False: f": failed, the first bot leads by {elo0} rather than {elo1}",
                None: f": undecided between {elo0} and {elo1}",
            }[self.verdict]
        rows = [["  wins", "95% interval", "score", "Elo", "95% interval", "bot"]]
        means = self.scores.mean(axis=0)
        elo, reach = self._ratings()
        for bot, (low, high) in enumerate(self.intervals):
            wins = [f"{self.win_rates[bot]:.1%}", f"{low:.1%} - {high:.1%}", f"{means[bot]:.1f}"]
            rows.append([*wins, *_rating(elo[bot], reach[bot]), self.names[bot]])
        return [title], rows


@public("colorcore")
@dataclass(frozen=True, eq=False, repr=False)
class Ratings(Printed, Fields):
    """How the bots of a tournament did, each in its place among the `names` that were given.

    `elo` is (bots,), with the first at 0, and its 95% `intervals` are (bots, 2); both are NaN
    for a bot that has not played. `crosstable` is (bots, bots): the row's part of the wins that it
    and the column took at the same tables, and NaN where they have not met. `seated` and `scores`
    are (games, seats): the bot in each seat, and its final score. `records` is as in `Standings`.
    """

    names: tuple[str, ...]
    games: int
    seed: int
    elo: Floats
    intervals: Floats
    crosstable: Floats
    seated: NDArray[np.int16]
    scores: NDArray[np.int16]
    records: tuple[str, ...]

    def _sheet(self) -> Sheet:
        order = np.argsort(-self.elo, kind="stable")
        places = [str(place + 1) for place in range(len(order))]
        rows = [["", "Elo", "95% interval", *places, "bot"]]
        for place, bot in zip(places, order, strict=True):
            against = ["-" if np.isnan(x) else f"{x:.0%}" for x in self.crosstable[bot, order]]
            rating = _rating(self.elo[bot], self.intervals[bot])
            rank = "" if np.isnan(self.elo[bot]) else place
            rows.append([rank, *rating, *against, self.names[bot]])
        return [f"{self.games:,} games (seed {self.seed})"], rows
