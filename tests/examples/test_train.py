"""The trainer runs, and its agent is a bot."""

import importlib
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import colorcore as cc

torch = pytest.importorskip("torch")
pytest.importorskip("matplotlib")

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def train(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield importlib.import_module("train")
    torch.set_num_threads(threads)


def test_the_script_trains_and_writes_its_results(train, tmp_path, monkeypatch, capsys):
    options = ["--minutes", "0.0001", "--games", "4", "--out", str(tmp_path)]
    monkeypatch.setattr(sys, "argv", ["train.py", *options])
    runpy.run_path(str(EXAMPLES / "train.py"), run_name="__main__")
    printed = capsys.readouterr()
    assert "100%|" in printed.err
    assert [line.split(":")[0] for line in printed.out.splitlines()[-2:]] == [
        "Against RandomBot",
        "Against GreedyBot",
    ]
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")

    agent, game = train.Agent(), cc.Game(seed=1)
    agent.load_state_dict(torch.load(tmp_path / "agent.pt"))
    while not game.is_over:
        game.play(agent.choose(game.view(game.current_player)))


def test_a_few_steps_teach_it_to_beat_random_play(train):
    torch.manual_seed(0)
    agent, games = train.Agent(), train.SelfPlay(0)
    optimizer = torch.optim.Adam(agent.parameters(), train.LEARNING_RATE)
    before = train.win_rate(agent, cc.bots.RandomBot(1), 60, 1)
    for _ in range(3):
        train.learn(agent, optimizer, games.collect(agent))
    assert before < 0.9 < train.win_rate(agent, cc.bots.RandomBot(1), 60, 1)
    assert agent.key[0].weight.grad.any()


def test_the_shortlist_keeps_one_legal_move_for_each_outcome(train):
    batch = train.SelfPlay(0).batch
    choices = train.read_batch(batch)
    for row in range(0, 64, 3):
        preview = batch[row].preview()
        outcomes = {
            action: tuple(sizes) if action < 4608 else action
            for action, sizes in zip(preview.actions.tolist(), preview.sizes.tolist(), strict=True)
        }
        kept = [outcomes[action] for action in choices.actions[choices.game == row].tolist()]
        assert len(kept) == len(set(kept))
        assert set(kept) == set(outcomes.values())
    assert np.isfinite(choices.effects.numpy()).all()


@pytest.mark.parametrize("option", ["--minutes=0", "--minutes=nan", "--games=3", "--seed=-1"])
def test_bad_options(train, option, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["train.py", option])
    with pytest.raises(SystemExit):
        train.main()
    assert f"{option.split('=')[0]} must be" in capsys.readouterr().err
