"""The database by itself: where it lies, who may read it, and sharing it."""

import asyncio
import os
import sqlite3
import sys
import threading
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import colorcore as cc
from colorcore import cli
from colorcore.table.seats import seated
from colorcore.table.session import HOME, Table
from colorcore.web.store import Change, Store, Stored, StoreError, default_path
from colorcore.web.store_writer import StoreWriter
from tests.games import played
from tests.web.sites import need_web, run

TABLE = Table.opened(played(0))
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "games.sqlite"


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A home folder, and no variable that names a store."""
    need_web()
    if sys.platform != "linux":
        pytest.skip("elsewhere the data folder cannot be moved")
    for name in ("COLORCORE_STORE", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return tmp_path


def serve():
    cc.serve(["person", "guest"], port=0, browser=False, block=False).close()


def modes(folder):
    return {file.name: file.stat().st_mode & 0o777 for file in folder.iterdir()}


def test_games_are_kept_in_the_data_folder_for_its_owner_alone(home):
    serve()
    folder = home / ".local" / "share" / "colorcore"
    assert modes(folder.parent) | modes(folder) == {"colorcore": 0o700, "tables.sqlite": 0o600}
    assert run(folder / "tables.sqlite", "SELECT count(*) FROM games") == [(1,)]


@pytest.mark.parametrize("variable", ["COLORCORE_STORE", "XDG_DATA_HOME"])
@pytest.mark.parametrize("name", ["file/games", "file/deeper/games"])
def test_a_store_that_cannot_be_made_is_refused(home, monkeypatch, variable, name):
    (home / "file").touch()
    monkeypatch.setenv(variable, str(home / name))
    with pytest.raises(cc.ColorcoreError, match=r"file/.*: Not a directory.* :memory:"):
        serve()


@pytest.mark.parametrize("library", ["new", "old"])
def test_without_a_home_it_is_refused(home, monkeypatch, library):
    def user_data_path(*_, **__):
        if library == "new":
            raise RuntimeError("could not determine the home directory")
        return Path("~/.local/share/colorcore")

    monkeypatch.setattr("platformdirs.user_data_path", user_data_path)
    with pytest.raises(cc.ColorcoreError, match=r"there is no home folder.* :memory:"):
        serve()
    assert not list(home.iterdir())


def test_a_mac_finds_its_games_whether_or_not_platformdirs_heeds_xdg(home, monkeypatch):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: home / "xdg")
    monkeypatch.setattr("sys.platform", "darwin")
    assert default_path() == str(home / "xdg" / "tables.sqlite")
    for folder in ("Library/Application Support/colorcore", "xdg"):
        Store(made := str(home / folder / "tables.sqlite")).close()
        assert default_path() == made


@posix
def test_an_empty_file_that_others_could_read_becomes_private(path):
    path.touch()
    path.chmod(0o644)
    with closing(Store(str(path))) as store:
        store.add(TABLE)
        assert modes(path.parent) == {path.name + end: 0o600 for end in ("", "-wal", "-shm")}


@posix
def test_so_does_a_store_in_use_with_the_files_beside_it_even_through_a_link(path):
    with closing(Store(str(path))) as store:
        store.add(TABLE)
        for file in path.parent.iterdir():
            file.chmod(0o666)
        (link := path.with_name("link")).symlink_to(path)
        Store(str(link)).close()
        assert list(modes(path.parent).values()) == [0o600] * 4


@posix
def test_one_that_cannot_be_made_private_gets_no_key(path, monkeypatch):
    def refuse(*_):
        raise PermissionError(1, "Operation not permitted")

    path.touch()
    path.chmod(0o666)
    monkeypatch.setattr(Path, "chmod", refuse)
    with pytest.raises(StoreError, match=r"other users may read .*games\.sqlite"):
        Store(str(path))
    assert not path.read_bytes()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.write_text("dear diary\n" * 99), "file is not a database"),
        (lambda path: run(path, "CREATE TABLE recipes (name)"), "database of another program"),
        (lambda path: (Store(str(path)).close(), run(path, "PRAGMA user_version = 2")), "upgrade"),
    ],
)
def test_a_file_that_is_no_store_is_explained_and_left_as_it_is(path, spoil, cause, capsys):
    need_web()
    spoil(path)
    path.chmod(0o644)
    before = path.read_bytes(), modes(path.parent)
    assert cli.main(["play", "--port=0", "--no-browser", f"--store={path}"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
    assert str(path) in line
    assert (path.read_bytes(), modes(path.parent)) == before


def test_an_empty_name_does_not_mean_a_store_that_vanishes():
    with pytest.raises(StoreError, match="is not a file"):
        Store("")


def test_a_write_is_flushed_to_the_drive(path):
    with closing(Store(str(path))) as store:
        query = "SELECT * FROM pragma_journal_mode, pragma_synchronous, pragma_fullfsync"
        assert store._db.execute(query).fetchall() == [("wal", 2, 1)]


def test_the_switch_to_wal_waits_for_a_server_that_is_starting_too(path, monkeypatch):
    def switch_while_the_other_writes(store):
        other.execute("BEGIN IMMEDIATE")
        switch(store)

    switch = Store._switch_to_wal
    monkeypatch.setattr(Store, "_switch_to_wal", switch_while_the_other_writes)
    monkeypatch.setattr("colorcore.web.store.BUSY_SECONDS", 60)
    monkeypatch.setattr("time.sleep", lambda _: other.rollback())
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        Store(str(path)).close()
    assert run(path, "PRAGMA journal_mode") == [("wal",)]


def test_an_answer_on_one_server_does_not_bring_back_a_request_that_ended_on_another(path):
    with closing(Store(str(path))) as store:
        asked = store.add(Table.opened(played(4, 3), seated(["guest"] * 3)).undo(0))
        refused, agreed = (asked.table.answer(seat, 0, agrees=seat == 2) for seat in (1, 2))
        assert store.update([Change(asked, refused), Change(asked, agreed)])[1] is None
        assert store.find(asked.keys[HOME]).table.undo_request is None


def test_changes_that_wait_for_the_disk_share_a_write_but_not_a_failure(path):
    async def change_all(revision):
        old = [writer.store.find(key) for key in keys]
        is_free = threading.Event()
        writer.submit(is_free.wait, 60)
        changes = (Change(stored, replace(TABLE, revision=revision)) for stored in old)
        results = asyncio.gather(*map(writer.update, changes), return_exceptions=True)
        await asyncio.sleep(0)
        is_free.set()
        return list(map(type, await results))

    with closing(StoreWriter(Store(str(path)))) as writer:
        keys = [writer.store.add(TABLE).keys[HOME] for _ in range(3)]
        statements = []
        writer.store._db.set_trace_callback(statements.append)
        assert (asyncio.run(change_all(1)), statements.count("COMMIT")) == ([Stored] * 3, 1)
        when = f"WHEN old.key = '{keys[1]}' BEGIN SELECT RAISE(FAIL, 'damaged'); END"
        run(path, f"CREATE TRIGGER no BEFORE UPDATE ON games {when}")
        assert asyncio.run(change_all(2)) == [Stored, StoreError, Stored]
        assert [writer.store.find(key).table.revision for key in keys] == [2, 1, 2]
