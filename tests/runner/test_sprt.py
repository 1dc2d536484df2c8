from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import log
from threading import Event

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, RandomBot
from colorcore.competition.statistics import SequentialTest, share_at
from tests.runner.bots import First, Moody


@cache
def after(hypotheses, deals):
    """The test, once so many deals are lost, split and won."""
    test = SequentialTest(hypotheses)
    test.add(dict(zip((0, 0.5, 1), deals, strict=True)))
    return test


@pytest.mark.long
@pytest.mark.parametrize(
    ("hypotheses", "splits"),
    [((0, 200), 0), ((0, 100), 0.5), ((0, 100), 0.9), ((0, 50), 0.99), ((200, 500), 0.5)],
)
def test_the_error_rates_over_every_course(hypotheses, splits):
    """`splits` is how many of the deals that could be split are. The chances are not sampled."""
    errors = []
    for elo, wrong in zip(hypotheses, (True, False), strict=True):
        mean = share_at(elo)
        split = splits * 2 * min(mean, 1 - mean)
        chances = 1 - mean - split / 2, split, mean - split / 2
        undecided, right = {(0, 0, 0): 1.0}, 0
        while sum(undecided.values()) > 0.002:
            following = defaultdict(float)
            for (lost, even, won), chance in undecided.items():
                steps = (lost + 1, even, won), (lost, even + 1, won), (lost, even, won + 1)
                for deals, step in zip(steps, chances, strict=True):
                    following[deals] += chance * step
            verdicts = {deals: after(hypotheses, deals).verdict for deals in following}
            right += sum(following[d] for d in following if verdicts[d] is (not wrong))
            undecided = {d: p for d, p in following.items() if verdicts[d] is None and p > 1e-7}
        # What was not followed to its end counts as wrong.
        errors.append(1 - right)
    assert 0.025 < max(errors) <= 0.05


def test_without_splits_the_ratio_is_that_of_two_coins():
    low, high = share_at(0), share_at(50)
    expected = 30 * log(high / low) + 20 * log((1 - high) / (1 - low))
    assert after((0, 50), (20, 0, 30)).llr == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    ("bots", "games", "verdict", "played"),
    [
        ((GreedyBot(), RandomBot()), 10**12, True, 26),
        ((RandomBot(), GreedyBot()), 1000, False, 20),
        ((First(), First()), 1000, False, 20),
        ((GreedyBot(), RandomBot()), 10, None, 10),
    ],
)
def test_it_stops_at_a_verdict_or_at_the_last_game(bots, games, verdict, played):
    result = cc.arena(bots, games, seed=1, sprt=(0, 100), records=True)
    assert result.verdict is verdict
    assert result.games == len(result.scores) == len(result.records) == played
    assert {True: "passed", False: "failed", None: "undecided"}[verdict] in str(result)


@pytest.mark.long
def test_where_it_stops_does_not_depend_on_who_plays(request, tmp_path):
    def run(**means):
        result = cc.arena([Moody(), RandomBot()], 1000, seed=2, sprt=(-100, 100), **means)
        return result.verdict, result.scores.tolist()

    expected = run()
    assert expected[0] is not None
    with ThreadPoolExecutor(5) as threads:
        assert run(executor=threads, path=tmp_path) == expected
    assert run(path=tmp_path) == expected
    request.getfixturevalue("two_cores")
    assert run() == expected


def test_a_failure_in_a_game_past_the_verdict_does_not_count():
    expected = cc.arena([GreedyBot(), RandomBot()], 99, seed=1, sprt=(-400, 400), records=True)
    seeds, failed = [], Event()

    class Late:
        def identity(self):
            return cc.bots.Identity("Late")

        def for_game(self, seed):
            if not armed:
                seeds.append(seed)
            elif seed not in seeds:
                failed.set()
                raise KeyError
            assert not armed or failed.wait(60)
            return GreedyBot(seed)

        choose = First.choose

    for armed in (False, True):
        with ThreadPoolExecutor(expected.games + 2 if armed else 1) as threads:
            means = {"executor": threads} if armed else {}
            result = cc.arena([Late(), RandomBot()], 99, seed=1, sprt=(-400, 400), **means)
        assert result.verdict is True
        assert np.array_equal(result.scores, expected.scores)
    assert failed.is_set()
