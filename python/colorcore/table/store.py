"""The games of a server, in SQLite. A call that returns has reached the disk."""

import json
import os
import secrets
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, RecordError
from colorcore.base.extras import require
from colorcore.table import saves
from colorcore.table.session import HOME, Screen, Table, UndoRequest

MEMORY = ":memory:"
MAX_GAMES = 10_000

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


class StoreError(ColorcoreError):
    """The database refused or failed. The message does not say where it lies."""


class Change(NamedTuple):
    """`table` is to take the place of the one that has this key and this revision."""

    key: str
    revision: int
    table: Table


@dataclass(frozen=True)
class Stored:
    """A table, and the key of each screen. That of `HOME` names the game."""

    table: Table
    keys: dict[Screen, str]


def usual_path() -> str:
    """The database in the user's data folder, unless the environment names another."""
    if named := os.environ.get("COLORCORE_STORE"):
        return checks.path(named)
    folder = require("platformdirs", "web").user_data_path("colorcore", appauthor=False)
    return str(folder / "tables.sqlite")


def _new_key() -> str:
    return secrets.token_urlsafe(16)


@contextmanager
def _failing(what: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:
        # The error for text that cannot be decoded would quote it, with every hand.
        is_sqlites = getattr(error, "sqlite_errorcode", None) is not None
        raise StoreError(f"{what}: {error if is_sqlites else 'the database is damaged'}") from error


def _columns(table: Table) -> tuple[int, float, str, str]:
    request = table.undo_request and asdict(table.undo_request)
    state = json.dumps({"seed": table.seed, "hints": table.hints, "undo_request": request})
    return table.revision, time.time(), saves.write(table.game, table.seats).decode(), state


def _table(revision: int, save: str, state: str) -> Table:
    (game, seats), given = saves.read(save.encode()), json.loads(state)
    if seats is None:
        raise RecordError("the seats are missing")
    if asked := given["undo_request"]:
        keep = checks.integer("keep", asked["keep"], 0, len(game.history))
        asked = UndoRequest(asked["asker"], keep, tuple(asked["awaited"]))
    seed, hints = checks.seed(given["seed"]), checks.flag("hints", given["hints"])
    return Table(game, seats, seed, hints, checks.index("revision", revision), undo_request=asked)


class Store:
    """One thread at a time may use it. Several servers may have the same file open."""

    def __init__(self, path: str) -> None:
        if path != MEMORY:
            # SQLite would take "" for a temporary database, and "file:" for the start of a URI.
            path = str(Path(path).absolute())
            # It holds every hand and every key, so only its owner may read it.
            Path(path).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with suppress(FileExistsError):
                Path(path).touch(0o600, exist_ok=False)
        with _failing(f"cannot open {path}"):
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            try:
                self.host_key = self._prepare(path)
            except BaseException:
                self._db.close()
                raise

    def _prepare(self, path: str) -> str:
        with self._writing() as db:
            application, version, contents = db.execute(
                "SELECT *, (SELECT count(*) FROM sqlite_master)"
                " FROM pragma_application_id, pragma_user_version"
            ).fetchone()
            if application != _APPLICATION and (application or version or contents):
                raise StoreError(f"{path} is the database of another program")
            if version > len(_MIGRATIONS):
                raise StoreError(
                    f"{path} has version {version}, newer than version {len(_MIGRATIONS)}, "
                    "the latest that this colorcore reads; upgrade colorcore"
                )
            for number, statements in enumerate(_MIGRATIONS[version:], version + 1):
                marks = f"PRAGMA application_id = {_APPLICATION}", f"PRAGMA user_version = {number}"
                for statement in (*statements, *marks):
                    db.execute(statement)
            db.execute(
                "INSERT INTO host SELECT ? WHERE NOT EXISTS (SELECT * FROM host)", [_new_key()]
            )
            key = str(db.execute("SELECT key FROM host").fetchone()[0])
        for setting in ("journal_mode = WAL", "synchronous = FULL", "foreign_keys = ON"):
            self._db.execute(f"PRAGMA {setting}")
        return key

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            yield self._db

    def add(self, table: Table) -> Stored:
        keys = {screen: _new_key() for screen in (HOME, *table.guests)}
        with _failing("the game could not be stored"), self._writing() as db:
            if db.execute("SELECT count(*) FROM games").fetchone()[0] >= MAX_GAMES:
                raise StoreError(f"the server keeps {MAX_GAMES:,} games; the host must delete some")
            db.execute("INSERT INTO games VALUES (?, ?, ?, ?, ?)", (keys[HOME], *_columns(table)))
            guests = [(keys[seat], seat, keys[HOME]) for seat in table.guests]
            db.executemany("INSERT INTO guests VALUES (?, ?, ?)", guests)
        return Stored(table, keys)

    def update(self, changes: Sequence[Change]) -> list[bool]:
        """Whether each was made. It is not if another server has changed or deleted the game."""
        statement = (
            "UPDATE games SET revision = ?, changed = ?, save = ?, state = ?"
            " WHERE key = ? AND revision = ?"
        )
        rows = [(*_columns(table), key, revision) for key, revision, table in changes]
        with _failing("nothing changed, since it could not be stored"), self._writing() as db:
            return [db.execute(statement, row).rowcount == 1 for row in rows]

    def find(self, key: str) -> Stored | None:
        """The game that a key of any of its screens leads to."""
        with _failing("that game cannot be read"):
            guest = self._db.execute("SELECT game FROM guests WHERE key = ?", [key]).fetchone()
            [home] = guest or [key]
            row = self._db.execute(
                "SELECT revision, save, state FROM games WHERE key = ?", [home]
            ).fetchone()
            guests = dict(self._db.execute("SELECT seat, key FROM guests WHERE game = ?", [home]))
        if row is None:
            return None
        try:
            table = _table(*row)
            return Stored(table, {HOME: home} | {seat: guests[seat] for seat in table.guests})
        except (ValueError, TypeError, LookupError, AttributeError) as error:
            raise StoreError("that game cannot be read: it is damaged in the database") from error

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

    def close(self) -> None:
        self._db.close()
