"""A run that version 1 wrote. Its files never change: every later release must open them."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import colorcore as cc
from tests.runner.bots import Counting
from tests.runner.replay import check_shard, load

STORED = Path(__file__).parents[1] / "data" / "v1" / "shards"
SHARD = "shard-000000.npz"
RULES = cc.Rules("edge", ["RGB", "RRY", "GGB", "BYY"] * 3)


def resume(folder, games=2, bot=None, rules=RULES, **more):
    bot = bot or Counting(3)
    return cc.selfplay(bot, games, folder, players=3, rules=rules, temperature=0.5, **more)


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


def test_it_is_extended_and_resumed_again(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    (longer,) = resume(folder, 3)
    (whole,) = resume(tmp_path / "whole", 3, seed=2**64 - 1)
    np.testing.assert_equal(load(longer), load(whole))
    assert list(check_shard(*resume(folder, 4))) == [0, 1, 2, 3]


def test_a_flipped_bit_in_its_data_is_found(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "run")
    data = bytearray((folder / SHARD).read_bytes())
    data[1000] ^= 1
    (folder / SHARD).write_bytes(data)
    with pytest.raises(cc.RecordError, match="damaged"):
        resume(folder)


def test_its_shard_does_not_pass_for_one_of_other_rules(tmp_path):
    manifest = shutil.copytree(STORED, tmp_path / "run") / "run.json"
    manifest.write_text(manifest.read_text().replace('"RRY"', '"RRG"'))
    rules = cc.Rules("edge", ["RGB", "RRG", "GGB", "BYY"] * 3)
    with pytest.raises(cc.RecordError, match="not of this run"):
        resume(manifest.parent, rules=rules)


def test_it_knows_a_bot_without_its_slots(tmp_path):
    slotted = type("Counting", (Counting,), {"__slots__": ("depth",)})(3)
    slotted.depth = 2
    folder = shutil.copytree(STORED, tmp_path / "run")
    assert resume(folder, bot=slotted) == [folder / SHARD]


def test_pytorch_takes_every_array():
    torch = pytest.importorskip("torch")
    tensors = {name: torch.from_numpy(array) for name, array in load(STORED / SHARD).items()}
    assert tensors["observations"].shape[1:] == cc.OBSERVATION_SHAPE
