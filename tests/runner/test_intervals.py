from math import comb

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from colorcore.competition.statistics import intervals


def interval(shares):
    return intervals(np.array(shares, float)[:, None])[0]


def test_wins_and_losses_alone_give_agresti_and_coulls_interval_with_t():
    # 15 of 20: the centre is 16.92 / 23.84, and the reach 2.069 * sqrt(0.7097 * 0.2903 / 23.84).
    assert interval([1] * 15 + [0] * 5) == pytest.approx([0.5174, 0.9020], abs=2e-4)


@given(st.lists(st.sampled_from([0, 0.25, 1 / 3, 0.5, 0.75, 1]), min_size=1, max_size=60))
def test_an_interval_holds_its_estimate_and_has_width(shares):
    low, high = interval(shares)
    assert 0 <= low <= np.mean(shares) <= high <= 1
    assert high - low > 0.02


@pytest.mark.parametrize("deals", [1, 3, 10, 50])
def test_coverage_over_every_outcome(deals):
    """A deal is won twice, split, or lost twice. The chances are exact, not sampled."""
    outcomes = [(w, s, deals - w - s) for w in range(deals + 1) for s in range(deals + 1 - w)]
    ways = np.array([float(comb(deals, w) * comb(deals - w, s)) for w, s, _ in outcomes])
    low, high = np.array([interval([1] * w + [0.5] * s + [0] * n) for w, s, n in outcomes]).T
    coverage = []
    for split in (0, 0.2, 0.5, 0.9):
        for strength in (0.5, 0.6, 0.75, 0.9, 0.99):
            chances = np.array([(1 - split) * strength, split, (1 - split) * (1 - strength)])
            truth = chances[0] + split / 2
            weights = ways * (chances ** np.array(outcomes)).prod(axis=1)
            coverage.append(weights[(low <= truth) & (truth <= high)].sum())
    assert min(coverage) > 0.92
    assert np.mean(coverage) > 0.95
