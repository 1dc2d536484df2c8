"""The folder of a self-play run: its settings, and its games in NumPy archives."""

import json
import os
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, RecordError, SetupError
from colorcore.records.document import parse, reading
from colorcore.records.files import load, replacing, write_atomically

FORMAT = "colorcore-selfplay"
VERSION = 1
GAMES_PER_SHARD = 32

# One game's arrays, by name. Its "offsets" are still the numbers of legal actions.
Rows = dict[str, NDArray[Any]]


def _read_settings(text: bytes) -> dict[str, Any]:
    fields = parse(text)
    fields.check_format(FORMAT, VERSION)
    seed, temperature = fields.integer("seed"), fields["temperature"]
    with reading('"temperature"'):
        temperature = checks.real("it", temperature)
    with reading('"seed"'):
        checks.integer("it", seed, 0, checks.MAX_SEED)
    return {
        "format": FORMAT,
        "version": VERSION,
        "bot": fields["bot"],
        **{key: fields.integer(key) for key in ("games", "games_per_shard", "players")},
        "rules": fields.section("rules", ("removal", "tiles")),
        "seed": seed,
        "temperature": temperature,
    }


class Folder:
    """Where a run is kept. A shard is either whole or absent, so those present are its progress."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not (name := checks.path(path)):
            raise SetupError("path must name a folder, not ''")
        self.path = Path(name)
        # A bot may change the working directory.
        self._root = self.path.absolute()
        self._manifest = self._root / "run.json"

    def shard(self, number: int) -> Path:
        return self.path / f"shard-{number:06}.npz"

    def has(self, number: int, games: range, first_deal: int) -> bool:
        """Whether the shard has all these games. Another run's is refused, not overwritten."""
        file = self._root / self.shard(number).name
        # An archive ends with its index, so a copy that was cut short does not count.
        if not zipfile.is_zipfile(file):
            return False
        try:
            with file.open("rb") as stream, np.load(stream) as arrays:
                deal, last = int(arrays["deal"][0]), int(arrays["game"][-1])
        except (LookupError, TypeError, ValueError, zipfile.BadZipFile, zlib.error):
            deal = last = -1
        if deal != first_deal or last not in games:
            raise RecordError(
                f"{self.shard(number)} is damaged, or is not of this run: "
                "move it away, and its games are played again"
            )
        return last == games[-1]

    def has_shards(self) -> bool:
        return any(self._root.glob("shard-*.npz"))

    def settings(self) -> dict[str, Any] | None:
        """What the run here began with, if there is one."""
        if self._root.exists() and not self._root.is_dir():
            raise SetupError(f"{self.path} is not a folder")
        try:
            return load(self._manifest, _read_settings)
        except FileNotFoundError:
            if self.has_shards():
                raise RecordError(f"{self.path} has shards, but no {self._manifest.name}") from None
            return None

    def check(self, settings: dict[str, Any]) -> None:
        """Refuses to mix two runs."""
        stored = self.settings() or {}
        for key, value in settings.items():
            if stored.get(key) != value:
                raise SetupError(
                    f"{self.path} holds a run with {key}={stored.get(key)}, not {value}: "
                    "resume it with its own settings, or use another folder"
                )

    def begin(self, settings: dict[str, Any]) -> None:
        self._root.mkdir(parents=True, exist_ok=True)
        document = {"format": FORMAT, "version": VERSION, **settings}
        write_atomically(self._manifest, f"{json.dumps(document, indent=2)}\n".encode())

    def abandon(self, settings: dict[str, Any]) -> None:
        """A run that stored no game does not hold the folder, unless that is another's by now."""
        if not self.has_shards():
            with suppress(ColorcoreError, OSError):
                self.check(settings)
                self._manifest.unlink()

    def remove_drafts(self) -> None:
        """Removes what a killed run was in the middle of writing."""
        for pattern in (".shard-*.npz.*.tmp", ".run.json.*.tmp"):
            for draft in self._root.glob(pattern):
                draft.unlink(missing_ok=True)

    def write(self, number: int, games: Sequence[Rows]) -> None:
        arrays = {name: np.concatenate([game[name] for game in games]) for name in games[0]}
        arrays["offsets"] = np.cumsum([0, *arrays["offsets"]], dtype=np.int32)
        arrays["version"] = np.array(VERSION, np.int32)
        # `np.savez_compressed`, but at the fastest level: one process writes for every worker.
        with (
            replacing(self._root / self.shard(number).name) as stream,
            zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        ):
            for name, array in arrays.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, array, allow_pickle=False)
