import re
import sys
from functools import partial
from types import SimpleNamespace

import pytest

import colorcore as cc
from colorcore.base.progress import games_bar
from colorcore.bots import GreedyBot, RandomBot
from colorcore.runner import run as running


@pytest.fixture(autouse=True)
def every_game_is_drawn(monkeypatch):
    def eager(*counts, delay, score):
        bar = games_bar(*counts, score=score)
        bar.mininterval = 0
        return bar

    monkeypatch.setattr(running, "games_bar", eager)


@pytest.mark.parametrize(
    ("call", "shown"),
    [
        (partial(cc.arena, [GreedyBot(), RandomBot()]), r"2/4 .*100\.0% : 0\.0%\]"),
        (partial(cc.arena, [GreedyBot(), RandomBot()], sprt=(0, 100)), r"LLR \+0\.25 of 3\.2"),
        (partial(cc.tournament, {"a": RandomBot(), "b": GreedyBot(), "c": RandomBot()}), "b leads"),
    ],
)
def test_a_notebook_shows_the_running_score_and_a_log_file_nothing(
    monkeypatch, capsys, call, shown
):
    call(4, seed=1)
    assert capsys.readouterr() == ("", "")
    shell = SimpleNamespace(kernel=object())
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    call(4, seed=1)
    assert re.search(shown, capsys.readouterr().out)
