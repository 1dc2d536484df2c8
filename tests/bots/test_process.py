"""Bots in other programs."""

import io
import pickle
import shlex
import sys
import textwrap

import loky
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, ProcessBot
from colorcore.cli import main
from colorcore.runner import run as running
from tests.runner.bots import First
from tests.runner.processes import alive, soon

# It uses only what the first release had.
FIRST = """
from colorcore import View
for line in sys.stdin:
    print(View.from_json(line).legal_moves()[0], flush=True)
"""


class Stage:
    """Makes programs that leave their process's number behind."""

    def __init__(self, folder):
        self.folder = folder
        (folder / "started").touch()

    def bot(self, code, **settings):
        start = f"import os, sys, time\nprint(os.getpid(), file=open({str(self.folder / 'started')!r}, 'a'), flush=True)\n"  # noqa: E501
        (script := self.folder / "my bot.py").write_text(start + textwrap.dedent(code))
        return ProcessBot([sys.executable, script], **{"start_seconds": 600, **settings})

    @property
    def started(self):
        return (self.folder / "started").read_text().split()

    def is_clear(self):
        return self.started and not any(map(alive, self.started))


@pytest.fixture
def stage(tmp_path):
    return Stage(tmp_path)


def records(bot, **means):
    return cc.arena([bot, GreedyBot()], 6, seed=1, records=True, **means).records


@pytest.mark.parametrize("workers", [1, pytest.param(2, marks=pytest.mark.long)])
def test_a_program_plays_game_after_game_and_ends_with_the_run(stage, workers):
    assert records(stage.bot(FIRST), workers=workers) == records(First())
    assert len(stage.started) <= workers
    assert stage.is_clear()


@pytest.mark.long
def test_it_ends_with_a_run_in_other_processes(stage, monkeypatch):
    monkeypatch.setattr(running, "_HEAD_START", -1)
    cc.arena([stage.bot(FIRST), First()], 4, workers=2)
    assert soon(stage.is_clear)
    with loky.ProcessPoolExecutor(1) as pool:
        records(stage.bot(FIRST), executor=pool)
        assert soon(stage.is_clear)


def test_its_start_is_not_charged_to_move_seconds(stage):
    bot = stage.bot(f"time.sleep(2.1){FIRST}")
    assert cc.arena([bot, bot], 2, move_seconds=2, workers=1).games == 2


def test_a_bot_that_holds_one_does_not_start_it_for_each_game(stage):
    class Wrapper:
        def __init__(self, inner):
            self.inner = inner

        def choose(self, view):
            return self.inner.choose(view)

    bot = stage.bot(FIRST)
    assert records(Wrapper(bot), workers=1) == records(First())
    assert len(stage.started) == 1
    assert stage.is_clear()


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("os._exit(3)", "ended with status 3"),
        ("input(); os.close(1); time.sleep(600)", "closed its output"),
        ("input(); time.sleep(600)", "gave no answer in 0.2 s"),
        ("print('hello', flush=True); time.sleep(600)", "answered 'hello', not a move"),
        ("print(flush=True); time.sleep(600)", "answered '', not a move"),
        ("while True: os.write(1, b'\\xff' * 999)", "not a move"),
        ("print('x0,0', flush=True); time.sleep(600)", r"x0,0, which is illegal \(wrong_phase"),
    ],
)
def test_a_program_that_fails_is_named_and_ended(stage, code, message):
    bot = stage.bot(code, seconds=0.1, start_seconds=0.1 if "no answer" in message else 600)
    with pytest.raises(cc.BotError, match=f"^bot 0, ProcessBot.* move 1 of game 0, .*{message}"):
        cc.arena([bot, GreedyBot()], 2, workers=1)
    assert not any(map(alive, stage.started))


def test_what_a_program_started_ends_with_it(stage):
    code = """
        import subprocess
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        print(child.pid, flush=True)
        time.sleep(600)
    """
    with pytest.raises(cc.BotError) as caught:
        stage.bot(code).choose(cc.Game(seed=1).view(0))
    assert soon(lambda: not alive(str(caught.value).split("'")[-2]))


def test_it_is_pickled_without_its_program_which_ends_with_the_bot(stage):
    bot, view = stage.bot(FIRST), cc.Game(seed=1).view(0)
    assert bot.choose(view) == view.legal_moves()[0]
    twin = pickle.loads(pickle.dumps(bot))
    del bot
    assert stage.is_clear()
    assert ProcessBot(shlex.join(twin.command)).command == twin.command


def test_bad_arguments(tmp_path):
    for command in ("", [], "'open", ["a\0"]):
        with pytest.raises(cc.SetupError):
            ProcessBot(command)
    with pytest.raises(TypeError, match="command"):
        ProcessBot(3)
    with pytest.raises(cc.BotError, match=r"absent.* cannot be started"):
        records(ProcessBot(tmp_path / "absent"))


@pytest.mark.long
def test_the_command_is_a_program_whose_games_repeat(capsys):
    spec = f"cmd={shlex.quote(sys.executable)} -m colorcore bot tests.runner.bots:Moody --seed 1"
    for workers in "12":
        assert main(["arena", spec, "random", "--games=6", "--seed=1", "--workers", workers]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[:4] == lines[4:]


class Chatty(First):
    def choose(self, view):
        print("thinking")
        return super().choose(view)


def test_the_command_answers_moves_alone_and_names_a_bad_line(capsys, monkeypatch):
    view = cc.Game(seed=1).view(0)
    monkeypatch.setattr(sys, "stdin", io.StringIO(f"{view.to_json()}\r\n\njunk\n"))
    assert main(["bot", f"{__name__}:Chatty"]) == 1
    out, errors = capsys.readouterr()
    assert out == f"{view.legal_moves()[0]}\n"
    assert errors.startswith("thinking\ncolorcore: line 3: not valid JSON")
