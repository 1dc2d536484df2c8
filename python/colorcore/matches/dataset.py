"""Self-play folders as minibatches."""

import os
import random
import sys
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any, SupportsIndex

from colorcore.base import checks
from colorcore.base.cached import cached_property
from colorcore.base.errors import SetupError
from colorcore.base.public import public
from colorcore.base.seeds import derive
from colorcore.engine.symmetry import ORDERS
from colorcore.matches.samples import Minibatch, Sample, Shard, minibatch

_MAX_BATCH = 2**16


@public("colorcore")
class Dataset:
    """The shards that self-play folders have now, of any release, as shuffled, padded minibatches.

    Each iteration serves every row once, in a new order, as dictionaries of NumPy arrays: those of
    `Leaves.padded`, and the targets `policy`, `rewards`, `scores` and `value`. PyTorch's
    `DataLoader(dataset, batch_size=None)` makes tensors of them, and its workers share the shards.

    It shuffles among as many rows as fit in `megabytes`. If that is all of them, it keeps them for
    the next iteration. With `symmetries`, each row has its colours renamed at random each time.
    `grouped` is as in `view.outcomes`.
    """

    def __init__(
        self,
        *folders: str | os.PathLike[str],
        batch_size: int = 256,
        seed: SupportsIndex | None = None,
        symmetries: bool = False,
        grouped: bool = True,
        megabytes: float = 512,
    ) -> None:
        self._batch_size = checks.integer("batch_size", batch_size, 1, _MAX_BATCH)
        self._seed = checks.seed(seed)
        self._symmetries = checks.flag("symmetries", symmetries)
        self._grouped = checks.flag("grouped", grouped)
        self._room = 10**6 * checks.real("megabytes", megabytes, zero=False)
        found = chain.from_iterable(map(Shard.all_in, folders))
        # A folder that is named twice is served once.
        self._shards = list({shard.file.resolve(): shard for shard in found}.values())
        if not self._shards:
            raise SetupError("a Dataset needs a folder with at least one shard")
        if len(players := sorted({shard.players for shard in self._shards})) > 1:
            raise SetupError(f"the folders must have one number of players, not {players}")
        self._epochs = 0
        self._kept: list[Sample] = []

    @cached_property
    def rows(self) -> int:
        """How many positions it has."""
        return sum(len(shard.read(())["counts"]) for shard in self._shards)

    def __iter__(self) -> Iterator[Minibatch]:
        self._epochs += 1
        seed, worker, workers = derive(self._seed, "epoch", self._epochs), 0, 1
        if (loader := _loader()) and (info := loader.get_worker_info()):
            # A worker may get a new copy of this for each epoch, but then its loader's seed is new.
            worker, workers = info.id, info.num_workers
            seed = derive(seed, "loader", info.seed - worker)
        order = random.Random(seed).sample(self._shards, len(self._shards))
        return self._serve(order[worker::workers], random.Random(derive(seed, "worker", worker)))

    def _serve(self, shards: list[Shard], dice: random.Random) -> Iterator[Minibatch]:
        samples = self._shuffled(shards, dice)
        while some := list(islice(samples, self._batch_size)):
            orders = dice.choices(range(len(ORDERS)), k=len(some)) if self._symmetries else None
            yield minibatch(some, orders)

    def _shuffled(self, shards: list[Shard], dice: random.Random) -> Iterator[Sample]:
        whole = len(shards) == len(self._shards)
        waiting, size = self._kept, 0
        if not (whole and waiting):
            waiting = []
            for sample in chain.from_iterable(shard.samples(self._grouped) for shard in shards):
                waiting.append(sample)
                size += sample.size
                while size > self._room:
                    place = dice.randrange(len(waiting))
                    waiting[place], waiting[-1] = waiting[-1], waiting[place]
                    size, whole = size - waiting[-1].size, False
                    yield waiting.pop()
            if whole:
                self._kept = waiting
        yield from dice.sample(waiting, len(waiting))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_kept": []}

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        # A `DataLoader` asks this when it looks for its own `IterableDataset`. To be one in time,
        # whenever PyTorch was imported, takes no import of it here.
        if loader := _loader():
            loader.IterableDataset.register(Dataset)
        return type(self)

    def __repr__(self) -> str:
        return f"<Dataset of {len(self._shards):,} shards, {self._batch_size:,} rows a minibatch>"


def _loader() -> Any:
    return sys.modules.get("torch.utils.data")
