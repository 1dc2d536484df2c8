"""`colorcore play`: the game in the terminal, and starting the server."""

import io
import logging
import os
import re
import shlex
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import colorcore as cc
from colorcore import cli
from tests.games import dismantling, edited, played

CARD = re.compile(r"[RGBY]>[RGBY]:[RGBY]")
WIPE = "\x1b[H\x1b[2J\x1b[3J"
PROGRAM = "import sys, colorcore.cli as c; sys.exit(c.main(['bot', 'greedy']))"


class Keyboard(io.StringIO):
    pass


class Moody:
    def __init__(self, fails=1, words="not\x1bnow"):
        self.fails, self.words = fails, words

    def choose(self, view):
        self.fails -= 1
        if self.fails >= 0:
            raise RuntimeError(self.words)
        return view.actions[0]


@pytest.fixture
def typed(monkeypatch, capsys, tmp_path):
    """Types some lines into a game, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(lines, *flags):
        monkeypatch.setattr(sys, "stdin", Keyboard("".join(f"{line}\n" for line in lines)))
        assert cli.main(["play", "--terminal", "--seed=1", *flags]) == 0
        return capsys.readouterr().out

    return run


@pytest.fixture
def server():
    for library in ("starlette", "uvicorn", "platformdirs"):
        pytest.importorskip(library)
    from colorcore.web import server

    return server


def test_a_whole_game_can_be_played_from_the_list(typed):
    out = typed(["1"] * 45 + ["save end.json", "quit"])
    game = cc.Game.load("end.json")
    assert game.is_over
    assert f"Medium bot: {game.scores[1]:3} points" in out
    assert re.search(r"over: .* (wins|share the win)", out)
    # The bot's cards appear only as it plays them, until the end.
    unplayed = set(map(str, game.cards(1)))
    assert unplayed.isdisjoint(CARD.findall(out.partition("over: ")[0]))


def test_bots_alone_play_to_the_end_and_a_seed_repeats_it(typed):
    out = typed([], "--seats=easy,medium,easy")
    assert "over: " in out
    assert out == typed([], "--seats=easy,medium,easy")


def test_the_list_says_what_each_move_does_and_why_others_are_refused(typed):
    dismantling().save("row.json")
    assert typed([], "row.json").splitlines()[-5:-1] == [
        "                       R      G      B      Y",
        "  1  x0,0              2-2    2      1      1    then R>Y:G scores 2",
        "  2  x4,0              4      1-1    1      0-1  then R>G:B scores 1",
        "     would split the field: x2,0",
    ]


def test_a_mistake_is_explained_and_changes_nothing(typed):
    dismantling().save("row.json")
    mistakes = {
        "x2,0": "x2,0 would split the field",
        "r>g:b": "R>G:B cannot open a turn",
        "0": "the list has no line 0",
        "9" * 5000: "the list has no line 999",
        "fly": '"help" lists the commands',
        "undo": "no move of a person",
        "save": "name a file",
        "save a\0b": "no file name can have",
        "save nowhere/game.json": "nowhere/game.json: No such file",
        "load gone.json": "gone.json: No such file",
    }
    answers = typed([*mistakes, "save same.json"], "row.json").split("\n> ")[1:]
    for cause, answer in zip(mistakes.values(), answers, strict=False):
        assert cause in answer
    assert cc.Game.load("same.json") == dismantling()


def test_save_undo_and_load(typed):
    typed(["1", "save one move.json", "1", "undo", "undo", "save none.json"])
    assert cc.Game.load("none.json") == cc.Game(seed=1)
    typed(['load "one move.json"', "save again.json"])
    assert len(cc.Game.load("again.json").history) == 1


def test_save_asks_before_it_overwrites_what_is_no_save(typed):
    notes = Path("notes.txt")
    notes.write_text("dear diary")
    for refusal in (["no"], [""], []):
        assert "notes.txt is not a saved game" in typed(["save notes.txt", *refusal])
        assert notes.read_text() == "dear diary"
    assert typed(["save notes.txt", "yes", "1", "save notes.txt"]).count("Overwrite") == 1
    assert len(cc.Game.load(notes).history) == 1


@pytest.mark.parametrize(
    "other",
    [
        played(0, seed=2).to_json(),
        played(2).to_json(),
        edited(played(0), notes="the same deal, with notes"),
    ],
    ids=["another deal", "more moves", "notes"],
)
def test_save_asks_before_it_overwrites_another_game(typed, other):
    Path("game.json").write_text(other)
    assert "game.json holds another game. Overwrite it?" in typed(["save game.json", "no"])
    assert Path("game.json").read_text() == other
    typed(["save game.json", "yes"])
    assert cc.Game.load("game.json") == played(0)


def test_save_does_not_ask_about_its_own_game_but_does_after_a_load(typed):
    played(0).save("deal.json")
    assert "Overwrite" not in typed(
        ["1", "save deal.json", "undo", "save deal.json", "1", "save b"]
    )
    assert "Overwrite" not in typed(["undo", "save b"], "b")
    played(0, seed=2).save("other.json")
    assert "Overwrite" in typed(["save a", "load other.json", "save a"])


@pytest.mark.parametrize("start", [(["load\u3000game.json"], []), ([], ["game.json"])])
def test_notes_and_guests_outlast_loading_playing_undoing_and_saving(typed, start):
    seats = [{"name": "Ann", "kind": "guest", "club": "North"}, {"name": "Bo", "kind": "easy"}]
    Path("game.json").write_text(edited(played(0), notes="a rainy day", seats=seats))
    typed([*start[0], "1", "undo", "1", "save game.json"], *start[1])
    game = cc.Game.load("game.json")
    assert (len(game.history), game.headers) == (1, {"notes": "a rainy day", "seats": seats})


@pytest.mark.parametrize("leave", ["quit", "load other.json"])
def test_at_a_keyboard_it_asks_before_unsaved_moves_are_lost(typed, monkeypatch, leave):
    played(0, seed=2).save("other.json")
    monkeypatch.setattr(Keyboard, "isatty", lambda _: True)
    assert "not saved" not in typed([leave])
    assert typed(["1", leave, "no", "save kept.json", leave]).count("not saved. Leave it?") == 1
    assert len(cc.Game.load("kept.json").history) == 1


@pytest.mark.parametrize(
    ("spec", "name"),
    [
        ("greedy", "GreedyBot"),
        ("search:simulations=4,threads=1", "SearchBot"),
        ("tests.cli.test_play:Moody:fails=0,words='a'", "Moody"),
        pytest.param(
            f"cmd={shlex.quote(sys.executable)} -c {shlex.quote(PROGRAM)}",
            "ProcessBot",
            marks=pytest.mark.long,
        ),
    ],
)
def test_a_seat_takes_any_bot_that_the_arena_takes(typed, spec, name):
    out = typed([], f"--seats={spec},person,easy")
    assert out.count(f"{name} laid") + out.count(f"{name} played") == 2


def test_a_bot_that_fails_is_reported_and_the_game_goes_on(typed):
    lines = ["moves", "1", "save kept.json", "retry", "save later.json"]
    out = typed(lines, "--seats=tests.cli.test_play:Moody,person")
    assert "Moody failed: RuntimeError: not\\x1bnow\nretry, undo" in out
    assert "it is the turn of Moody" in out
    assert [len(cc.Game.load(name).history) for name in ("kept.json", "later.json")] == [0, 2]
    assert cli.main(["play", "--terminal", "kept.json"]) == 1
    assert "Moody laid" in typed([], "kept.json", "--bot=tests.cli.test_play:Moody:fails=0")


def test_hint_moves_rules_and_help(typed, monkeypatch):
    monkeypatch.setattr("colorcore.table.levels.THINKING_SECONDS", 0.01)
    _, hint, moves, rules, manual, _ = typed(["hint", "moves", "RULES", "help"]).split("\n> ")
    game = cc.Game(seed=1)
    assert game.is_legal(re.fullmatch(r"try (\S+): \w+ \d+% to win\nIt .+\.", hint.strip())[1])
    assert moves.split() == list(map(str, game.legal_moves()))
    assert "largest connected region" in rules
    assert "save FILE" in manual


def as_terminal(monkeypatch, no_color):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for name, value in {"TERM": "xterm", "WT_SESSION": "1", "NO_COLOR": no_color}.items():
        monkeypatch.setenv(name, value)


def test_a_terminal_gets_the_same_text_in_colour(typed, monkeypatch):
    plain = typed([])
    as_terminal(monkeypatch, no_color="")
    colored = typed([])
    assert "\x1b[91mR\x1b[0m" in colored
    assert re.sub(r"\x1b\[\d+m", "", colored) == plain


def test_people_who_share_a_terminal_see_only_their_own_cards(typed, monkeypatch):
    as_terminal(monkeypatch, no_color="1")
    _, first, second, waiting = typed(
        ["", "1", "1", "", "undo", "1"], "--seats=person,person"
    ).split(WIPE)
    game = cc.Game(seed=1)
    assert set(CARD.findall(first)) == set(map(str, game.cards(0)))
    assert set(CARD.findall(second.partition("Enter")[2])) == set(map(str, game.cards(1)))
    assert "Pass the screen to Player 1" in waiting
    assert not CARD.findall(waiting)


def test_without_the_extra_the_game_is_played_in_the_terminal(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "starlette", None)
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
    assert cli.main(["play"]) == 0
    out, err = capsys.readouterr()
    assert "Player to move" in out
    assert "playing in the terminal" in err
    assert "'web' extra" in err
    assert cli.main(["play", "--store=games.sqlite"]) == 1
    assert "playing in the terminal" not in capsys.readouterr().err


@pytest.mark.long
def test_a_name_that_the_terminal_cannot_show_does_not_stop_the_game(tmp_path):
    seats = '"seats": [{"kind": "person", "name": "\\u96ea"}, {"kind": "easy", "name": ""}]'
    (tmp_path / "game.json").write_text(f"{played(0).to_json()[:-1]}, {seats}}}")
    command = [sys.executable, "-m", "colorcore", "play", "--terminal", tmp_path / "game.json"]
    plain = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run(command, input=b"\xff\n", capture_output=True, env=plain, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"? to move" in done.stdout


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seats=person"], "2 to 4, not 1"),
        (["--seats=person,wizard"], "not 'wizard'"),
        (["--seats=person,nowhere:Bot"], "No module named 'nowhere'"),
        (["--move-seconds=0"], "move_seconds must be above 0"),
        (["--store=games.sqlite"], "--store is for the browser"),
        (["--port=65536"], "--port must be 0 to 65535"),
        (["--seed=-1"], "seed must be 0 to"),
        (["gone.json"], "gone.json: No such file"),
        (["game.json", "--seats=easy,easy,easy"], "the game has 2 players, not 3"),
        (["game.json", "--removal=edge"], "cannot be changed in a saved game"),
    ],
)
def test_bad_flags_get_one_line(flags, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    played(3).save("game.json")
    assert cli.main(["play", "--terminal", *flags]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line


@pytest.mark.usefixtures("server")
def test_a_taken_port_gets_a_plain_message(capsys):
    with socket.create_server(("127.0.0.1", 0)) as holder:
        port = holder.getsockname()[1]
        assert cli.main(["play", f"--port={port}", "--no-browser"]) == 1
    assert (
        capsys.readouterr().err == f"colorcore: port {port} is taken; choose another with --port\n"
    )


@pytest.mark.usefixtures("server")
def test_an_empty_host_does_not_mean_every_address(capsys):
    assert cli.main(["play", "--host=", "--port=0", "--no-browser"]) == 1
    assert "the host is empty" in capsys.readouterr().err


@pytest.mark.usefixtures("server")
def test_the_server_leaves_the_logging_of_its_process_alone():
    closed = []
    handler = logging.Handler()
    handler.close = lambda: closed.append(handler)
    cc.serve(None, port=0, browser=False, block=False).close()
    assert not closed


def test_the_server_listens_on_loopback_opens_the_browser_and_stops_quietly(
    server, monkeypatch, capsys
):
    has_opened = threading.Event()
    wait = server.Server.wait

    def interrupt(_):
        assert has_opened.wait(60)
        monkeypatch.setattr(server.Server, "wait", wait)
        raise KeyboardInterrupt

    monkeypatch.setattr("webbrowser.open", lambda _: has_opened.set())
    monkeypatch.setattr(server.Server, "wait", interrupt)
    assert cli.main(["play", "--port=0"]) == 0
    out, err = capsys.readouterr()
    table = r"The table is at (http://127\.0\.0\.1:\d+/) \(Ctrl-C stops it\)\n"
    assert re.fullmatch(table + r"The host's link is \1#host=[\w-]{22}\n", out)
    assert not err


@pytest.mark.long
@pytest.mark.usefixtures("server")
def test_the_command_serves_the_game_that_it_was_asked_for():
    httpx = pytest.importorskip("httpx")
    flags = ["--port=0", "--no-browser", "--seats=person,easy,hard", "--seed=4", "--removal=edge"]
    command = [sys.executable, "-m", "colorcore", "play", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url, key = re.search(r"(http\S+)#(\S+)", process.stdout.readline()).groups()
            save = httpx.get(f"{url}api/tables/{key}/save", trust_env=False, timeout=60)
        finally:
            process.terminate()
    assert cc.Game.from_json(save.text) == cc.Game(3, seed=4, rules=cc.Rules("edge"))
    assert [seat["kind"] for seat in save.json()["seats"]] == ["person", "easy", "hard"]
