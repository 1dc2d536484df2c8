"""`serve`, from a script and from a notebook."""

import asyncio
import re
import signal
import subprocess
import sys
import typing

import pytest

import colorcore as cc
from colorcore import cli
from tests.games import played
from tests.web.sites import client_of

QUIET = {"port": 0, "browser": False}


class Counting:
    asked = 0

    def choose(self, view):
        self.asked += 1
        return view.actions[0]


@pytest.fixture
def web(pause):
    for library in ("uvicorn", "platformdirs"):
        pytest.importorskip(library)
    pause(0)


@pytest.mark.usefixtures("web")
def test_a_notebook_gets_its_links_at_once_and_can_run_the_cell_again():
    async def cell(**settings):
        return cc.serve([bot, "guest"], game=game, names=["", "<i>Bo"], **QUIET | settings)

    bot, game = Counting(), played(0)
    with asyncio.run(cell()) as table:
        url, key = table.links[1].split("#")
        with client_of(url) as client:
            for revision in range(2):
                client.post(f"api/tables/{key}/advance", json={"revision": revision})
        assert (bot.asked, len(table.game.history), game) == (2, 2, played(0))
        assert f"<i>Bo plays at {table.links[1]}" in repr(table)
        assert f'&lt;i&gt;Bo plays at <a href="{table.links[1]}"' in table._repr_html_()
        assert table.host_url.startswith(f"{table.url}&host=")
        with asyncio.run(cell(port=int(re.search(r":(\d+)/", url)[1]))) as again:
            assert again.url.startswith(url)
    assert len(table.game.history) == 2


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
    monkeypatch.delattr("colorcore.cli.play.open_table")
    assert cli.main(["play", "--hints"]) == 1
    assert "--hints needs --seats or a file" in capsys.readouterr().err
