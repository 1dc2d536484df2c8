"""The example that tunes a linear policy."""

import runpy
from pathlib import Path

import pytest

import colorcore as cc

SCRIPT = Path(__file__).parents[2] / "examples" / "tune_policy.py"


@pytest.mark.long
def test_the_saved_policy_beats_the_greedy_one(tmp_path, monkeypatch, capsys):
    pytest.importorskip("scipy")
    assert len(SCRIPT.read_text(encoding="utf-8").splitlines()) < 60
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(SCRIPT), run_name="__main__")
    policy = cc.Policy.load("linear.npz")
    assert repr(policy) in capsys.readouterr().out
    deals = cc.GameBatch(1000, seed=2**40)
    first = cc.rollouts(deals, 1, seed=1, policy=[policy, "greedy"]).win_rates[:, 0]
    second = cc.rollouts(deals, 1, seed=1, policy=["greedy", policy]).win_rates[:, 1]
    assert (first + second).mean() / 2 > 0.53
