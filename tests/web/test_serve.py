"""`serve`, from a script and from a notebook."""

import asyncio
import os
import queue
import re
import signal
import subprocess
import sys
import typing
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

import colorcore as cc
from colorcore import cli
from tests.games import in_child, played
from tests.web.sites import client_of, eventually, need_web

QUIET = {"port": 0, "browser": False}


class Counting:
    asked = 0

    def choose(self, view):
        self.asked += 1
        return view.actions[0]


@pytest.fixture
def web(pause):
    need_web()
    pause(0)


@pytest.mark.usefixtures("web")
def test_a_notebook_gets_its_links_at_once_and_can_run_the_cell_again():
    async def cell(**settings):
        return cc.serve([bot, "guest"], game=game, names=["", "<i>Bo"], **QUIET | settings)

    bot, game = Counting(), played(0)
    with asyncio.run(cell()) as table:
        url = table.links[1].partition("#")[0]
        assert eventually(lambda: table.game.current_player == 1)
        assert (bot.asked, len(table.game.history), game) == (2, 2, played(0))
        assert f"<i>Bo plays at {table.links[1]}" in repr(table)
        assert f'&lt;i&gt;Bo plays at <a href="{table.links[1]}"' in table._repr_html_()
        assert table.host_url.startswith(f"{table.url}&host=")
        with asyncio.run(cell(port=int(re.search(r":(\d+)/", url)[1]))) as again:
            assert again.url.startswith(url)
    assert len(table.game.history) == 2


@pytest.mark.long
@pytest.mark.usefixtures("web")
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
@pytest.mark.parametrize("bot", ["Stuck()", "cc.bots.SearchBot(seconds=50)"])
def test_a_script_waits_and_ctrl_c_ends_it_despite_a_stream_and_a_thinking_bot(bot):
    code = f"""if True:
        import colorcore as cc, signal, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        class Stuck:
            def choose(self, view): time.sleep(600)
        print(len(cc.serve([{bot}, "person"], port=0, browser=False).game.history))"""
    pipes = dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", code], text=True, **pipes) as script:
        try:
            url, key = re.search(r"(http\S+)#(\S+)", script.stdout.readline()).groups()
            with client_of(url) as client, client.stream("GET", f"api/tables/{key}/events"):
                script.send_signal(signal.SIGINT)
                out, errors = script.communicate(timeout=60)
        finally:
            script.kill()
    assert (script.returncode, out.splitlines()[-1], errors) == (0, "0", "")


@pytest.mark.usefixtures("web")
@pytest.mark.parametrize(
    ("seats", "settings", "error", "cause"),
    [
        ("person,easy", {}, TypeError, "seats must be a sequence"),
        (["person", Counting], {}, TypeError, r"write Counting\(\)"),
        (["person", 3], {}, TypeError, "choose"),
        (["person", "os:abort"], {}, cc.SetupError, "not 'os:abort'"),
        (["person"], {}, cc.SetupError, "2 to 4, not 1"),
        (["person"] * 3, {"game": played(0)}, cc.SetupError, "2 players, not 3"),
        (["person"] * 2, {"game": played(0).view(0)}, TypeError, "game must be a Game"),
        (["person"] * 2, {"names": "ab"}, TypeError, "names must be a sequence"),
        (["person"] * 2, {"hints": 1}, TypeError, "hints must be True or False"),
        (["person"] * 2, {"host": None}, TypeError, "host must be a string"),
        (None, {"game": played(0)}, cc.SetupError, "need seats"),
        (None, {"bots": ["easy"]}, TypeError, "choose"),
    ],
)
def test_bad_arguments_open_nothing(seats, settings, error, cause, tmp_path):
    with pytest.raises(error, match=cause):
        cc.serve(seats, store=tmp_path / "games.sqlite", block=False, **QUIET, **settings)
    assert not list(tmp_path.iterdir())


def test_without_the_extra_it_says_which(monkeypatch):
    monkeypatch.setitem(sys.modules, "starlette", None)
    with pytest.raises(ModuleNotFoundError, match="'web' extra"):
        cc.serve(["person", "easy"])
    assert typing.get_type_hints(cc.serve)["return"] is cc.OpenTable


def test_hints_for_no_game_are_refused_rather_than_ignored(capsys, monkeypatch):
    monkeypatch.setattr("colorcore.cli.play.require_web", lambda: None)
    monkeypatch.delattr("colorcore.cli.play.open_table")
    assert cli.main(["play", "--hints"]) == 1
    assert "--hints needs --seats or a file" in capsys.readouterr().err


def opens_the_games(table, key):
    with client_of(table.url.partition("#")[0]) as client:
        return client.get("api/games", headers={"authorization": f"Bearer {key}"}).is_success


@pytest.mark.usefixtures("web")
@pytest.mark.parametrize("block", [False, True])
def test_a_notebook_saves_no_key_that_opens_later_games(block, tmp_path, capsys, monkeypatch):
    async def cell():
        return cc.serve(["person", "guest"], block=block, **settings)

    def interrupt(_):
        monkeypatch.setattr("colorcore.web.server.Server.wait", wait)
        raise KeyboardInterrupt

    from colorcore.web.server import Server

    settings = {"store": tmp_path / "games.sqlite", **QUIET}
    wait = Server.wait
    if block:
        monkeypatch.setattr(Server, "wait", interrupt)
    with asyncio.run(cell()) as table:
        saved = capsys.readouterr().out if block else repr(table) + "\n" + table._repr_html_()
        [shown] = set(re.findall(r"host=([\w-]+)", saved))
        assert block or opens_the_games(table, shown)
    with cc.serve(None, block=False, **settings) as later:
        assert not any(opens_the_games(later, key) for key in re.findall(r"[\w-]{22}", saved))
        assert opens_the_games(later, table.host_url.partition("host=")[2])


@pytest.mark.usefixtures("web")
@pytest.mark.parametrize("has_snaps", [False, True])
def test_the_browser_gets_the_keys_in_a_private_file(has_snaps, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    if has_snaps:
        (tmp_path / "snap").mkdir()
    opened = queue.SimpleQueue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    with cc.serve(["person", "guest"], port=0, block=False) as table:
        argument = opened.get(timeout=60)
        assert not any(key in argument for key in re.findall(r"[\w-]{22}", table.host_url))
        page = Path(url2pathname(urlsplit(argument).path))
        assert table.host_url.replace("&", "&amp;") in page.read_text("utf-8")
        assert os.name != "posix" or page.parent.stat().st_mode & 0o777 == 0o700
        assert (page.parent.parent == tmp_path) == has_snaps
    assert not page.parent.exists()


@pytest.mark.usefixtures("web")
@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_pool_keeps_neither_the_port_nor_a_page_waiting():
    code = """
        import multiprocessing, socket
        from urllib.parse import urlsplit
        import colorcore as cc

        def in_worker():
            table.close()
            return len(table.game.history)

        table = cc.serve(["person", "guest"], port=0, browser=False, block=False)
        port = urlsplit(table.url).port
        page = socket.create_connection(("127.0.0.1", port), timeout=60)
        page.sendall(b"HEAD / HTTP/1.1\\r\\nHost: localhost\\r\\n\\r\\n")
        assert page.recv(9999).startswith(b"HTTP/1.1 200")
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(pool.apply(in_worker))
            socket.create_connection(("127.0.0.1", port)).close()
            table.close()
            print(page.recv(1))
            cc.serve(None, port=port, browser=False, block=False).close()
    """
    done = in_child(code)
    assert (done.returncode, done.stdout) == (0, "0\nb''\n"), done.stderr
