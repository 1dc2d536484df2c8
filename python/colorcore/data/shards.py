"""Self-play games in NumPy archives, each sealed against damage and against other runs' shards."""

import hashlib
import io
import os
import re
import zipfile
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore.base import checks
from colorcore.base.cached import cached_property
from colorcore.base.errors import ColorcoreError, RecordError, explain
from colorcore.base.seeds import derive
from colorcore.engine.game import Game, View
from colorcore.engine.rules import Rules, checked_players
from colorcore.records.document import reading
from colorcore.records.files import write_atomically
from colorcore.runner.changes import Answers, StoredGame
from colorcore.runner.folder import VERSION, Folder, fingerprint_of

GAMES_PER_SHARD = 32

# Whole games' arrays, by name. In place of "offsets" they have "counts" of legal actions.
Rows = dict[str, NDArray[Any]]

# The archive's comment, which ends the file: the mark, its number of games, and a digest.
_MARK = b"colorcore "
_SEAL = re.compile(re.escape(_MARK) + rb"(\d{6}) ([0-9a-f]{32})\Z")
_DIGITS = 32
_TAIL = 100
# About four games, which is enough to tell one removal reading from the other.
_REPLAYED_ROWS = 256


def name(number: int) -> str:
    return f"shard-{number:06}.npz"


def deal_of(seed: int, game: int) -> int:
    return derive(seed, "self-play deal", game)


@dataclass(frozen=True)
class Shard:
    """A file, with what its run says of it."""

    file: Path
    number: int
    fingerprint: str | None
    players: int
    rules: Rules
    # Given if the run is the first release's, whose shards have no seals. Their deals must fit it.
    seed: int | None = None

    def _digest(self, data: bytes) -> bytes:
        digest = hashlib.sha256(f"{self.fingerprint} {self.number} ".encode())
        digest.update(memoryview(data)[:-_DIGITS])
        return digest.hexdigest()[:_DIGITS].encode()

    def write(self, parts: Sequence[Rows]) -> None:
        arrays = {key: np.concatenate([part[key] for part in parts]) for key in parts[-1]}
        arrays["offsets"] = np.cumsum(np.append(0, arrays.pop("counts")), dtype=np.int32)
        arrays["version"] = np.array(VERSION, np.int32)
        stream = io.BytesIO()
        # `np.savez_compressed`, but at the fastest level: one process writes for every worker.
        with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for key, array in arrays.items():
                with archive.open(f"{key}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
            archive.comment = b"%b%06d %032d" % (_MARK, len(np.unique(arrays["game"])), 0)
        data = stream.getvalue()
        write_atomically(self.file, data[:-_DIGITS] + self._digest(data))

    def tail(self) -> bytes:
        with self.file.open("rb") as stream:
            stream.seek(max(stream.seek(0, os.SEEK_END) - _TAIL, 0))
            return stream.read()

    def is_cut_short(self) -> bool:
        """An archive ends with its index, and then its seal."""
        return _MARK not in self.tail() and not zipfile.is_zipfile(self.file)

    def games(self) -> int:
        """How many it has. A seal says so, unchecked, without the rest being read."""
        seal = _SEAL.search(self.tail())
        return int(seal[1]) if seal else len(np.unique(self.read([])["game"]))

    def checked(self) -> bytes:
        """Its contents, unless they have or need a seal that does not fit."""
        data = self.file.read_bytes()
        sealed = _MARK in data[-_TAIL:] or self.seed is None
        if self.fingerprint and sealed and data[-_DIGITS:] != self._digest(data):
            raise RecordError("it is damaged, or is not of this run")
        return data

    def read(self, keys: Sequence[str] | None = None) -> Rows:
        """Its rows, or only these arrays. The first release's get a policy, and NaN as values."""
        data = self.checked()
        try:
            with np.load(io.BytesIO(data)) as archive:
                wanted = {"game", "deal", *(archive.files if keys is None else keys)}
                rows = {key: archive[key] for key in wanted & {*archive.files}}
                rows["counts"] = np.diff(offsets := archive["offsets"])
                if "policy" not in archive:
                    visits = archive["visits"].astype(np.float64)
                    totals = np.repeat(np.add.reduceat(visits, offsets[:-1]), rows["counts"])
                    rows["policy"] = (visits / totals).astype(np.float32)
                    rows["value"] = np.full(len(offsets) - 1, np.nan, np.float32)
                deals = dict(zip(rows["game"].tolist(), rows["deal"].tolist(), strict=True))
        except MemoryError:
            raise
        except Exception as error:
            # A damaged archive can raise almost anything.
            raise RecordError(f"it is damaged ({explain(error)})") from error
        numbers = range(first := self.number * GAMES_PER_SHARD, first + len(deals))
        if self.seed is not None and deals != {n: deal_of(self.seed, n) for n in numbers}:
            raise RecordError("it is damaged, or is not of this run")
        return rows

    def views(self, rows: Rows) -> Iterator[View]:
        """Each row's position, from replaying its game."""
        game = last = None
        columns = (rows[key].tolist() for key in ("deal", "played", "counts"))
        for deal, played, count in zip(*columns, strict=True):
            if game is None or deal != last:
                game = Game(self.players, seed=(last := deal), rules=self.rules)
            if len(game.actions) != count:
                raise RecordError("a position has other legal actions")
            yield game.view(game.current_player)
            game.play(played)


class ShardFolder(Folder):
    FORMAT = "colorcore-selfplay"
    PATTERN = "shard-*.npz"

    @cached_property
    def _run(self) -> tuple[str, int, Rules, int | None]:
        run = self.stored("bot", "games_per_shard", "players", "rules", "temperature")
        with reading(str(self.path)):
            rules = Rules(**run["rules"])
            players = checked_players(run["players"], rules)
            run["temperature"] = checks.real("temperature", run["temperature"])
        if fingerprint := run.pop("fingerprint"):
            return fingerprint, players, rules, None
        return fingerprint_of(run), players, rules, run["seed"]

    def shard(self, number: int) -> Shard:
        return Shard(self.root / name(number), number, *self._run)

    def shards(self) -> list[Shard]:
        found = (re.fullmatch(r"shard-([0-9]{6})\.npz", file.name) for file in self.root.iterdir())
        return [*map(self.shard, sorted(int(match[1]) for match in found if match))]

    def count(self, shard: Shard) -> int:
        """The games in a shard. Another run's is refused, not overwritten."""
        try:
            if shard.is_cut_short():
                return 0
            shard.checked()
            if shard.seed is not None:
                deque(islice(shard.views(shard.read()), _REPLAYED_ROWS))
            return shard.games()
        except (ColorcoreError, LookupError) as error:
            raise RecordError(
                f"{self.path / shard.file.name} is damaged, or is not of this run: "
                "move it away, and its games are played again"
            ) from error

    def games(self) -> Iterator[StoredGame]:
        whole = [shard for shard in self.shards() if not shard.is_cut_short()]
        for shard in whole[:1] + whole[1:][-1:]:
            first = shard.number * GAMES_PER_SHARD
            for number in range(first, first + self.count(shard)):
                yield number, partial(_answers, shard, number)


def _answers(shard: Shard, number: int) -> Answers:
    rows = shard.read(["played", "policy", "value"])
    policies = np.split(rows["policy"], np.cumsum(rows["counts"]))
    own = np.flatnonzero(rows["game"] == number)
    return [[rows["played"][row], *policies[row], rows["value"][row]] for row in own]
