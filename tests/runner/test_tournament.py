import pickle
import tracemalloc
from collections import Counter
from itertools import combinations

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, RandomBot
from colorcore.competition.match import Schedule
from colorcore.competition.statistics import ratings
from tests.runner.bots import Failing, First, Moody

BOTS = {"random": RandomBot(), "first": First(), "moody": Moody(), "greedy": GreedyBot()}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_table_plays_from_every_seat_and_the_crosstable_follows(players):
    result = cc.tournament(BOTS, 2 * players - 1, players=players, seed=1, records=True)
    tables = Counter(tuple(sorted(seated)) for seated in result.seated.tolist())
    assert tables == dict.fromkeys(combinations(range(4), players), 2 * players)
    assert len({tuple(np.bincount(seat)) for seat in result.seated.T}) == 1
    wins = np.zeros((4, 4))
    for text, seated, scores in zip(result.records, result.seated, result.scores, strict=True):
        game = cc.Game.from_json(text)
        assert list(game.scores) == list(scores)
        for seat in game.winners:
            wins[seated[seat], seated] += 1 / len(game.winners)
    for row, column in combinations(range(4), 2):
        both = wins[row, column] + wins[column, row]
        share = wins[row, column] / both if both else 0.5
        assert result.crosstable[[row, column], [column, row]] == pytest.approx([share, 1 - share])
    assert np.isnan(result.crosstable.diagonal()).all()
    assert (result.names, result.games) == (tuple(BOTS), len(result.scores))


def test_a_bot_that_wins_every_game_has_a_finite_rating_clear_of_the_others():
    result = cc.tournament(BOTS, 20, seed=1)
    assert list(result.crosstable[3, :3]) == [1, 1, 1]
    assert np.isfinite(result.intervals).all()
    assert result.elo[0] == 0
    assert 100 < result.intervals[3, 0] < result.elo[3] < result.intervals[3, 1]
    assert str(result).splitlines()[2].endswith("100%  greedy")
    assert str(pickle.loads(pickle.dumps(result))) == str(result)


def test_two_bots_play_the_arenas_games():
    bots = {"a": Moody(), "b": RandomBot()}
    result = cc.tournament(bots, 6, seed=1, records=True)
    expected = cc.arena(list(bots.values()), 6, seed=1, records=True)
    assert result.records == expected.records
    assert result.intervals == pytest.approx(expected.elo_intervals)


@pytest.mark.long
@pytest.mark.parametrize(
    ("elo", "players", "rounds"),
    [
        ([0, 100], 2, 100),
        ([0, 800], 2, 20),
        ([0, 100, -200, 300], 2, 3),
        ([0, 100, -200, 300], 2, 50),
        ([0, 100, -200, 300, 0], 3, 20),
        ([0, 50, 100, 0, 200], 4, 40),
        ([0, 600, 1200, 1800], 2, 50),
    ],
)
def test_the_intervals_cover_the_true_ratings(elo, players, rounds):
    dice, elo = np.random.default_rng(1), np.array(elo)
    tables = Schedule(len(elo), players).tables
    strengths = np.tile(10 ** (elo[tables] / 400), (rounds, 1))
    chances, covered = strengths / strengths.sum(axis=1, keepdims=True), []
    # A deal's games are independent, or else all end alike.
    for games in (players, 1) * 100:
        _, intervals = ratings(tables, dice.multinomial(games, chances) / games)
        covered.append(((intervals[:, 0] <= elo) & (elo <= intervals[:, 1]))[1:])
    assert 0.93 <= np.mean(covered) <= 0.985


def test_a_name_stays_text():
    result = cc.tournament({"<b>&": First(), "two\nlines\x1b": First()}, 2)
    assert "&lt;b&gt;&amp;" in result._repr_html_()
    assert str(result).splitlines()[-1].endswith(r"two\nlines\x1b")


def test_a_failure_leaves_the_ratings_so_far():
    with pytest.raises(cc.BotError, match=r"^bot 2, broken,") as caught:
        cc.tournament({"a": First(), "b": RandomBot(), "broken": Failing(KeyError())}, 4)
    so_far = caught.value.standings
    assert so_far.games == 2
    assert np.isfinite(so_far.intervals[:2]).all()
    assert np.isnan([so_far.elo[2], *so_far.intervals[2]]).all()
    assert str(so_far).splitlines()[-1].split() == ["unrated", "-", "-", "-", "broken"]
    assert np.isnan(so_far.crosstable[2]).all()


def test_the_ratings_so_far_cost_nothing_for_tables_that_have_not_played():
    tables = Schedule(60, 4).tables
    tracemalloc.start()
    elo, _ = ratings(tables, np.full((10, 4), 0.25))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10**6
    assert elo[:13] == pytest.approx(0)
    assert np.isnan(elo[13:]).all()


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"bots": [First(), First()]}, TypeError, "mapping"),
        ({"bots": {1: First(), 2: First()}}, TypeError, "name"),
        ({"bots": {"a": First()}}, cc.SetupError, "not 1"),
        ({"players": 5}, cc.SetupError, "players"),
        ({"bots": {str(n): First() for n in range(999)}, "players": 4}, cc.SetupError, "memory"),
    ],
)
def test_bad_arguments(change, error, message):
    with pytest.raises(error, match=message):
        cc.tournament(**{"bots": BOTS, "games": 2, **change})
