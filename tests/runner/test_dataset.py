import os
import pickle
import shutil
import subprocess
import sys
import tracemalloc
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import RandomBot, SearchBot
from colorcore.data import dataset as dataset_module
from colorcore.data import shards
from tests.games import in_child
from tests.runner.bots import Counting, guide
from tests.runner.replay import check_shard, contents, load

DATA = Path(__file__).parents[1] / "data"
# Its files never change, like those of the first release: every later release must open them.
SEALED = DATA / "sealed_shards"
FIRST_RELEASE = DATA / "v1" / "shards"
RULES = cc.Rules("edge", ["RGB", "RRY", "GGB", "BYY"] * 3)


@pytest.fixture
def folder(small_shards, tmp_path):
    cc.selfplay(Counting(), 12, tmp_path / "run", seed=1, rules=RULES)
    return tmp_path / "run"


def served(dataset):
    return [
        (int(game), int(move))
        for batch in dataset
        for game, move in zip(batch["game"], batch["move"], strict=True)
    ]


def stored(folder):
    games = Counter(game for path in folder.glob("*.npz") for game in load(path)["game"].tolist())
    return sorted((game, move) for game, moves in games.items() for move in range(moves))


def rows_of(dataset):
    """Each row without its padding, which must be zeros."""
    for batch in dataset:
        assert batch["mask"][:, -1].any()
        for row, mask in enumerate(batch["mask"]):
            found = {name: array[row] for name, array in batch.items()}
            for name in ("actions", "sizes", "points", "counts", "features", "policy"):
                assert not found[name][~mask].any()
                found[name] = found[name][mask]
            yield found


def view_at(games, row):
    game = games[row["game"]].copy()
    while len(game.history) > row["move"]:
        game.undo()
    return game.view(game.current_player)


@pytest.mark.parametrize("grouped", [True, False])
@pytest.mark.parametrize("source", [SEALED, FIRST_RELEASE])
def test_each_row_is_what_the_engine_and_the_shard_say(source, grouped):
    path = source / "shard-000000.npz"
    games, shard = check_shard(path), load(path)
    for row in rows_of(cc.Dataset(source, batch_size=7, grouped=grouped)):
        view, at = view_at(games, row), np.flatnonzero(shard["game"] == row["game"])[row["move"]]
        outcomes = view.outcomes(grouped=grouped)
        for name in ("actions", "sizes", "points", "counts", "features"):
            assert np.array_equal(row[name], getattr(outcomes, name))
        for name in ("observations", "rewards", "scores"):
            assert np.array_equal(row[name], shard[name][at])
        weights = shard.get("policy", shard["visits"])[slice(*shard["offsets"][at : at + 2])]
        sums = [weights[outcomes.groups == group].sum() for group in range(len(row["policy"]))]
        assert row["policy"] == pytest.approx(sums / weights.sum(), abs=1e-6)
        np.testing.assert_equal(row["value"], shard["value"][at] if "value" in shard else np.nan)


def test_old_and_new_folders_are_served_together():
    both = cc.Dataset(SEALED, FIRST_RELEASE, SEALED)
    assert sorted(served(both)) == sorted(stored(SEALED) + stored(FIRST_RELEASE))
    assert both.rows == len(served(both))


def test_the_sealed_folder_resumes_untouched(tmp_path):
    folder = shutil.copytree(SEALED, tmp_path / "run")
    bot = SearchBot(simulations=8, guide=guide, root_noise=1)
    cc.selfplay(bot, 2, folder, players=3, rules=RULES)
    assert contents(folder) == contents(SEALED)


def test_a_guide_sees_a_position_as_the_dataset_serves_it():
    games, seen = check_shard(SEALED / "shard-000000.npz"), []
    batch = next(iter(cc.Dataset(SEALED, batch_size=9, seed=1)))
    rows = [{name: batch[name][row] for name in ("game", "move")} for row in range(9)]
    bot = SearchBot(simulations=2, guide=lambda leaves: seen.append(leaves) or guide(leaves))
    bot.analyze_many([view_at(games, row) for row in rows])
    padded = seen[0].padded()
    assert np.array_equal(padded["features"][padded["mask"]], seen[0].features)
    for name, array in padded.items():
        assert array.dtype == batch[name].dtype
        assert np.array_equal(array, batch[name]), name


def test_symmetries_rename_a_rows_colours_in_every_way_and_keep_its_targets():
    def by_place(dataset):
        return {(row["game"], row["move"]): row for row in rows_of(dataset)}

    plain, seen = by_place(cc.Dataset(SEALED)), set()
    dataset = cc.Dataset(SEALED, seed=1, symmetries=True)
    for _ in range(20):
        for place, row in by_place(dataset).items():
            before = plain[place]
            for name in row.keys() - {"observations", "actions", "sizes"}:
                assert np.array_equal(row[name], before[name])
            assert (np.sort(row["sizes"]) == np.sort(before["sizes"])).all()
            # A field with all four colours tells how they were renamed.
            old, new = (each["observations"][:32, 4:16].reshape(-1, 4) for each in (before, row))
            renaming = (old.T @ new) > 0
            if renaming.sum() == 4:
                order = renaming.argmax(axis=1)
                seen.add(tuple(order))
                assert np.array_equal(row["sizes"][:, order], before["sizes"])
    assert len(seen) == 24


@pytest.mark.parametrize("megabytes", [512, 0.2, 1e-9])
def test_each_pass_serves_every_row_once_in_a_new_order(folder, megabytes):
    dataset = cc.Dataset(folder, batch_size=50, seed=1, megabytes=megabytes)
    twin = pickle.loads(pickle.dumps(dataset))
    first, second = served(dataset), served(dataset)
    assert sorted(first) == sorted(second) == stored(folder)
    assert first != second
    assert [served(twin), served(twin)] == [first, second]
    assert {len(batch["mask"]) for batch in dataset} == {50, len(first) % 50}
    if megabytes > 0.1:
        assert np.mean(np.diff([move for _, move in first]) == 1) < 0.1


@pytest.mark.long
def test_memory_does_not_grow_with_the_folder(small_shards, tmp_path):
    def peak(games):
        cc.selfplay(RandomBot(), games, tmp_path, seed=1)
        tracemalloc.start()
        for _ in cc.Dataset(tmp_path, batch_size=16, megabytes=0.5):
            pass
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(6) * 1.3 > peak(36)


def test_a_loaders_workers_share_the_rows_and_each_epoch_has_its_own_order(folder):
    pytest.importorskip("torch")
    script = """
        import sys, colorcore as cc
        dataset = cc.Dataset(sys.argv[1], batch_size=20, seed=1)
        assert sum(len(batch["mask"]) for batch in dataset) and "torch" not in sys.modules
        import torch
        from torch.utils.data import DataLoader
        for workers, persistent in (0, False), (3, False), (2, True):
            loader = DataLoader(dataset, None, num_workers=workers, persistent_workers=persistent)
            for _ in range(2):
                batches = list(loader)
                assert all(torch.is_tensor(array) for array in batches[0].values())
                print(*torch.cat([100 * batch["game"] + batch["move"] for batch in batches]).tolist())
    """  # noqa: E501
    done = in_child(script, folder)
    epochs = [tuple(divmod(int(n), 100) for n in line.split()) for line in done.stdout.splitlines()]
    assert len(set(epochs)) == 6, done.stderr
    assert all(sorted(epoch) == stored(folder) for epoch in epochs)


@pytest.mark.parametrize("first_release", [False, True])
def test_it_serves_what_it_had_though_its_folder_grows(tmp_path, first_release):
    if first_release:
        shutil.copytree(FIRST_RELEASE, tmp_path, dirs_exist_ok=True)
    play = partial(cc.selfplay, Counting(3), path=tmp_path, players=3, rules=RULES, temperature=0.5)
    play(2)
    before, counted, uncounted = stored(tmp_path), cc.Dataset(tmp_path), cc.Dataset(tmp_path)
    assert counted.rows == len(before)
    play(4)
    assert sorted(served(counted)) == sorted(served(uncounted)) == before
    assert uncounted.rows == len(before) < len(served(cc.Dataset(tmp_path)))


@pytest.mark.parametrize("sealed", [False, True])
def test_another_runs_shard_is_refused_in_a_folder_without_seals(tmp_path, sealed):
    folder = shutil.copytree(FIRST_RELEASE, tmp_path / "run")
    seed = 2**64 - 1 if sealed else 5
    (other,) = cc.selfplay(RandomBot(), 2, tmp_path / "other", players=3, rules=RULES, seed=seed)
    if sealed:
        shutil.copy(other, folder)
    else:
        np.savez(folder / other.name, **load(other))
    with pytest.raises(cc.RecordError, match="not of this run"):
        served(cc.Dataset(folder))
    with pytest.raises(cc.RecordError, match="not of this run"):
        cc.selfplay(Counting(3), 2, folder, players=3, rules=RULES, temperature=0.5)


@pytest.mark.parametrize(
    ("ranks", "size", "workers"), [(2, 50, 1), (3, 2, 2), (5, 1, 1), (4, 7, 3)]
)
def test_ranks_get_their_own_rows_in_equally_many_minibatches(
    folder, monkeypatch, ranks, size, workers
):
    rows, counts = [], Counter()
    for rank, worker in product(range(ranks), range(workers)):
        group = SimpleNamespace(is_available=lambda: True, is_initialized=lambda: True)
        group.get_rank, group.get_world_size = partial(int, rank), partial(int, ranks)
        info = SimpleNamespace(id=worker, num_workers=workers, seed=rank)
        monkeypatch.setitem(sys.modules, "torch.distributed", group)
        monkeypatch.setattr(dataset_module, "_worker", lambda info=info: info)
        batches = list(cc.Dataset(folder, batch_size=size))
        assert all(0 < len(batch["mask"]) <= size for batch in batches)
        counts[rank] += len(batches)
        rows += served(batches)
    assert len(set(counts.values())) == 1
    assert len(set(rows)) == len(rows)
    # Minibatches of one row cannot make up for a row more or less.
    assert len(stored(folder)) - len(rows) == (len(stored(folder)) % ranks if size == 1 else 0)
    assert len(served(cc.Dataset(folder, distributed=False))) > len(rows) / workers / 2


@pytest.mark.long
def test_two_real_ranks_and_their_spawned_workers(folder, tmp_path):
    pytest.importorskip("torch")
    script = """if True:
        import sys, torch, colorcore as cc
        folder, store, rank = sys.argv[1:]
        dataset = cc.Dataset(folder, batch_size=20)
        torch.distributed.init_process_group("gloo", f"file://{store}", world_size=2, rank=int(rank))
        for more in {}, {"num_workers": 2, "multiprocessing_context": "spawn"}:
            batches = list(torch.utils.data.DataLoader(dataset, None, **more))
            print(len(batches), *torch.cat([100 * one["game"] + one["move"] for one in batches]).tolist())
        torch.distributed.barrier()
    """  # noqa: E501
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"}

    def epochs(rank):
        command = [sys.executable, "-c", script, folder, tmp_path / "store", rank]
        return subprocess.check_output(command, env=environment, timeout=600).splitlines()

    with ThreadPoolExecutor(2) as threads:
        both = list(zip(*threads.map(epochs, "01"), strict=True))
    assert len(both) == 2
    for lines in both:
        (count, *rows), (other_count, *others) = (line.split() for line in lines)
        assert count == other_count
        assert sorted(divmod(int(row), 100) for row in rows + others) == stored(folder)


def test_offsets_are_64_bits_where_numpy_would_sum_in_32(folder, monkeypatch):
    cumsum = np.cumsum
    monkeypatch.setattr(np, "cumsum", lambda values, dtype=np.int32: cumsum(values, dtype=dtype))
    assert sorted(served(cc.Dataset(folder, symmetries=True))) == stored(folder)


@pytest.mark.parametrize("source", [SEALED, FIRST_RELEASE])
def test_a_damaged_shard_is_named(tmp_path, source):
    shard = shutil.copytree(source, tmp_path / "run") / shards.name(0)
    shard.write_bytes(shard.read_bytes()[:-200])
    with pytest.raises(cc.RecordError, match=r"shard-000000\.npz: it is damaged"):
        served(cc.Dataset(shard.parent))


def test_a_shard_under_other_rules_is_named(tmp_path):
    manifest = shutil.copytree(FIRST_RELEASE, tmp_path / "run") / "run.json"
    manifest.write_text(manifest.read_text().replace('"RRY"', '"RRG"'))
    with pytest.raises(cc.RecordError, match="does not replay"):
        served(cc.Dataset(manifest.parent))


def test_bad_arguments(folder, tmp_path):
    for folders, message in [
        ((), "at least one shard"),
        ((tmp_path / "absent",), "holds no self-play run"),
        ((folder, SEALED), r"one number of players, not \[2, 3\]"),
    ]:
        with pytest.raises(cc.SetupError, match=message):
            cc.Dataset(*folders)
    for name in ("batch_size", "megabytes"):
        with pytest.raises(cc.SetupError, match=name):
            cc.Dataset(folder, **{name: 0})
    with pytest.raises(TypeError, match="path"):
        cc.Dataset([folder])
