from types import SimpleNamespace

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot
from tests.runner.bots import Counting, First, Moody
from tests.runner.replay import check_shard, contents, load


@pytest.mark.parametrize(
    ("bot", "players", "rules"),
    [
        (GreedyBot(), 2, None),
        (Counting(), 3, cc.Rules("edge")),
        (Moody(), 4, cc.Rules(tiles=["RGB", "RRY", "GGB"] * 5)),
    ],
)
def test_a_shard_holds_what_a_replay_shows(small_shards, tmp_path, bot, players, rules):
    paths = cc.selfplay(bot, 3, tmp_path / "new" / "run", players=players, rules=rules, seed=1)
    assert [path.name for path in paths] == ["shard-000000.npz", "shard-000001.npz"]
    games = [check_shard(path) for path in paths]
    assert [list(shard) for shard in games] == [[0, 1], [2]]
    assert (games[1][2].players, games[1][2].rules) == (players, rules or cc.Rules())
    assert games[0][0].history != games[0][1].history


def test_a_bot_without_analyze_gives_one_visit_to_its_choice(tmp_path):
    class Wordy:
        def choose(self, view):
            return str(view.legal_moves()[-1])

    shard = load(*cc.selfplay(Wordy(), 1, tmp_path))
    assert np.array_equal(np.flatnonzero(shard["visits"]), shard["offsets"][1:] - 1)
    assert shard["visits"].max() == 1


@pytest.mark.parametrize(
    ("temperature", "share"), [(0, 1), (5e-324, 1), (0.5, 0.9), (1, 0.75), (1e300, 0.5)]
)
def test_temperature_shapes_the_moves_but_not_the_visits(tmp_path, temperature, share):
    shard = load(*cc.selfplay(Counting(3), 16, tmp_path, seed=2, temperature=temperature))
    starts, ends = shard["offsets"][:-1], shard["offsets"][1:] - 1
    free = starts < ends
    assert set(shard["visits"][ends[free]]) == {3}
    last, first = (shard["played"] == shard["actions"][at] for at in (ends, starts))
    assert (last | first).all()
    assert last[free].mean() == pytest.approx(share, abs=0 if share == 1 else 0.05)


def test_an_analysis_may_list_some_actions_in_any_order(tmp_path):
    class Brief(Counting):
        def analyze(self, view):
            whole = super().analyze(view)
            kept = np.flatnonzero(whole.visits)[::-1]
            return SimpleNamespace(actions=list(whole.actions[kept]), visits=whole.visits[kept])

    (brief,) = cc.selfplay(Brief(), 2, tmp_path / "brief", seed=1)
    (whole,) = cc.selfplay(Counting(), 2, tmp_path / "whole", seed=1)
    np.testing.assert_equal(load(brief), load(whole))


@pytest.mark.parametrize(
    ("actions", "visits", "message"),
    [
        ([0], [1, 2], "shapes"),
        ([], [], "no action has a visit"),
        ([0], [0], "no action has a visit"),
        ([0], [0.5], "not integers"),
        ([0, 1], [2, -1], "visits must be"),
        ([0], [2**31], "visits must be"),
        ([9999], [1], "is not legal"),
        ([0, 0], [1, 1], "twice"),
    ],
)
def test_a_faulty_analysis_names_the_bot(tmp_path, actions, visits, message):
    class Faulty(First):
        def analyze(self, view):
            return SimpleNamespace(actions=np.add(actions, self.choose(view)), visits=visits)

    with pytest.raises(cc.BotError, match=rf"Faulty\(\).* faulty analysis: .*{message}"):
        cc.selfplay(Faulty(), 1, tmp_path)


@pytest.mark.parametrize("extra", [{"policy": "greedy"}, {"policy": [1]}, {"value": [1, 2]}])
def test_a_policy_or_a_value_that_is_none_is_not_passed_over(tmp_path, extra):
    class Odd(Counting):
        def analyze(self, view):
            return SimpleNamespace(**vars(super().analyze(view)), **extra)

    with pytest.raises(cc.BotError, match="faulty analysis"):
        cc.selfplay(Odd(), 1, tmp_path)


@pytest.mark.parametrize(
    ("change", "error"),
    [
        ({"bot": None}, TypeError),
        ({"games": 0}, cc.SetupError),
        ({"path": 3}, TypeError),
        ({"path": ""}, cc.SetupError),
        ({"players": 5}, cc.SetupError),
        ({"seed": 2**64}, cc.SetupError),
        ({"temperature": "hot"}, TypeError),
        *(({"temperature": value}, cc.SetupError) for value in (-1, np.nan, np.inf, 10**400)),
        ({"temperature": np.float32("inf")}, cc.SetupError),
        ({"executor": "ray"}, TypeError),
    ],
)
def test_bad_arguments_write_nothing(tmp_path, change, error):
    with pytest.raises(error, match=next(iter(change))):
        cc.selfplay(**{"bot": First(), "games": 1, "path": tmp_path / "run", **change})
    assert contents(tmp_path) == {}
