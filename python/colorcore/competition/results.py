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
    """How the bots of an arena did. They are in the order in which they were given.

    Attributes:
        names: Each bot's name.
        games: How many games were played.
        seed: The seed that repeats them.
        win_rates: Each bot's share of the wins, (bots,). A shared win is split evenly.
        intervals: The ends of each rate's 95% interval, (bots, 2).
        scores: Each bot's final score in each game, (games, bots).
        seats: Where each bot sat, (games, bots).
        records: Each game's JSON, if it was asked for.
        sprt: The two leads of the sequential test, or `None`.
        verdict: `True` if the test found the higher lead, `False` if the lower, and otherwise
            `None`.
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
    """How the bots of a tournament did. They are in the order in which they were given.

    Attributes:
        names: Each bot's name.
        games: How many games were played at all tables.
        seed: The seed that repeats them.
        elo: Each bot's rating, with the first at 0, (bots,). It is NaN for a bot that has not
            played.
        intervals: The ends of each rating's 95% interval, (bots, 2).
        crosstable: The row's share of the wins that it and the column took at the same tables,
            (bots, bots). It is 0.5 if neither won, and NaN if they have not met.
        seated: The bot in each seat, (games, seats).
        scores: The final score in each seat, (games, seats).
        records: Each game's JSON, if it was asked for.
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
