"""The levels are a ladder."""

from itertools import pairwise

import pytest

import colorcore as cc
from colorcore.table.levels import LEVELS


def test_the_first_names_keep_their_bots():
    made = [repr(LEVELS[level](0)) for level in ("easy", "medium", "hard")]
    assert made == ["RandomBot()", "GreedyBot()", "SearchBot(seconds=0.5)"]


# Those above go by the clock, so benches/levels.py measures them.
@pytest.mark.long
@pytest.mark.parametrize(("lower", "higher"), list(pairwise(list(LEVELS)[:4])))
def test_each_level_beats_the_one_below(lower, higher):
    result = cc.arena([LEVELS[higher](1), LEVELS[lower](2)], 300, seed=1, workers=1)
    assert result.intervals[0][0] > 0.5
