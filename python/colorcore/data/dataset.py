"""Self-play folders as minibatches. Replaying a game gives what a shard leaves out."""

import os
import random
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from operator import attrgetter
from typing import Any, NamedTuple, SupportsFloat, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.base.seeds import derive
from colorcore.bots import Leaves
from colorcore.data.shards import Shard, ShardFolder
from colorcore.engine.game import View
from colorcore.engine.symmetry import ORDERS, recolor_rows
from colorcore.records.document import reading

Minibatch = dict[str, NDArray[Any]]

_MAX_BATCH = 2**16
_SAMPLE_BYTES = 3600
_OUTCOME_BYTES = 4 * _native.NUM_FEATURES + 28
_COLUMNS = attrgetter("actions", "sizes", "points", "counts", "features")
_TARGETS = {"value": "f4", "rewards": "f4", "scores": "i4", "game": "i8", "move": "i8"}


class _Sample(NamedTuple):
    """One decision. It holds its view in place of the far larger observation."""

    view: View
    # `_COLUMNS` and the policy, by outcome.
    columns: tuple[NDArray[Any], ...]
    targets: tuple[Any, ...]
    size: int


@public("colorcore")
class Dataset(Versioned):
    """Serves the games that self-play folders have now, as shuffled minibatches.

    Each iteration serves every position once, in a new order. A minibatch is a dictionary of arrays
    with n rows. A row has a slot for each of its outcomes, and is padded with zeros to the w slots
    of the widest.

    - `observations` (n, 43, 24) are from the mover's seat.
    - `mask` (n, w) says which slots are outcomes.
    - `features`, `actions`, `sizes`, `points` and `counts` (n, w, ...) are as in `Outcomes`.
    - `policy` (n, w) is the stored policy, summed over each outcome's actions.
    - `rewards` and `scores` (n, players) are those at the game's end, with the mover first.
    - `value` (n,) is what the search expected for the mover, or NaN.
    - `game` and `move` (n,) are the game's number in its run, and the moves made before the row.

    In PyTorch, use `DataLoader(dataset, batch_size=None)`. Its workers share out the shards. The
    ranks of `torch.distributed` share out the rows, and all get the same number of minibatches, for
    which a few rows may be left out. Give each rank the same games and the same number of workers.

    Args:
        *folders: Folders of `selfplay`, all for the same number of players.
        batch_size: The rows of a minibatch. Each worker's last one may have fewer.
        seed: Repeats the order. Under a `DataLoader`'s workers, PyTorch's seed counts too.
        symmetries: Whether each row's colours are renamed at random. That changes `observations`,
            `actions` and `sizes`, but not `features`.
        grouped: With `False`, each legal action has a slot.
        megabytes: About how much each worker holds and shuffles. A row takes about 6 kB. A dataset
            that fits is kept, which makes later iterations much quicker.
        distributed: With `False`, every rank gets all the rows.
    """

    _OWN = (
        *("_batch_size", "_seed", "_symmetries", "_grouped", "_room", "_distributed"),
        *("_shards", "_epochs", "_rank", "_rows", "_kept", "rows"),
    )

    def __init__(
        self,
        *folders: str | os.PathLike[str],
        batch_size: SupportsIndex = 256,
        seed: SupportsIndex | None = None,
        symmetries: bool = False,
        grouped: bool = True,
        megabytes: SupportsFloat = 512,
        distributed: bool = True,
    ) -> None:
        self._batch_size = checks.integer("batch_size", batch_size, 1, _MAX_BATCH)
        self._seed = checks.seed(seed)
        self._symmetries = checks.flag("symmetries", symmetries)
        self._grouped = checks.flag("grouped", grouped)
        self._room = 10**6 * checks.real("megabytes", megabytes, zero=False)
        self._distributed = checks.flag("distributed", distributed)
        # Each with the games that it has now, since a run that is extended fills its last shard.
        self._shards: dict[Shard, int] = {}
        # A folder that is named twice is served once.
        for folder in {each.root.resolve(): each for each in map(ShardFolder, folders)}.values():
            if not folder.stored():
                raise SetupError(f"{folder.path} holds no self-play run")
            for shard in folder.shards():
                with reading(str(shard.file)):
                    self._shards[shard] = shard.games()
        if not self._shards:
            raise SetupError("a Dataset needs a folder with at least one shard")
        if len(players := sorted({shard.players for shard in self._shards})) > 1:
            raise SetupError(f"the folders must have one number of players, not {players}")
        self._epochs = 0
        self._rank = (0, 1)
        self._rows: dict[Shard, int] = {}
        # By the rank that they are for.
        self._kept: dict[tuple[int, int], list[_Sample]] = {}

    @property
    def rows(self) -> int:
        """How many positions it has."""
        return sum(map(self._rows_of, self._shards))

    def _rows_of(self, shard: Shard) -> int:
        if shard not in self._rows:
            self._rows[shard] = len(self._read(shard, [])["game"])
        return self._rows[shard]

    def _read(self, shard: Shard, keys: list[str]) -> dict[str, NDArray[Any]]:
        """Its arrays. `game` ends with the games that the shard had at first."""
        with reading(str(shard.file)):
            rows = shard.read(keys)
        return rows | {"game": rows["game"][rows["game"] - rows["game"][0] < self._shards[shard]]}

    def _current_rank(self) -> tuple[int, int]:
        """This rank, and how many there are. A loader's spawned worker has them from a pickle."""
        group = sys.modules.get("torch.distributed")
        if self._distributed and group and group.is_available() and group.is_initialized():
            return group.get_rank(), group.get_world_size()
        return self._rank if _worker() else (0, 1)

    def __iter__(self) -> Iterator[Minibatch]:
        self._epochs += 1
        seed = derive(self._seed, "epoch", self._epochs)
        shards = list(self._shards)
        rank, ranks = self._current_rank()
        if worker := _worker():
            # A worker may get a new copy of this for each epoch, but then its loader's seed is new.
            seed = derive(seed, "loader", worker.seed)
            shards = shards[worker.id :: worker.num_workers]
        generator = random.Random(derive(seed, "rank", rank))
        # The ranks take the rows in turn, so they need not agree on a seed.
        parts = []
        rows = 0
        for shard in shards:
            parts.append((shard, slice((rank - rows) % ranks, None, ranks)))
            rows += self._rows_of(shard) if ranks > 1 else 0
        generator.shuffle(parts)
        samples = self._shuffled(parts, generator)
        for size in _sizes(rows, rank, ranks, self._batch_size):
            if not (some := list(islice(samples, size))):
                return
            yield _minibatch(some, generator if self._symmetries else None)

    def _shuffled(self, parts: list[Any], generator: random.Random) -> Iterator[_Sample]:
        whole = len(parts) == len(self._shards)
        if not (waiting := self._kept.get(self._current_rank(), []) if whole else []):
            size = 0
            for sample in chain.from_iterable(self._samples(*part) for part in parts):
                waiting.append(sample)
                size += sample.size
                while size > self._room:
                    place = generator.randrange(len(waiting))
                    waiting[place], waiting[-1] = waiting[-1], waiting[place]
                    size -= waiting[-1].size
                    whole = False
                    yield waiting.pop()
            self._kept = {self._current_rank(): waiting} if whole else {}
        yield from generator.sample(waiting, len(waiting))

    def _samples(self, shard: Shard, own: slice) -> Iterator[_Sample]:
        rows = self._read(shard, ["played", "policy", "value", "rewards", "scores"])
        rows["move"] = np.arange(len(rows["game"])) - np.searchsorted(rows["game"], rows["game"])
        targets = zip(*(rows[key].tolist() for key in _TARGETS), strict=False)
        policies = np.split(rows["policy"], np.cumsum(rows["counts"]))
        stored = zip(targets, policies, shard.views(rows), strict=False)
        with reading(f"{shard.file} does not replay"):
            for target, policy, view in islice(stored, own.start, None, own.step):
                found = view.outcomes(grouped=self._grouped)
                columns = *_COLUMNS(found), np.bincount(found.groups, policy)
                size = _SAMPLE_BYTES + _OUTCOME_BYTES * len(found.actions)
                yield _Sample(view, columns, target, size)

    def _state(self) -> State:
        shards = [(vars(shard), games) for shard, games in self._shards.items()]
        own = {name[1:]: getattr(self, name) for name in self._OWN[:-3]}
        return own | {"shards": shards, "rank": self._current_rank()}

    def _restore(self, state: State, version: int) -> None:
        shards = state["shards"] if version else [(vars(one), 2**31) for one in state["shards"]]
        state = {"distributed": True, "rank": (0, 1), **state, "rows": {}, "kept": {}}
        state["shards"] = {Shard(**fields): games for fields, games in shards}
        vars(self).update({f"_{name}": value for name, value in state.items()})

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        # A `DataLoader` asks this when it looks for its own `IterableDataset`. To be one in time,
        # whenever PyTorch was imported, takes no import of it here.
        if loader := sys.modules.get("torch.utils.data"):
            loader.IterableDataset.register(Dataset)
        return type(self)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self._shards):,} shards, {self._batch_size:,} rows a minibatch>"


def _worker() -> Any:
    loader = sys.modules.get("torch.utils.data")
    return loader and loader.get_worker_info()


def _sizes(rows: int, rank: int, ranks: int, size: int) -> Iterator[int]:
    """Every rank has as many minibatches, though some may have one row more than the others."""
    while ranks == 1:
        yield size
    left = len(range(rank, rows, ranks))
    for to_come in reversed(range(min(-(-rows // (ranks * size)), rows // ranks))):
        yield (taken := min(size, left - to_come))
        left -= taken


def _minibatch(samples: Sequence[_Sample], renaming: random.Random | None) -> Minibatch:
    """With `renaming`, each row's colours are renamed in a way that it draws."""
    views, columns, targets, _ = zip(*samples, strict=True)
    observations = np.empty((len(views), *_native.OBSERVATION_SHAPE), np.float32)
    for view, row in zip(views, observations, strict=True):
        view.observation(row)
    offsets = np.cumsum([0, *(len(own[0]) for own in columns)], dtype=np.int64)
    *by_outcome, policy = map(np.concatenate, zip(*columns, strict=True))
    leaves = Leaves(observations, offsets, *by_outcome)
    if renaming:
        orders = renaming.choices(range(len(ORDERS)), k=len(views))
        recolor_rows(orders, observations, offsets, leaves.actions, leaves.sizes)
    batch = leaves.padded()
    batch["policy"] = np.zeros(batch["mask"].shape, np.float32)
    batch["policy"][batch["mask"]] = policy
    for (name, dtype), column in zip(_TARGETS.items(), zip(*targets, strict=True), strict=True):
        batch[name] = np.array(column, dtype)
    return batch
