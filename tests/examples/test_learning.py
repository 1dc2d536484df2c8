"""The examples that learn: they run, go on after a stop, and move towards better play."""

import copy
import importlib
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import colorcore as cc

torch = pytest.importorskip("torch")
pytest.importorskip("matplotlib")
pytest.importorskip("sb3_contrib")

pytestmark = pytest.mark.long

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def example(monkeypatch):
    """Imports an example, with these options on its command line."""

    def load(name, *options):
        monkeypatch.setattr(sys, "argv", [name, *map(str, options)])
        return importlib.import_module(name)

    monkeypatch.syspath_prepend(EXAMPLES)
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    yield load
    torch.set_num_threads(threads)


def stop(*_):
    raise KeyboardInterrupt


def test_alphazero_goes_on_where_it_was_stopped(example, tmp_path, monkeypatch, capsys):
    alphazero = example("alphazero")
    monkeypatch.setattr(alphazero.loky, "get_reusable_executor", lambda **_: ThreadPoolExecutor(1))
    train, plot = alphazero.train, alphazero.plot
    for rounds in 1, 2, 3:
        # Once between self-play and training, and once when the round is saved.
        for steps in (stop, plot), (train, lambda *what: stop(plot(*what))):
            monkeypatch.setattr(alphazero, "train", steps[0])
            monkeypatch.setattr(alphazero, "plot", steps[1])
            with pytest.raises(KeyboardInterrupt):
                alphazero.main(10, 8, tmp_path)
        assert len(torch.load(tmp_path / "state.pt")[0]) == rounds
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")

    alphazero.main(0, 2, tmp_path)
    assert "GreedyBot" in capsys.readouterr().out


def test_alphazero_runs_as_a_script_with_its_workers(tmp_path):
    options = "--minutes", "1e-3", "--games", "8", "--out", tmp_path
    command = sys.executable, EXAMPLES / "alphazero.py", *options
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "round 1: " in printed
    assert "64 games" in printed


def test_alphazeros_training_learns_what_a_folder_played(example, tmp_path):
    alphazero = example("alphazero")
    network = alphazero.Network().to(alphazero.DEVICE)
    untrained, optimizer = copy.deepcopy(network), torch.optim.Adam(network.parameters(), 1e-2)
    cc.selfplay(cc.bots.SearchBot(simulations=4), 32, tmp_path, seed=1, temperature=0, workers=1)
    for _ in range(8):
        alphazero.train(network, optimizer, tmp_path)
    assert cc.arena([network, untrained], 60, seed=1, workers=1).win_rates[0] > 0.7


def test_ppo_trains_saves_and_plays_a_match(example, tmp_path, monkeypatch, capsys):
    ppo = example("ppo", "--minutes", 1e-4, "--games", 4, "--out", tmp_path / "ppo.zip")
    monkeypatch.setattr(ppo, "GAMES", 32)
    ppo.main()
    assert "GreedyBot" in capsys.readouterr().out
    model = ppo.MaskablePPO.load(tmp_path / "ppo.zip")
    assert model.num_timesteps >= 32 * ppo.STEPS
    assert model.policy.optimizer.state
