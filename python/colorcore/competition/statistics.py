"""Intervals, ratings and the sequential test, from shares of the wins at tables of any size.

A bot with the rating `r` has the strength `10 ** (r / 400)`, and wins at a table in proportion to
it. For two bots that is Elo's own curve.
"""

import math
from collections import Counter
from collections.abc import Mapping
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from colorcore.base import checks
from colorcore.base.errors import SetupError

Floats = NDArray[np.float64]
Tables = NDArray[np.int16]

# The normal distribution's two-sided 95% point.
_Z = 1.959963984540054
# How many won rows an interval imagines, and how many lost ones.
ADDED = _Z**2 / 2
_SCALE = 400 / math.log(10)
# Each bot is given this much of a deal that it swept, so that no rating is infinite.
_LEAST_ADDED = 0.25


def shares_of(scores: NDArray[np.int16]) -> Floats:
    """Each player's share of each game's win, from its final scores."""
    won = scores == scores.max(axis=1, keepdims=True)
    shares: Floats = won / won.sum(axis=1, keepdims=True)
    return shares


def by_deal(values: Floats, players: int) -> Floats:
    """The games of one deal share its luck, so only their means are independent."""
    means: Floats = values.reshape(-1, players, *values.shape[1:]).mean(axis=1)
    return means


def student(freedom: float) -> float:
    """Student's two-sided 95% point, by its series around the normal one."""
    first = (_Z**3 + _Z) / 4
    second = (5 * _Z**5 + 16 * _Z**3 + 3 * _Z) / 96
    return _Z + first / freedom + second / freedom**2


def intervals(shares: Floats) -> Floats:
    """95% intervals (columns, 2) for the means of independent rows of values from 0 to 1.

    This is Agresti and Coull's interval, with the variance that the rows really have and hence
    Student's t. About two lost and two won rows are added, so few rows, or rows that are all
    alike, claim no certainty.
    """
    count = len(shares) + 2 * ADDED
    mean = (shares.sum(axis=0) + ADDED) / count
    variance = (np.square(shares).sum(axis=0) + ADDED) / count - mean**2
    reach = student(count - 1) * np.sqrt(variance / count)
    bounds: Floats = np.stack([mean - reach, mean + reach], axis=-1).clip(0, 1)
    return bounds


def share_at(elo: float) -> float:
    """The share of the wins against one bot that is rated `elo` lower."""
    return 1 / (1 + math.exp(-elo / _SCALE))


def ratings(tables: Tables, shares: Floats) -> tuple[Floats, Floats]:
    """The likeliest ratings (bots,), the first at 0, and their 95% intervals (bots, 2).

    `tables` lists each table's bots. They play deals in turn, and `shares` has a row for each deal.
    As for win rates, the intervals come from how the deals really vary, with about two swept deals
    added for each bot. One that has not played yet gets NaN: the first tables have the first bots.
    """
    bots = int(tables[-1, -1]) + 1
    tables = tables[: len(shares)]
    count, players = tables.shape
    at = np.arange(len(shares)) % count
    wins = np.zeros((count, players))
    squares = np.zeros((count, players, players))
    np.add.at(wins, at, shares)
    np.add.at(squares, at, _outer(shares, shares))
    likeliest, loose = _estimate(tables, wins, squares, _LEAST_ADDED)
    wary, reach = _estimate(tables, wins, squares, ADDED)
    # The added deals pull a rating towards the field. On the far side it may be well beyond.
    far = likeliest + np.sign(likeliest - wary) * np.maximum(loose, reach)
    ends = np.minimum(wary - reach, far), np.maximum(wary + reach, far)
    found = np.full((bots, 3), np.nan)
    found[: len(likeliest)] = _SCALE * np.stack([likeliest, *ends], axis=1)
    return found[:, 0], found[:, 1:]


def _estimate(tables: Tables, wins: Floats, squares: Floats, added: float) -> tuple[Floats, Floats]:
    """Log strengths and the reach of their intervals, by the sandwich estimate of the variance."""
    bots = int(tables.max()) + 1
    players = tables.shape[1]
    # What a bot is given is spread over its tables.
    each = added * bots / tables.size
    wins = wins + each
    squares = squares + each * np.eye(players)
    strengths, chances, inverse = _fit(tables, wins)
    cross = _outer(wins, chances)
    scatter = squares - cross - cross.transpose(0, 2, 1)
    scatter += wins.sum(axis=1)[:, None, None] * _outer(chances, chances)
    variances = np.diag(inverse @ _summed(tables, scatter) @ inverse)
    # A gap between two bots rests on the deals that either played.
    freedom = (wins.sum() - bots + 1) * min(1, 2 * players / bots)
    return strengths, student(max(freedom, 3)) * np.sqrt(variances)


def _fit(tables: Tables, wins: Floats) -> tuple[Floats, Floats, Floats]:
    """By Newton's method: log strengths, each table's chances, and the inverse information."""
    deals = wins.sum(axis=1, keepdims=True)
    strengths = np.zeros(int(tables.max()) + 1)
    inverse = np.zeros(2 * strengths.shape)
    for _ in range(200):
        chances = np.exp(strengths[tables] - strengths[tables].max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        expected = deals * chances
        blocks = expected[:, :, None] * np.eye(tables.shape[1]) - _outer(expected, chances)
        inverse[1:, 1:] = np.linalg.inv(_summed(tables, blocks)[1:, 1:])
        step = inverse @ np.bincount(tables.ravel(), (wins - expected).ravel())
        # A whole step may overshoot where a bot wins nearly everything.
        strengths += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    return strengths, chances, inverse


def _outer(rows: Floats, columns: Floats) -> Floats:
    return rows[:, :, None] * columns[:, None, :]


def _summed(tables: Tables, blocks: Floats) -> Floats:
    """Each table's matrix, added into one for all the bots."""
    total = np.zeros((int(tables.max()) + 1,) * 2)
    np.add.at(total, (tables[:, :, None], tables[:, None, :]), blocks)
    return total


MAX_ELO = 2000
# On the log-likelihood ratio, for errors of at most 5% either way. With Wald's own bound, 2.94,
# they come near 6% where most deals are split, since the variance has to be estimated.
BOUND = 3.2


class SequentialTest:
    """A generalised sequential probability ratio test.

    Each hypothesis is the likeliest distribution of shares that has its mean. That may put weight
    on a share that was never seen, so deals that are all alike claim no certainty.
    """

    def __init__(self, hypotheses: object) -> None:
        pair = checks.items("sprt", hypotheses, ordered=True)
        if len(pair) != 2:
            raise SetupError(f"sprt must be a pair (elo0, elo1), not {len(pair)} entries")
        for elo in pair:
            if isinstance(elo, bool) or not isinstance(elo, Real):
                raise checks.wrong_type("each entry of sprt", "a number", elo)
        if not -MAX_ELO <= pair[0] < pair[1] <= MAX_ELO:
            given = " and ".join(map(checks.shown, pair))
            raise SetupError(f"sprt needs -{MAX_ELO} <= elo0 < elo1 <= {MAX_ELO}, not {given}")
        self.hypotheses = float(pair[0]), float(pair[1])
        self._deals: Counter[float] = Counter()
        self.llr = 0.0

    def add(self, deals: Mapping[float, int]) -> None:
        """Takes how many more deals had each share."""
        self._deals.update(deals)
        low, high = (_misfit(self._deals, share_at(elo)) for elo in self.hypotheses)
        self.llr = low - high

    @property
    def verdict(self) -> bool | None:
        return None if abs(self.llr) < BOUND else self.llr > 0


def _misfit(deals: Mapping[float, int], mean: float) -> float:
    """The log-likelihood that is lost by holding the shares to this mean.

    By duality that is the most of `sum(log(1 + stake * (share - mean)))`, over the stakes that keep
    the bracket from being negative for any share from 0 to 1.
    """
    gaps = [(share - mean, count) for share, count in deals.items()]
    low = -1 / (1 - mean)
    high = 1 / mean
    stake = 0.0
    for _ in range(60):
        slope = curve = 0.0
        for gap, count in gaps:
            term = gap / (1 + stake * gap)
            slope += count * term
            curve += count * term * term
        low, high = (stake, high) if slope > 0 else (low, stake)
        if abs(slope) * (high - low) < 1e-6:
            break
        # Newton's step, or most of the way to the bound that it would cross.
        aim = stake + slope / curve
        bound = high if slope > 0 else low
        stake = aim if low < aim < high else stake + 0.9 * (bound - stake)
    return sum(count * math.log1p(stake * gap) for gap, count in gaps)
