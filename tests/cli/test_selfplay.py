import json
from pathlib import Path

import pytest

import colorcore as cc
from colorcore.cli import main


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_command_writes_what_the_function_writes(capsys):
    flags = ["--games=2", "--players=3", "--removal=edge", "--seed=4", "--temperature=0.5"]
    assert main(["selfplay", "greedy", "data", *flags, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    (expected,) = cc.selfplay(
        cc.bots.GreedyBot(), 2, "same", players=3, rules=cc.Rules("edge"), seed=4, temperature=0.5
    )
    assert [Path(name).read_bytes() for name in printed.pop("shards")] == [expected.read_bytes()]
    assert printed == json.loads(Path("same/run.json").read_text())


def test_the_same_command_resumes_with_the_stored_seed(capsys):
    command, shard = ["selfplay", "random", "data", "--games=2"], Path("data/shard-000000.npz")
    assert main(command) == 0
    first, data = capsys.readouterr().out, shard.read_bytes()
    assert first.startswith("data holds 2 games of RandomBot() in 1 shard (seed ")
    shard.unlink()
    assert main(command) == 0
    assert (capsys.readouterr().out, shard.read_bytes()) == (first, data)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["random", "data"], "holds a run with bot=GreedyBot(), not RandomBot()"),
        (["greedy", "data/run.json"], "is not a folder"),
        (["greedy", "data/run.json/inner"], "run.json"),
        (["greedy", "other", "--temperature=nan"], "temperature"),
    ],
)
def test_an_error_is_one_line(capsys, arguments, message):
    cc.selfplay(cc.bots.GreedyBot(), 1, "data")
    assert main(["selfplay", *arguments, "--games=1"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
