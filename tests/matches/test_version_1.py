"""A run that version 1 wrote. Its files never change: every later release must open them."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import colorcore as cc
from tests.matches.bots import Counting
from tests.matches.replay import check_shard, load

STORED = Path(__file__).parents[1] / "data" / "v1" / "shards"
SHARD = "shard-000000.npz"
RULES = cc.Rules("edge", ["RGB", "RRY", "GGB", "BYY"] * 3)


def resume(folder):
    return cc.selfplay(Counting(3), 2, folder, players=3, rules=RULES, temperature=0.5)


def test_its_rows_still_mean_the_same():
    assert list(check_shard(STORED / SHARD)) == [0, 1]


def test_it_is_recognised_as_finished(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    assert resume(folder) == [folder / SHARD]
    for path in STORED.iterdir():
        assert (folder / path.name).read_bytes() == path.read_bytes()


def test_it_resumes_to_the_same_data(tmp_path):
    shutil.copy(STORED / "run.json", tmp_path)
    again = load(*resume(tmp_path))
    for name, array in load(STORED / SHARD).items():
        assert np.array_equal(again[name], array), name


def test_pytorch_takes_every_array():
    torch = pytest.importorskip("torch")
    tensors = {name: torch.from_numpy(array) for name, array in load(STORED / SHARD).items()}
    assert tensors["observations"].shape[1:] == cc.OBSERVATION_SHAPE
