"""The chat bot keeps its game between messages, and shows each player only their own view."""

import subprocess
import sys
from contextlib import closing

import pytest

import colorcore as cc
from examples import chat

NAMES = ["ann'); DROP TABLE games; --", "<b>bo"]


def test_a_whole_game_with_a_new_connection_for_each_message(tmp_path, monkeypatch):
    monkeypatch.setattr(cc.View, "to_png", lambda view, names: view.to_svg(names).encode())

    def say(sender, message):
        with closing(chat.connect(tmp_path / "games.sqlite")) as db:
            answers = chat.reply(db, "room", sender, message)
            return answers, cc.Game.from_json(db.execute("SELECT record FROM games").fetchone()[0])

    answers, game = say(NAMES[0], f"new {NAMES[1]}")
    mistakes = [(NAMES[1], "1", "is to move"), ("eve", "new eve2", "is to move")]
    for sender, message, cause in [*mistakes, (NAMES[0], "x0,0", "x0,0"), (NAMES[0], "99", "99")]:
        [answer], unchanged = say(sender, message)
        assert (answer.to, answer.png, cause in answer.text, unchanged) == (
            sender,
            None,
            True,
            game,
        )
    while not game.is_over:
        for player, answer in enumerate(answers):
            assert (answer.to, answer.png) == (NAMES[player], game.view(player).to_png(NAMES))
        answers, game = say(NAMES[game.current_player], "1")
    assert answers[0].text == "The game is over, {} to {}.".format(*game.scores)


def test_the_program_writes_a_picture_for_each_player(tmp_path):
    pytest.importorskip("resvg_py")
    command = [sys.executable, chat.__file__, "games.sqlite"]
    out = subprocess.check_output(command, input="ann: new bo\n", text=True, cwd=tmp_path)
    assert "to bo: ann is to move." in out
    assert [file.read_bytes()[1:4] for file in tmp_path.glob("*.png")] == [b"PNG"] * 2
