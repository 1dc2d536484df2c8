"""The folder of a self-play run: its settings, and its games in NumPy archives."""

import json
import os
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore import checks
from colorcore.errors import RecordError, SetupError
from colorcore.records.files import replacing, write_atomically

FORMAT = "colorcore-selfplay"
VERSION = 1
GAMES_PER_SHARD = 32

# One game's arrays, by name. Its "offsets" are still the numbers of legal actions.
Rows = dict[str, NDArray[Any]]


class Folder:
    """Where a run is kept. A shard is either whole or absent, so those present are its progress."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, (str, os.PathLike)):
            raise checks.wrong_type("path", "a path", path)
        if not os.fspath(path) or "\0" in str(path):
            raise SetupError(f"path must name a folder, not {checks.shown(os.fspath(path))}")
        self.path = Path(path)
        # A bot may change the working directory.
        self._root = self.path.absolute()
        self._manifest = self._root / "run.json"

    def shard(self, number: int) -> Path:
        return self.path / f"shard-{number:06}.npz"

    def has(self, number: int) -> bool:
        """An archive ends with its index, so a copy that was cut short does not count."""
        return zipfile.is_zipfile(self._root / self.shard(number).name)

    def has_shards(self) -> bool:
        return any(self._root.glob("shard-*.npz"))

    def settings(self) -> dict[str, Any] | None:
        """What the run here began with, if there is one."""
        name = self.path / self._manifest.name
        if self._root.exists() and not self._root.is_dir():
            raise SetupError(f"{self.path} is not a folder")
        try:
            stored = json.loads(self._manifest.read_bytes())
        except FileNotFoundError:
            if self.has_shards():
                raise RecordError(f"{self.path} has shards, but no {name.name}") from None
            return None
        except (ValueError, RecursionError) as error:
            raise RecordError(f"{name} is not JSON: {error}") from None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise RecordError(f"{name} does not have the format {FORMAT!r}")
        version, seed = stored.get("version"), stored.get("seed")
        if type(version) is not int or version != VERSION:
            raise RecordError(
                f"{name} has version {checks.shown(version)}; this release reads version {VERSION}"
            )
        if type(seed) is not int or not 0 <= seed <= checks.MAX_SEED:
            raise RecordError(f"{name} has no valid seed")
        return stored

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

    def abandon(self) -> None:
        """A run that stored no game does not hold the folder to its settings."""
        if not self.has_shards():
            self._manifest.unlink(missing_ok=True)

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
