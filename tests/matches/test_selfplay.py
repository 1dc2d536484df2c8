import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, RandomBot
from colorcore.matches import shards
from tests.matches.bots import Counting, Failing, First, Moody
from tests.matches.replay import check_shard, load


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "GAMES_PER_SHARD", 2)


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
    assert brief.read_bytes() == whole.read_bytes()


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


def test_a_bot_that_fails_at_once_leaves_the_folder_free(tmp_path):
    with pytest.raises(cc.BotError):
        cc.selfplay(Failing(KeyError()), 1, tmp_path)
    assert contents(tmp_path) == {}


def test_a_run_killed_while_writing_resumes_to_the_same_bytes(tmp_path):
    script = (
        "import os, sys, colorcore as cc\n"
        "from colorcore import _native\n"
        "from tests.matches.bots import Moody\n"
        "_native.cores = lambda: 1\n"
        # The settings and the first shard get through.
        "os.fsync = lambda _, left=[0, 0]: left.pop() if left else os._exit(9)\n"
        "cc.selfplay(Moody(), 35, sys.argv[1])\n"
    )
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    child = subprocess.run([sys.executable, "-c", script, killed], cwd=Path(__file__).parents[2])
    assert child.returncode == 9
    draft, *kept = sorted(contents(killed))
    assert draft.endswith(".tmp")
    assert kept == ["run.json", "shard-000000.npz"]
    written = (killed / kept[1]).stat()

    cc.selfplay(Moody(), 35, killed)
    cc.selfplay(Moody(), 35, whole, seed=json.loads((killed / "run.json").read_text())["seed"])
    assert contents(killed) == contents(whole)
    assert (killed / kept[1]).stat().st_mtime_ns == written.st_mtime_ns


def test_missing_and_cut_shards_are_made_again(small_shards, tmp_path):
    paths = cc.selfplay(GreedyBot(), 8, tmp_path)
    (tmp_path / "notes.txt").write_text("mine")
    before = contents(tmp_path)
    paths[0].unlink()
    paths[2].write_bytes(before[paths[2].name][:999])
    assert cc.selfplay(GreedyBot(), 8, tmp_path) == paths
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "change",
    [
        {"bot": RandomBot()},
        {"bot": Counting(4)},
        {"games": 2},
        {"players": 3},
        {"rules": cc.Rules("edge")},
        {"rules": cc.Rules(tiles=["RGB"] * 9)},
        {"seed": 2},
        {"temperature": 0.5},
    ],
)
def test_other_settings_are_refused(tmp_path, change):
    settings = {"bot": Counting(3), "games": 1, "path": tmp_path, "seed": 1}
    cc.selfplay(**settings)
    before = contents(tmp_path)
    with pytest.raises(cc.SetupError, match=f"holds a run with {next(iter(change))}="):
        cc.selfplay(**{**settings, **change})
    assert contents(tmp_path) == before


def test_a_run_that_lost_its_folder_to_another_writes_nothing(tmp_path):
    manifest = tmp_path / "run.json"

    class Meddler(First):
        def choose(self, view):
            manifest.write_text(json.dumps({**json.loads(manifest.read_text()), "seed": 2}))
            return super().choose(view)

    with pytest.raises(cc.SetupError, match="seed=2, not 1"):
        cc.selfplay(Meddler(), 1, tmp_path, seed=1)
    assert list(contents(tmp_path)) == ["run.json"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("run.json", "{", "not JSON"),
        ("run.json", "[]", "format"),
        ("run.json", '{"format": "colorcore-selfplay", "version": 2}', "has version 2"),
        ("run.json", '{"format": "colorcore-selfplay", "version": 1, "seed": "1"}', "seed"),
        ("shard-000000.npz", "", "no run.json"),
    ],
)
def test_a_folder_with_something_else_in_it_is_left_alone(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(cc.RecordError, match=message):
        cc.selfplay(First(), 1, tmp_path)
    assert contents(tmp_path) == {name: text.encode()}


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
        ({"executor": "ray"}, TypeError),
    ],
)
def test_bad_arguments_write_nothing(tmp_path, change, error):
    with pytest.raises(error, match=next(iter(change))):
        cc.selfplay(**{"bot": First(), "games": 1, "path": tmp_path / "run", **change})
    assert contents(tmp_path) == {}
