"""The folder of a run: held by one run at a time, and kept for the settings that it began with."""

import errno
import hashlib
import json
import os
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, RecordError, SetupError
from colorcore.engine.rules import Rules, rules_pair
from colorcore.records.document import Fields, parse, reading
from colorcore.records.files import load, write_atomically

VERSION = 1
MANIFEST = "run.json"

_held: set[int] = set()

if sys.platform == "win32":

    def _lock(folder: Path) -> int:
        # The system removes the file when its holder ends, however that comes.
        return os.open(folder / ".running", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)

else:
    import fcntl

    def _lock(folder: Path) -> int:
        handle = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Some network file systems have no locks. That is no reason to refuse them.
            if error.errno == errno.EWOULDBLOCK:
                os.close(handle)
                raise
        return handle

    def _let_go() -> None:
        """A forked worker would hold the folder for as long as it lives."""
        while _held:
            os.close(_held.pop())

    os.register_at_fork(after_in_child=_let_go)


def folder_named(path: object, what: str = "path") -> Path:
    if not (name := checks.path(path)):
        raise SetupError(f"{what} must name a folder, not ''")
    if (folder := Path(name)).exists() and not folder.is_dir():
        raise SetupError(f"{folder} is not a folder")
    return folder


@contextmanager
def holding(folder: Path) -> Iterator[None]:
    """Makes the folder, and refuses it to any other run until the block or the process ends."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        handle = _lock(folder)
    except (BlockingIOError, FileExistsError):
        raise SetupError(f"{folder} is in use by another run: wait, or use another") from None
    _held.add(handle)
    try:
        yield
    finally:
        _held.discard(handle)
        os.close(handle)


def rules_setting(rules: Rules | None) -> dict[str, Any]:
    removal, tiles = rules_pair(rules)
    return {"removal": removal, **({"tiles": tiles} if tiles else {})}


def fingerprint_of(settings: Mapping[str, Any]) -> str:
    """It marks each stored game as this run's. `games` is left out, since a run may grow."""
    fixed = {key: value for key, value in settings.items() if key != "games"}
    return hashlib.sha256(json.dumps(fixed, sort_keys=True).encode()).hexdigest()[:16]


class Folder:
    """Where a run of the format `name` is kept, with games in the files like `pattern`."""

    def __init__(self, path: object, name: str, pattern: str) -> None:
        self.path = folder_named(path)
        # A bot may change the working directory.
        self.root = self.path.absolute()
        self._name, self._pattern = name, pattern

    def has_games(self) -> bool:
        return any(self.root.glob(self._pattern))

    def stored(self, *keys: str) -> dict[str, Any] | None:
        """These settings of the run here, if there is one, with its games, seed and fingerprint."""

        def read(text: bytes) -> dict[str, Any]:
            fields = parse(text)
            fields.check_format(self._name, VERSION)
            with reading('"seed"'):
                seed = checks.integer("it", fields["seed"], 0, checks.MAX_SEED)
            found = {key: _setting(fields, key) for key in keys}
            found |= {"games": fields.integer("games"), "seed": seed}
            return {**found, "fingerprint": fields.get("fingerprint")}

        try:
            return load(self.root / MANIFEST, read)
        except FileNotFoundError:
            if self.has_games():
                raise RecordError(f"{self.path} has games, but no {MANIFEST}") from None
            return None

    def check(self, settings: Mapping[str, Any]) -> None:
        """Refuses to mix two runs."""
        stored = self.stored(*settings) or {}
        for key, value in settings.items():
            if key != "games" and stored.get(key) != value:
                raise self.refusal(key, stored.get(key), value)

    def refusal(self, key: str, stored: object, given: object) -> SetupError:
        return SetupError(
            f"{self.path} holds a run with {key}={stored}, not {given}: "
            "resume it with its own settings, or use another folder"
        )

    @contextmanager
    def running(self, settings: Mapping[str, Any]) -> Iterator[str]:
        """Begins, resumes or extends the run, and gives its fingerprint. It needs `holding`."""
        if stored := self.stored():
            self.check(settings)
        fingerprint = (stored or {}).get("fingerprint") or fingerprint_of(settings)
        # What a killed run was in the middle of writing.
        for name in (self._pattern, MANIFEST):
            for draft in self.root.glob(f".{name}.*.tmp"):
                draft.unlink(missing_ok=True)
        if not stored:
            head = {"format": self._name, "version": VERSION}
            self._write({**head, **settings, "fingerprint": fingerprint})
        elif settings["games"] > stored["games"]:
            self._write({**self.manifest(), **settings})
        try:
            yield str(fingerprint)
        except BaseException:
            # A run that stored no game leaves the folder free, unless that is another's by now.
            with suppress(ColorcoreError, OSError):
                if not stored and not self.has_games():
                    self.check(settings)
                    (self.root / MANIFEST).unlink()
            raise

    def manifest(self) -> dict[str, Any]:
        """All that the file says, a user's own notes too."""
        return load(self.root / MANIFEST, lambda text: parse(text).plain())

    def _write(self, manifest: Mapping[str, Any]) -> None:
        write_atomically(self.root / MANIFEST, f"{json.dumps(manifest, indent=2)}\n".encode())


def _setting(fields: Fields, key: str) -> Any:
    return fields.section(key, ("removal", "tiles")) if key == "rules" else fields[key]
