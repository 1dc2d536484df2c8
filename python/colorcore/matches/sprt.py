"""A sequential test of one bot against another, on the first one's share of each deal's wins."""

import math
from collections.abc import Mapping
from numbers import Real

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.matches.elo import share_at

MAX_ELO = 2000
# On the log-likelihood ratio, for errors of at most 5% either way. With Wald's own bound, 2.94,
# they come near 6% where most deals are split, since the variance has to be estimated.
BOUND = 3.2


def checked_hypotheses(sprt: object) -> tuple[float, float]:
    pair = checks.items("sprt", sprt, ordered=True)
    if len(pair) != 2:
        raise SetupError(f"sprt must be a pair (elo0, elo1), not {len(pair)} entries")
    for elo in pair:
        if isinstance(elo, bool) or not isinstance(elo, Real):
            raise checks.wrong_type("each entry of sprt", "a number", elo)
    if not -MAX_ELO <= pair[0] < pair[1] <= MAX_ELO:
        low, high = map(checks.shown, pair)
        raise SetupError(f"sprt needs -{MAX_ELO} <= elo0 < elo1 <= {MAX_ELO}, not {low} and {high}")
    return float(pair[0]), float(pair[1])


class SequentialTest:
    """A generalised sequential probability ratio test.

    Each hypothesis is the likeliest distribution of shares that has its mean. That may put weight
    on a share that was never seen, so deals that are all alike claim no certainty.
    """

    def __init__(self, elo0: float, elo1: float) -> None:
        self._means = share_at(elo0), share_at(elo1)
        self.llr = 0.0

    def read(self, deals: Mapping[float, int]) -> None:
        """Takes how many of all the deals so far had each share."""
        self.llr = _misfit(deals, self._means[0]) - _misfit(deals, self._means[1])

    @property
    def verdict(self) -> bool | None:
        return None if abs(self.llr) < BOUND else self.llr > 0


def _misfit(deals: Mapping[float, int], mean: float) -> float:
    """The log-likelihood that is lost by holding the shares to this mean.

    By duality that is the most of `sum(log(1 + stake * (share - mean)))`, over the stakes that keep
    the bracket from being negative for any share from 0 to 1.
    """
    gaps = [(share - mean, count) for share, count in deals.items()]
    low, high, stake = -1 / (1 - mean), 1 / mean, 0.0
    for _ in range(60):
        slope = curve = 0.0
        for gap, count in gaps:
            term = gap / (1 + stake * gap)
            slope, curve = slope + count * term, curve + count * term * term
        low, high = (stake, high) if slope > 0 else (low, stake)
        if abs(slope) * (high - low) < 1e-6:
            break
        # Newton's step, or most of the way to the bound that it would cross.
        aim, bound = stake + slope / curve, high if slope > 0 else low
        stake = aim if low < aim < high else stake + 0.9 * (bound - stake)
    return sum(count * math.log1p(stake * gap) for gap, count in gaps)
