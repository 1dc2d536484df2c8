"""The examples that learn: they run, go on after a stop, and move towards better play."""

import copy
import importlib
import sys
from pathlib import Path

import pytest

import colorcore as cc

torch = pytest.importorskip("torch")
pytest.importorskip("matplotlib")
pytest.importorskip("sb3_contrib")


@pytest.fixture
def example(monkeypatch):
    """Imports an example, with these options on its command line."""

    def load(name, *options):
        monkeypatch.setattr(sys, "argv", [name, *map(str, options)])
        return importlib.import_module(name)

    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "examples")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    yield load
    torch.set_num_threads(threads)


def stop(*_):
    raise KeyboardInterrupt


def test_alphazero_goes_on_where_it_was_stopped(example, tmp_path, monkeypatch, capsys):
    alphazero = example("alphazero", "--games", 8, "--out", tmp_path)
    train, plot = alphazero.train, alphazero.plot
    for rounds in 1, 2, 3:
        # Once between self-play and training, and once when the round is saved.
        for steps in (stop, plot), (train, lambda *what: stop(plot(*what))):
            monkeypatch.setattr(alphazero, "train", steps[0])
            monkeypatch.setattr(alphazero, "plot", steps[1])
            with pytest.raises(KeyboardInterrupt):
                alphazero.main()
        assert len(torch.load(tmp_path / "state.pt")["curve"]) == rounds
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")

    example("alphazero", "--games", 8, "--out", tmp_path, "--minutes", 0).main()
    assert "GreedyBot" in capsys.readouterr().out


def test_alphazeros_training_learns_what_a_folder_played(example, tmp_path):
    alphazero = example("alphazero")
    network = alphazero.Network().to(alphazero.DEVICE)
    untrained, optimizer = copy.deepcopy(network), torch.optim.Adam(network.parameters(), 1e-2)
    cc.selfplay(cc.bots.SearchBot(simulations=4), 32, tmp_path, seed=1, temperature=0, workers=1)
    for _ in range(8):
        alphazero.train(network, optimizer, [tmp_path])
    assert cc.arena([network, untrained], 60, seed=1, workers=1).win_rates[0] > 0.7


def test_ppo_trains_saves_and_plays_a_match(example, tmp_path, monkeypatch, capsys):
    ppo = example("ppo", "--minutes", 1e-4, "--games", 4, "--out", tmp_path / "ppo.zip")
    monkeypatch.setattr(ppo, "GAMES", 32)
    ppo.main()
    assert "GreedyBot" in capsys.readouterr().out
    model = ppo.MaskablePPO.load(tmp_path / "ppo.zip")
    assert model.num_timesteps >= 32 * ppo.STEPS
    assert model.policy.optimizer.state
