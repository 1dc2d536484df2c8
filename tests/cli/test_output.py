import json
import subprocess
import sys

import pytest

import colorcore as cc

MODULE = """
import os

print("loading")

class Bot:
    def choose(self, view):
        print("hmm")
        os.write(1, b"native\\n")
        return view.legal_actions()[0]
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "chatty.py").write_text(MODULE)

    def run(command, lines=""):
        command = [sys.executable, "-m", "colorcore", *command.split()]
        return subprocess.run(
            command, input=lines, cwd=tmp_path, capture_output=True, text=True, check=True
        )

    return run


@pytest.mark.parametrize(
    "where", ["--workers=1", pytest.param("--workers=2 --move-seconds=600", marks=pytest.mark.long)]
)
@pytest.mark.parametrize(
    "command", ["arena chatty:Bot random", "tournament chatty:Bot random", "selfplay chatty:Bot x"]
)
def test_what_a_bot_prints_stays_out_of_the_json(run, command, where):
    done = run(f"{command} --games=4 {where} --json")
    assert json.loads(done.stdout)["games"] == 4
    assert all(word in done.stderr for word in ("loading", "hmm", "native"))


def test_what_a_bot_prints_is_not_taken_for_its_move(run):
    view = cc.Game(seed=1).view(0)
    done = run("bot chatty:Bot", f"{view.to_json()}\n")
    assert done.stdout == f"{view.legal_moves()[0]}\n"
    assert done.stderr.split() == ["loading", "hmm", "native"]


def test_without_json_a_bot_prints_where_it_likes(run):
    done = run("arena chatty:Bot random --games=2 --workers=1")
    assert all(word in done.stdout for word in ("loading", "hmm", "native"))
