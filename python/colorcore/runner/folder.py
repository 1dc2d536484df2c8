"""The folder of a run: held by one run at a time, and kept for its settings and its bots."""

import errno
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ClassVar

from colorcore.base import checks
from colorcore.base.cleanup import close_private, keep_from_forks
from colorcore.base.errors import ColorcoreError, RecordError, SetupError
from colorcore.engine.rules import rules_pair
from colorcore.records.document import parse, reading
from colorcore.records.files import load, write_atomically
from colorcore.records.formats import read_rules, write_rules
from colorcore.runner.changes import StoredGame, Version, changed_bot
from colorcore.runner.entrant import Entrant
from colorcore.runner.run import Options
from colorcore.runner.series import Series

Settings = dict[str, Any]

VERSION = 1
MANIFEST = "run.json"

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
        handle = keep_from_forks(_lock(folder))
    except (BlockingIOError, FileExistsError):
        raise SetupError(f"{folder} is in use by another run: wait, or use another") from None
    try:
        yield
    finally:
        close_private(handle)


def fingerprint_of(settings: Settings) -> str:
    """It marks each stored game as this run's. `games` is left out, since a run may grow."""
    fixed = {key: value for key, value in settings.items() if key != "games"}
    return hashlib.sha256(json.dumps(fixed, sort_keys=True).encode()).hexdigest()[:16]


class Folder:
    """Where a run of the format `FORMAT` is kept, with games in the files like `PATTERN`."""

    FORMAT: ClassVar[str]
    PATTERN: ClassVar[str]

    def __init__(self, path: object) -> None:
        self.path = folder_named(path)
        # A bot may change the working directory.
        self.root = self.path.absolute()
        self._fixed: Settings = {}

    def games(self) -> Iterator[StoredGame]:
        """The stored games, or at least the first and the last few."""
        raise NotImplementedError

    def stored(self, *keys: str) -> Settings:
        """These settings of the run here, with its games, seed and fingerprint; or nothing."""

        def read(text: bytes) -> Settings:
            fields = parse(text)
            fields.check_format(self.FORMAT, VERSION)
            with reading('"seed"'):
                seed = checks.integer("it", fields["seed"], 0, checks.MAX_SEED)
            found = {key: fields[key] for key in keys}
            if "rules" in keys:
                found["rules"] = read_rules(fields)
            found |= {"games": fields.integer("games"), "seed": seed}
            return {**found, "fingerprint": fields.get("fingerprint")}

        try:
            return load(self.root / MANIFEST, read)
        except FileNotFoundError:
            if any(self.root.glob(self.PATTERN)):
                raise RecordError(f"{self.path} has games, but no {MANIFEST}") from None
            return {}

    def manifest(self) -> Settings:
        """All that the file says, a user's own notes too."""
        return load(self.root / MANIFEST, lambda text: parse(text).plain())

    def check(self) -> None:
        """Refuses to mix the run with another."""
        stored = self.stored(*self._fixed)
        for key, value in sorted(self._fixed.items()):
            if stored.get(key) != value:
                raise self.refusal(key, stored.get(key), value)

    def refusal(self, key: str, stored: object, given: object) -> SetupError:
        return SetupError(
            f"{self.path} holds a run with {key}={stored}, not {given}: "
            "resume it with its own settings, or use another folder"
        )

    @contextmanager
    def running(self, given: Settings, series: Series[Any], how: Options) -> Iterator[None]:
        """Begins, resumes or extends the run with these settings. It needs `holding`.

        If their seed is `None`, the series takes the stored one.
        """
        key = "bot" if "bot" in given else "bots"
        stored = self.stored(key)
        series.seed = stored["seed"] if stored and given["seed"] is None else series.seed
        given = given | {"rules": write_rules(rules_pair(series.rules)), "seed": series.seed}
        self._fixed = {key: given[key] for key in given.keys() - {"bot", "bots", "names", "games"}}
        if stored:
            names = stored[key] if isinstance(stored[key], list) else [stored[key]]
            same = all(map(Entrant.is_called, series.entrants, map(str, names)))
            if len(names) != len(series.entrants) or not (same or how.allow_changed_bots):
                raise self.refusal(key, stored[key], given[key])
            self.check()
            self._fingerprint = str(stored["fingerprint"])
            self._resume(stored, max(given["games"], stored["games"]), series, how)
        else:
            versions = [None if each.is_built_in else Version(each) for each in series.entrants]
            manifest = {"format": self.FORMAT, "version": VERSION, **given}
            digests = [version and version.digest for version in versions]
            self._fingerprint = fingerprint_of({**given, "digests": digests})
            manifest["fingerprint"] = self._fingerprint
            self._write(manifest | {"bot_versions": [each and each.stored() for each in versions]})
        # What a killed run was in the middle of writing.
        for name in (self.PATTERN, MANIFEST):
            for draft in self.root.glob(f".{name}.*.tmp"):
                draft.unlink(missing_ok=True)
        try:
            yield
        except BaseException:
            # A run that stored no game leaves the folder free, unless that is another's by now.
            with suppress(ColorcoreError, OSError):
                if not stored and not any(self.root.glob(self.PATTERN)):
                    self.check()
                    (self.root / MANIFEST).unlink()
            raise

    def _resume(self, stored: Settings, games: int, series: Series[Any], how: Options) -> None:
        manifest = self.manifest()
        listed = manifest.get("bot_versions")
        known = dict(enumerate(listed)) if isinstance(listed, list) else {}
        differs = {}
        for bot, entrant in enumerate(series.entrants):
            if entrant.is_built_in or how.allow_changed_bots:
                continue
            version = Version(entrant)
            old = known[bot] if isinstance(known.get(bot), dict) else {}
            differs[bot] = bool(old) and not version.matches(old)
            known[bot] = version.stored() if differs[bot] or not old else old
        if changed := changed_bot(series, self.games(), differs, how):
            raise SetupError(
                f"the games in {self.path} were not played by {changed} as it is now: its code or "
                "its weights have changed. Use another folder, or go on all the same with "
                "allow_changed_bots=True (--allow-changed-bots)"
            )
        if games > stored["games"] or any(differs.values()):
            versions = [known.get(bot) for bot in range(len(series.entrants))]
            self._write(manifest | self._fixed | {"games": games, "bot_versions": versions})

    def _write(self, manifest: Settings) -> None:
        write_atomically(self.root / MANIFEST, f"{json.dumps(manifest, indent=2)}\n".encode())
