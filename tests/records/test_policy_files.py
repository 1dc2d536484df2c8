"""A policy's file is read whole or refused, and never runs code."""

import io
import zipfile

import numpy as np
import pytest

import colorcore as cc
from tests.engine.test_policy import POLICIES, each_policy
from tests.games import DATA
from tests.test_pickles import stored

POLICY = POLICIES["temperature"]


@pytest.fixture
def path(tmp_path):
    POLICY.save(tmp_path / "policy.npz")
    return tmp_path / "policy.npz"


def rewrite(path, save=np.savez, **changes):
    with np.load(path, allow_pickle=False) as archive:
        arrays = {**archive, **changes}
    save(path, **{name: array for name, array in arrays.items() if array is not None})


@each_policy
def test_it_comes_back_equal_from_the_name_that_was_given(policy, tmp_path):
    policy.save(tmp_path / "plain")
    assert [file.name for file in tmp_path.iterdir()] == ["plain"]
    assert cc.Policy.load(str(tmp_path / "plain")) == policy


def test_it_holds_a_network_of_ones_own(tmp_path):
    (weights := tmp_path / "mine.net").write_bytes(
        stored("v2", "bots_with_weights")[0]._state()["network"]
    )
    policy = cc.Policy.net(weights)
    policy.save(tmp_path / "policy.npz")
    weights.unlink()
    assert cc.Policy.load(tmp_path / "policy.npz") == policy != cc.Policy.net()


def test_the_largest_policy_has_a_file(path):
    widths = [cc.NUM_FEATURES, *[512] * 7, 1]
    policy = cc.Policy.mlp((np.zeros(widths[n : n + 2][::-1]), None) for n in range(8))
    policy.save(path)
    assert cc.Policy.load(path) == policy


def test_a_file_of_version_1_opens():
    policy = cc.Policy.load(DATA / "v3" / "policy.npz")
    layers = [(np.arange(164).reshape(2, 82) / 64, [1, -1]), ([[0.5, -2]], [3])]
    assert policy == cc.Policy.mlp(layers, looks=3).exploring(epsilon=0.125, temperature=2)


def test_it_may_be_saved_again_with_numpy(path):
    numbers = POLICY.parameters.astype(">f8")
    rewrite(path, np.savez_compressed, parameters=numbers, temperature=2, note="mine")
    assert cc.Policy.load(path) == POLICY


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"format": None}, "not from Policy.save"),
        ({"version": 2}, "newer version 2: upgrade"),
        ({"version": "1"}, "'version' is"),
        ({"kind": "best"}, "kind must be"),
        ({"kind": "greedy"}, "a greedy policy has no"),
        ({"looks": None}, "no 'looks'"),
        ({"looks": -1}, "looks must be"),
        ({"widths": [82, -9, 1]}, "width"),
        ({"widths": [82, 9, 1]}, "parameters"),
        ({"parameters": POLICY.parameters * np.nan}, "finite"),
        ({"parameters": np.array([print], object)}, "damaged"),
        ({"epsilon": np.nan}, "epsilon"),
    ],
    ids=lambda value: " ".join(value) if isinstance(value, dict) else "",
)
def test_a_wrong_entry_is_named(path, changes, words):
    rewrite(path, **changes)
    with pytest.raises(cc.RecordError, match=f"policy.npz: .*{words}"):
        cc.Policy.load(path)


def test_a_damaged_file_is_refused_or_still_the_same_policy(path):
    whole, refused = path.read_bytes(), 0
    for place in range(0, len(whole), 23):
        flipped = whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :]
        for contents in flipped, whole[:place]:
            path.write_bytes(contents)
            try:
                assert cc.Policy.load(path) == POLICY
            except cc.RecordError:
                refused += 1
    assert refused > 1.5 * len(whole) / 23


def test_a_file_that_would_unpack_to_too_much_is_refused(path):
    rewrite(path, np.savez_compressed, parameters=np.zeros(10**7, np.float32))
    with pytest.raises(cc.RecordError, match="larger than any policy"):
        cc.Policy.load(path)
    header = io.BytesIO()
    claim = {"descr": "<f4", "fortran_order": False, "shape": (10**15,)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("parameters.npy", header.getvalue())
    with pytest.raises(cc.RecordError, match="damaged"):
        cc.Policy.load(path)


def test_other_files_are_refused(tmp_path):
    cc.Game().save(tmp_path / "game.json")
    np.save(tmp_path / "weights.npy", np.zeros(82))
    for file in tmp_path.iterdir():
        with pytest.raises(cc.RecordError, match="not a policy's file"):
            cc.Policy.load(file)
    with pytest.raises(FileNotFoundError):
        cc.Policy.load(tmp_path / "none.npz")
