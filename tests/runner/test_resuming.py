"""A self-play folder belongs to one run, which any number of calls may finish."""

import json
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, RandomBot
from colorcore.data import shards
from tests.runner.bots import Counting, Failing, First, Logged, Moody
from tests.runner.replay import contents


@pytest.mark.parametrize("error", [KeyError, KeyboardInterrupt])
def test_a_run_that_ends_at_once_leaves_the_folder_free(tmp_path, error):
    with pytest.raises((cc.BotError, KeyboardInterrupt)):
        cc.selfplay(Failing(error()), 1, tmp_path)
    assert contents(tmp_path) == {}


def test_a_run_killed_while_writing_resumes_to_the_same_bytes(tmp_path):
    script = (
        "import os, sys, colorcore as cc\n"
        "from colorcore import _native\n"
        "from tests.runner.bots import Moody\n"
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
        {"games": 1},
        {"players": 3},
        {"rules": cc.Rules("edge")},
        {"rules": cc.Rules(tiles=["RGB"] * 9)},
        {"seed": 2},
        {"temperature": 0.5},
    ],
)
def test_other_settings_are_refused(tmp_path, change):
    settings = {"bot": Counting(3), "games": 2, "path": tmp_path, "seed": 1}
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
        ("run.json", "{", "not valid JSON"),
        ("run.json", "[]", "object"),
        ("run.json", "{}", "format"),
        ("run.json", '{"format": "colorcore-selfplay", "version": 2}', "upgrade colorcore"),
        ("run.json", '{"format": "colorcore-selfplay", "version": 1, "seed": "1"}', "seed"),
        ("shard-000000.npz", "", "no run.json"),
    ],
)
def test_a_folder_with_something_else_in_it_is_left_alone(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(cc.RecordError, match=message):
        cc.selfplay(First(), 1, tmp_path)
    assert contents(tmp_path) == {name: text.encode()}


@pytest.mark.parametrize("stranger", ["another seed", "another number", "another archive"])
def test_a_shard_from_elsewhere_is_neither_counted_nor_overwritten(
    small_shards, tmp_path, stranger
):
    first, second = cc.selfplay(First(), 4, tmp_path / "run", seed=1)
    if stranger == "another archive":
        np.savez(second, weights=np.ones(3))
    else:
        other = cc.selfplay(First(), 4, tmp_path / "other", seed=2)[1]
        second.write_bytes((other if stranger == "another seed" else first).read_bytes())
    before = contents(second.parent)
    with pytest.raises(cc.RecordError, match=r"shard-000001\.npz .* not of this run"):
        cc.selfplay(First(), 4, tmp_path / "run")
    assert contents(second.parent) == before


def test_settings_that_an_editor_saved_are_read_and_a_short_shard_is_filled(small_shards, tmp_path):
    cc.selfplay(First(), 3, tmp_path / "run", seed=1)
    manifest = tmp_path / "run" / "run.json"
    edited = {**json.loads(manifest.read_text()), "games": 5.0, "note": "mine"}
    manifest.write_text(json.dumps(edited), "utf-16", newline="\r\n")
    longer = cc.selfplay(First(), 5, tmp_path / "run")
    whole = cc.selfplay(First(), 5, tmp_path / "whole", seed=1)
    assert [path.read_bytes() for path in longer] == [path.read_bytes() for path in whole]


def test_more_games_extend_a_run_and_none_is_played_twice(small_shards, tmp_path):
    bot = Logged(tmp_path / "log")
    cc.selfplay(bot, 3, tmp_path / "run", seed=1)
    cc.selfplay(bot, 6, tmp_path / "run")
    # Two games were replayed, to see that it is the same bot.
    assert bot.games() == 2 * (6 + 2)
    (tmp_path / "log").unlink()
    cc.selfplay(bot, 6, tmp_path / "whole", seed=1)
    assert contents(tmp_path / "run") == contents(tmp_path / "whole")


def test_no_flipped_bit_is_accepted(tmp_path):
    def run():
        return cc.selfplay(First(), 1, tmp_path, rules=cc.Rules(tiles=["RGB"] * 5))[0]

    shard = run()
    whole = shard.read_bytes()
    for place in [*range(0, len(whole), 97), *range(len(whole) - 75, len(whole))]:
        damaged = bytearray(whole)
        damaged[place] ^= 1 << place % 8
        shard.write_bytes(damaged)
        try:
            run()
        except cc.RecordError:
            assert shard.read_bytes() == damaged
        else:
            assert shard.read_bytes() == whole


@pytest.mark.parametrize(
    "change", [{"bot": Counting(4)}, {"rules": cc.Rules("edge")}, {"temperature": 0.5}]
)
def test_a_shard_of_another_run_with_the_same_seed_is_refused(tmp_path, change):
    settings = {"bot": Counting(3), "games": 1, "seed": 1}
    (own,) = cc.selfplay(**settings, path=tmp_path / "run")
    (other,) = cc.selfplay(**{**settings, **change}, path=tmp_path / "other")
    own.write_bytes(other.read_bytes())
    with pytest.raises(cc.RecordError, match="not of this run"):
        cc.selfplay(**settings, path=tmp_path / "run")


def test_a_second_run_is_refused_and_the_firsts_draft_stays(tmp_path):
    folder, refusals = tmp_path / "run", []

    def intrude():
        (draft := folder / ".shard-000000.npz.0123.tmp").touch()
        with pytest.raises(cc.SetupError, match="in use by another run"):
            cc.selfplay(Logged(tmp_path / "log"), 1, folder)
        refusals.append(draft.exists())

    cc.selfplay(Logged(tmp_path / "log", 1, intrude), 1, folder)
    assert refusals == [True]


def test_the_longest_run_begins_without_a_look_at_every_shard(tmp_path, monkeypatch):
    named, name = [], shards.name
    monkeypatch.setattr(shards, "name", lambda number: named.append(number) or name(number))
    tracemalloc.start()
    with pytest.raises(cc.BotError):
        cc.selfplay(Failing(KeyError()), 32_000_000, tmp_path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert not named
    assert peak < 8 * 10**6
