"""Ratings from shares of the wins, at tables of any size.

A bot with the rating `r` has the strength `10 ** (r / 400)`, and wins at a table in proportion to
it. For two bots that is Elo's own curve.
"""

import math

import numpy as np
from numpy.typing import NDArray

from colorcore.matches.intervals import ADDED, student

Floats = NDArray[np.float64]

_SCALE = 400 / math.log(10)
# Each bot is given this much of a deal that it swept, so that no rating is infinite.
_LEAST_ADDED = 0.25


def share_at(elo: float) -> float:
    """The share of the wins against one bot that is rated `elo` lower."""
    return 1 / (1 + math.exp(-elo / _SCALE))


def ratings(tables: NDArray[np.int16], shares: Floats) -> tuple[Floats, Floats]:
    """The likeliest ratings (bots,), the first at 0, and their 95% intervals (bots, 2).

    `tables` lists each table's bots. They play deals in turn, and `shares` has a row for each deal.
    As for win rates, the intervals come from how the deals really vary, with about two swept deals
    added for each bot.
    """
    count, players = tables.shape
    at = np.arange(len(shares)) % count
    wins, squares = np.zeros((count, players)), np.zeros((count, players, players))
    for one in range(players):
        wins[:, one] = np.bincount(at, shares[:, one], count)
        for other in range(players):
            squares[:, one, other] = np.bincount(at, shares[:, one] * shares[:, other], count)
    likeliest, loose = _estimate(tables, wins, squares, _LEAST_ADDED)
    wary, reach = _estimate(tables, wins, squares, ADDED)
    # The added deals pull a rating towards the field. On the far side it may be well beyond.
    far = likeliest + np.sign(likeliest - wary) * np.maximum(loose, reach)
    ends = np.minimum(wary - reach, far), np.maximum(wary + reach, far)
    return _SCALE * likeliest, _SCALE * np.stack(ends, axis=1)


def _estimate(
    tables: NDArray[np.int16], wins: Floats, squares: Floats, added: float
) -> tuple[Floats, Floats]:
    """Log strengths and the reach of their intervals, by the sandwich estimate of the variance."""
    bots, players = int(tables.max()) + 1, tables.shape[1]
    # What a bot is given is spread over its tables.
    each = added * bots / tables.size
    wins, squares = wins + each, squares + each * np.eye(players)
    strengths, chances, inverse = _fit(tables, wins)
    cross = _outer(wins, chances)
    scatter = squares - cross - cross.transpose(0, 2, 1)
    scatter += wins.sum(axis=1)[:, None, None] * _outer(chances, chances)
    variances = np.diag(inverse @ _summed(tables, scatter) @ inverse)
    # A gap between two bots rests on the deals that either played.
    freedom = (wins.sum() - bots + 1) * min(1, 2 * players / bots)
    return strengths, student(max(freedom, 3)) * np.sqrt(variances)


def _fit(tables: NDArray[np.int16], wins: Floats) -> tuple[Floats, Floats, Floats]:
    """By Newton's method: log strengths, each table's chances, and the inverse information."""
    bots, deals = int(tables.max()) + 1, wins.sum(axis=1, keepdims=True)
    strengths, inverse = np.zeros(bots), np.zeros((bots, bots))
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


def _summed(tables: NDArray[np.int16], blocks: Floats) -> Floats:
    """Each table's matrix, added into one for all the bots."""
    total = np.zeros((int(tables.max()) + 1,) * 2)
    np.add.at(total, (tables[:, :, None], tables[:, None, :]), blocks)
    return total
