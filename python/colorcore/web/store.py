"""The games of a server, in SQLite. A call that returns has reached the disk."""

import json
import os
import secrets
import sqlite3
import stat
import sys
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import NamedTuple

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, RecordError
from colorcore.base.extras import require
from colorcore.table import saves
from colorcore.table.session import HOME, Screen, Table, UndoRequest

MEMORY = ":memory:"
MAX_GAMES = 10_000
# How long to wait for another server that is writing.
BUSY_SECONDS = 5.0

_APPLICATION = int.from_bytes(b"Cmps")
# Entry n takes a database from version n to n + 1. A released entry never changes.
_MIGRATIONS = (
    (
        "CREATE TABLE host (key TEXT NOT NULL)",
        # `save` is what the Save button gives, and `state` the rest of the table, in JSON.
        "CREATE TABLE games (key TEXT PRIMARY KEY, revision INTEGER NOT NULL,"
        " changed REAL NOT NULL, save TEXT NOT NULL, state TEXT NOT NULL)",
        "CREATE INDEX games_by_time ON games (changed, key)",
        "CREATE TABLE guests (key TEXT PRIMARY KEY, seat INTEGER NOT NULL,"
        " game TEXT NOT NULL REFERENCES games ON DELETE CASCADE)",
        "CREATE INDEX guests_by_game ON guests (game)",
    ),
)
# Without `fullfsync`, a Mac leaves what is written in its drive's cache.
_SETTINGS = ("synchronous = FULL", "fullfsync = ON", "foreign_keys = ON")
_FILE_SUFFIXES = ("", "-wal", "-shm", "-journal")


class StoreError(ColorcoreError):
    """The database refused or failed. Once it is open, no message says where it lies."""


class Version(NamedTuple):
    """Tells one write of a game from another. A request to undo changes only the time."""

    revision: int
    changed: float


@dataclass(frozen=True)
class Stored:
    """A table, and the key of each screen. That of `HOME` names the game."""

    table: Table
    keys: dict[Screen, str]
    version: Version


class Change(NamedTuple):
    """`table` is to take the place of `old`, if that is still what the store has."""

    old: Stored
    table: Table


def new_key() -> str:
    return secrets.token_urlsafe(16)


def _unusable(cause: object) -> StoreError:
    return StoreError(
        f"games cannot be stored: {cause}. Name another file with --store, store= or "
        f"$COLORCORE_STORE, or {MEMORY} to keep no games"
    )


def default_path() -> str:
    """The database in the user's data folder, unless the environment names another."""
    if named := os.environ.get("COLORCORE_STORE"):
        return checks.path(named)
    try:
        folder = require("platformdirs", "web").user_data_path("colorcore", appauthor=False)
    except RuntimeError as error:
        raise _unusable("there is no home folder") from error
    path = folder / "tables.sqlite"
    # Only newer versions of platformdirs heed XDG_DATA_HOME on a Mac. An upgrade must hide no game.
    earlier = Path(checks.path("~/Library/Application Support/colorcore/tables.sqlite"))
    return str(
        earlier if sys.platform == "darwin" and not path.exists() and earlier.exists() else path
    )


def _create(name: str) -> str:
    """Makes the file if there is none, and gives the name under which SQLite will know it."""
    if Path(name).parts[:1] == ("~",):
        raise _unusable("there is no home folder")
    # SQLite follows links, and would take "" for a temporary database and "file:" for a URI.
    path = Path(os.path.realpath(name))
    try:
        # A file in the folder's place gets a clearer error from `touch`.
        with suppress(FileExistsError):
            path.parent.mkdir(mode=0o700, parents=True)
        with suppress(FileExistsError):
            path.touch(0o600, exist_ok=False)
    except OSError as error:
        raise _unusable(f"{error.filename}: {error.strerror}") from error
    if not path.is_file():
        raise _unusable(f"{path} is not a file")
    return str(path)


def _make_private(path: str) -> None:
    """The files hold every hand and every key. Those that SQLite adds take the first one's mode."""
    for file in (Path(path + suffix) for suffix in _FILE_SUFFIXES):
        try:
            if (mode := file.stat().st_mode) & (stat.S_IRWXG | stat.S_IRWXO):
                file.chmod(mode & stat.S_IRWXU)
        except FileNotFoundError:
            continue
        except OSError as error:
            raise _unusable(f"other users may read {file} ({error.strerror})") from error


@contextmanager
def _failing(what: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # The error for text that cannot be decoded would quote it, with every hand.
        is_sqlites = getattr(error, "sqlite_errorcode", None) is not None
        raise StoreError(f"{what}: {error if is_sqlites else 'the database is damaged'}") from error


def _columns(stored: Stored) -> tuple[int, float, str, str]:
    table = stored.table
    request = table.undo_request and asdict(table.undo_request)
    state = json.dumps({"seed": table.seed, "hints": table.hints, "undo_request": request})
    return *stored.version, saves.write(table.game, table.seats).decode(), state


def _table(revision: int, save: str, state: str) -> Table:
    game, seats = saves.read(save)
    if seats is None:
        raise RecordError("the seats are missing")
    given = json.loads(state)
    if request := given["undo_request"]:
        keep = checks.integer("keep", request["keep"], 0, len(game.history))
        request = UndoRequest(request["asker"], keep, tuple(request["awaited"]))
    return Table(
        game,
        seats,
        checks.seed(given["seed"]),
        checks.flag("hints", given["hints"]),
        checks.index("revision", revision),
        undo_request=request,
    )


def _version_now(table: Table) -> Version:
    return Version(table.revision, time.time())


class Store:
    """One thread at a time may use it. Several servers may have the same file open."""

    def __init__(self, path: str) -> None:
        if path != MEMORY:
            path = _create(path)
        try:
            self._db = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
            try:
                self.host_key = self._prepare(path)
            except BaseException:
                self._db.close()
                raise
        except sqlite3.Error as error:
            raise _unusable(f"{path}: {error}") from error

    def _prepare(self, path: str) -> str:
        """Brings the schema up to date, and gives the host's key."""
        for setting in _SETTINGS:
            self._db.execute(f"PRAGMA {setting}")
        # A file that is not ours keeps its mode.
        self._schema_version(path)
        if path != MEMORY:
            _make_private(path)
        with self._writing() as db:
            version = self._schema_version(path)
            for number, statements in enumerate(_MIGRATIONS[version:], version + 1):
                for statement in statements:
                    db.execute(statement)
                db.execute(f"PRAGMA application_id = {_APPLICATION}")
                db.execute(f"PRAGMA user_version = {number}")
            db.execute(
                "INSERT INTO host SELECT ? WHERE NOT EXISTS (SELECT * FROM host)", [new_key()]
            )
            key = str(db.execute("SELECT key FROM host").fetchone()[0])
        self._switch_to_wal()
        return key

    def _schema_version(self, path: str) -> int:
        application, version, contents = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master)"
            " FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if application != _APPLICATION and (application or version or contents):
            raise _unusable(f"{path} is the database of another program")
        if version > len(_MIGRATIONS):
            raise StoreError(
                f"{path} has version {version}, newer than version {len(_MIGRATIONS)}, "
                "the latest that this colorcore reads; upgrade colorcore"
            )
        return int(version)

    def _switch_to_wal(self) -> None:
        """Unlike other statements, this one does not wait for a server that is starting too."""
        deadline = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._db.execute("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if (
                    not error.sqlite_errorname.startswith("SQLITE_BUSY")
                    or time.monotonic() > deadline
                ):
                    raise
            time.sleep(0.01)

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield self._db

    def add(self, table: Table) -> Stored:
        keys = {screen: new_key() for screen in (HOME, *table.guests)}
        stored = Stored(table, keys, _version_now(table))
        with _failing("the game could not be stored"), self._writing() as db:
            if db.execute("SELECT count(*) FROM games").fetchone()[0] >= MAX_GAMES:
                raise StoreError(f"the server keeps {MAX_GAMES:,} games; the host must delete some")
            db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?)", (keys[HOME], *_columns(stored)))
            guests = [(keys[seat], seat, keys[HOME]) for seat in table.guests]
            db.executemany("INSERT INTO guests VALUES (?, ?, ?)", guests)
        return stored

    def update(self, changes: Sequence[Change]) -> list[Stored | None]:
        """What each has stored, or `None` if another server has changed or deleted the game."""
        with _failing("nothing changed, since it could not be stored"), self._writing():
            return [self._update(*change) for change in changes]

    def _update(self, old: Stored, table: Table) -> Stored | None:
        new = replace(old, table=table, version=_version_now(table))
        cursor = self._db.execute(
            "UPDATE games SET revision = ?, changed = ?, save = ?, state = ?"
            " WHERE key = ? AND revision = ? AND changed = ?",
            (*_columns(new), old.keys[HOME], *old.version),
        )
        return new if cursor.rowcount else None

    def find(self, key: str) -> Stored | None:
        """The game that a key of any of its screens leads to."""
        with _failing("that game cannot be read"):
            guest = self._db.execute("SELECT game FROM guests WHERE key = ?", [key]).fetchone()
            [home] = guest or [key]
            row = self._db.execute(
                "SELECT revision, changed, save, state FROM games WHERE key = ?", [home]
            ).fetchone()
            guests = dict(self._db.execute("SELECT seat, key FROM guests WHERE game = ?", [home]))
        if row is None:
            return None
        revision, changed, save, state = row
        try:
            table = _table(revision, save, state)
            keys = {HOME: home} | {seat: guests[seat] for seat in table.guests}
        except (ValueError, TypeError, LookupError) as error:
            raise StoreError("that game cannot be read: it is damaged in the database") from error
        return Stored(table, keys, Version(revision, changed))

    def outdated(self, games: Collection[Stored]) -> list[str]:
        """The keys of those that another server has changed or deleted, or that may be damaged."""
        if not games:
            return []
        # One statement for all, since each has to win the GIL back from the event loop.
        rows = ", ".join(["(?, ?, ?)"] * len(games))
        query = (
            f"WITH known (key, revision, changed) AS (VALUES {rows})"
            " SELECT known.key FROM known LEFT JOIN games USING (key, revision, changed)"
            " WHERE games.key IS NULL"
        )
        values = [value for game in games for value in (game.keys[HOME], *game.version)]
        try:
            return [key for (key,) in self._db.execute(query, values)]
        except sqlite3.Error:
            return [game.keys[HOME] for game in games]

    def latest(self, skip: int, count: int) -> list[tuple[str, float, Table | None]]:
        """The keys of games, when each last changed, and its table unless that is damaged."""
        with _failing("the games cannot be listed"):
            rows = self._db.execute(
                "SELECT key, changed FROM games ORDER BY changed DESC LIMIT ? OFFSET ?",
                (count, skip),
            ).fetchall()
        return [(key, changed, self._readable(key)) for key, changed in rows]

    def _readable(self, key: str) -> Table | None:
        with suppress(StoreError):
            if found := self.find(key):
                return found.table
        return None

    def delete(self, key: str) -> None:
        with _failing("the game could not be deleted"):
            self._db.execute("DELETE FROM games WHERE key = ?", [key])

    def checkpoint(self) -> None:
        """Moves the latest writes into the file itself, so that a copy of it alone has them."""
        # If the disk is full they stay in the -wal file, where they are as safe.
        with suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()

    def close(self) -> None:
        self._db.close()
