"""A bot's file is edited after it was imported. A run must not mix the two versions."""

import importlib
import sys

import loky
import pytest

import colorcore as cc
from tests.matches.bots import First

FILES = {
    "edited_bot": """
import functools
from edited_helper import shift

_PLACE = 1
PLACES = {"usual": 1}

@functools.cache
def offset(step=1):
    return step + 0

class Bot:
    def choose(self, view):
        import edited_late

        legal = view.legal_actions()
        place = _PLACE + PLACES["usual"] + offset() + self.own() + shift() + edited_late.shift()
        return legal[(place + 0) % len(legal)]

    @staticmethod
    def own():
        return 0
""",
    "edited_helper": "def shift():\n    return 0\n",
    "edited_late": "def shift():\n    return 0\n",
}
EDITS = {
    "method": ("edited_bot", "place + 0", "place + 5"),
    "static method": ("edited_bot", "return 0", "return 5"),
    "wrapped function": ("edited_bot", "step + 0", "step + 5"),
    "default": ("edited_bot", "step=1", "step=5"),
    "private constant": ("edited_bot", "_PLACE = 1", "_PLACE = 5"),
    "table": ("edited_bot", '"usual": 1', '"usual": 5'),
    "helper": ("edited_helper", "0", "5"),
    "helper that is imported late": ("edited_late", "0", "5"),
}


@pytest.fixture
def bot(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("edited_bot").Bot()
    for name in FILES:
        sys.modules.pop(name, None)


def edit(folder, name, old, new):
    (folder / f"{name}.py").write_text(FILES[name].replace(old, new))


def records(bot, **means):
    return cc.arena([bot, First()], 4, seed=1, records=True, **means).records


@pytest.mark.parametrize("kind", EDITS)
def test_the_version_that_was_imported_plays_every_game(request, bot, tmp_path, caplog, kind):
    expected = records(bot)
    edit(tmp_path, *EDITS[kind])
    request.getfixturevalue("two_cores")
    assert records(bot) == expected
    assert "one core: edited_" in caplog.text


def test_a_comment_or_a_reloaded_edit_costs_no_core(two_cores, bot, tmp_path, caplog):
    edit(tmp_path, "edited_bot", "import functools", "# A comment.\nimport functools")
    before = records(bot)
    edit(tmp_path, *EDITS["method"])
    assert records(importlib.reload(sys.modules["edited_bot"]).Bot()) != before
    assert not caplog.records


def test_an_executor_with_other_code_is_refused(bot, tmp_path):
    edit(tmp_path, *EDITS["helper"])
    with loky.ProcessPoolExecutor(1) as pool:
        with pytest.raises(cc.SetupError, match=r"edited_\w+\.shift is other code"):
            records(bot, executor=pool, path=tmp_path / "run")
        assert not any((tmp_path / "run").iterdir())
