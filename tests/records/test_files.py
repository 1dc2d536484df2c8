"""Saving and loading. A save that fails leaves the old file whole."""

import errno
import os
import stat
import threading

import pytest

import colorcore as cc
from colorcore import cli
from colorcore.records.files import replacing
from tests.games import in_child, played

OLD, NEW = played(2), played(40)
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "partida número 1.json"
    OLD.save(path)
    return path


def test_a_save_replaces_the_file_and_leaves_nothing_else(path):
    NEW.save(str(path))
    assert cc.Game.load(path) == NEW
    assert list(path.parent.iterdir()) == [path]


@posix
@pytest.mark.long
def test_a_full_disk(path):
    code = """
        import resource, sys
        import colorcore as cc

        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        try:
            cc.Game().save(sys.argv[1])
        except OSError as error:
            print(error.errno, error.filename == sys.argv[1])
    """
    assert in_child(code, path).stdout == f"{errno.EFBIG} True\n"
    assert cc.Game.load(path) == OLD
    assert list(path.parent.iterdir()) == [path]


@posix
@pytest.mark.long
def test_a_kill_in_the_middle_of_the_write(path):
    # With the signal's default action, the system ends the process at the hundredth byte.
    code = """
        import resource, signal, sys
        import colorcore as cc

        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        cc.Game().save(sys.argv[1])
    """
    assert in_child(code, path).returncode < 0
    assert [draft.stat().st_size for draft in path.parent.glob(".*.tmp")] == [100]
    assert cc.Game.load(path) == OLD
    NEW.save(path)
    assert cc.Game.load(path) == NEW


def test_an_error_of_the_writers_own_comes_through(path):
    with pytest.raises(FileNotFoundError, match="weights"), replacing(path):
        (path.parent / "weights").read_bytes()
    assert cc.Game.load(path) == OLD
    assert list(path.parent.iterdir()) == [path]


@posix
def test_a_link_stays_a_link_and_a_private_file_private(path):
    link = path.with_name("latest.json")
    link.symlink_to(path)
    path.chmod(0o600)
    NEW.save(link)
    assert link.is_symlink()
    assert (cc.Game.load(path), stat.S_IMODE(path.stat().st_mode)) == (NEW, 0o600)


def test_a_file_that_may_not_be_written_is_kept(path, monkeypatch):
    # Permissions do not stop the superuser, so the system's answer is given here.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(PermissionError):
        NEW.save(path)
    assert cc.Game.load(path) == OLD


@posix
def test_a_pipe_is_written_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=NEW.save, args=[pipe], daemon=True).start()
    assert cc.Game.load(pipe) == NEW
    assert pipe.is_fifo()


@posix
def test_a_loop_of_links_is_an_os_error(tmp_path):
    (loop := tmp_path / "loop").symlink_to("loop")
    with pytest.raises(OSError, match="symbolic links"):
        NEW.save(loop)
    assert list(tmp_path.iterdir()) == [loop]


def test_errors_name_the_users_file(path):
    missing = path.parent / "no such folder" / "game.json"
    for call in (NEW.save, cc.Game.load):
        with pytest.raises(FileNotFoundError) as caught:
            call(missing)
        assert caught.value.filename == str(missing)
        with pytest.raises((IsADirectoryError, PermissionError)):
            call(path.parent)
        with pytest.raises(TypeError):
            call(1)
    path.write_text(NEW.to_json().replace("x", "y"))
    with pytest.raises(cc.RecordError, match=r"número 1\.json: move 29: "):
        cc.Game.load(path)


@pytest.mark.parametrize("name", ["", "new/", "new/.", "{path}/", "{path}/."])
def test_the_name_of_a_folder_is_never_taken_for_a_files(path, monkeypatch, name):
    monkeypatch.chdir(path.parent)
    for call in (NEW.save, cc.Game.load):
        with pytest.raises(OSError, match=r"\[Errno") as caught:
            call(name.format(path=path))
        assert caught.value.filename == name.format(path=path)
    assert cc.Game.load(path) == OLD
    assert list(path.parent.iterdir()) == [path]


def test_a_tilde_is_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    NEW.save("~/game.json")
    assert cc.Game.load("~/game.json") == cc.Game.load(tmp_path / "game.json") == NEW
    assert cc.selfplay(cc.bots.RandomBot(), 1, "~/run") == [tmp_path / "run" / "shard-000000.npz"]
    assert cli.main(["replay", "~/game.json", "--html=~/game.json"]) == 1
    assert cc.Game.load(tmp_path / "game.json") == NEW
