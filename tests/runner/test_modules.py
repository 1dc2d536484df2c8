"""A run plays one version of each bot, the caller's, though a worker imports its modules anew."""

import importlib
import pickle
import sys

import loky
import pytest

import colorcore as cc
from colorcore.runner.digest import Snapshot
from colorcore.runner.entrant import Entrant
from tests.runner.bots import First

FILES = {
    "edited_bot": """
import functools, random, threading
import edited_helper
from edited_helper import shift

_PLACE = 1
PLACES = {"usual": 1}
LOCK, DICE, CACHE = threading.Lock(), random.Random(), {}

@functools.cache
def offset(step=1):
    return step + 0

class Bot:
    PICK = 0

    def choose(self, view):
        import edited_late

        with LOCK:
            legal = CACHE["legal"] = view.legal_actions()
        place = _PLACE + PLACES["usual"] + offset() + self.own() + shift() + edited_late.shift()
        place += self.PICK + edited_helper.MODEL.weight + int(DICE.random())
        return legal[(place + 0) % len(legal)]

    @staticmethod
    def own():
        return 0
""",
    "edited_helper": "class Model: ...\nMODEL = Model()\nMODEL.weight = 2\ndef shift(): return 0\n",
    "edited_late": "def shift():\n    return 0\n",
}
CODE = {
    "method": ("edited_bot", "place + 0", "place + 5"),
    "static method": ("edited_bot", "return 0", "return 5"),
    "wrapped function": ("edited_bot", "step + 0", "step + 5"),
    "default": ("edited_bot", "step=1", "step=5"),
    "helper": ("edited_helper", "0", "5"),
    "helper that is imported late": ("edited_late", "0", "5"),
}
DATA = {
    "private constant": ("edited_bot", "_PLACE = 1", "_PLACE = 5"),
    "table": ("edited_bot", '"usual": 1', '"usual": 5'),
    "comment": ("edited_bot", "import functools", "# A comment.\nimport functools"),
}


def forget():
    for name in FILES:
        sys.modules.pop(name, None)


@pytest.fixture
def bot(tmp_path, monkeypatch):
    for name, text in FILES.items():
        (tmp_path / f"{name}.py").write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield importlib.import_module("edited_bot").Bot()
    forget()


def edit(folder, name, old, new):
    (folder / f"{name}.py").write_text(FILES[name].replace(old, new))


def records(bot, **options):
    return cc.arena([bot, First()], 4, seed=1, records=True, **options).records


@pytest.mark.parametrize("kind", CODE)
def test_edited_code_is_found(bot, tmp_path, kind):
    records(bot)
    edit(tmp_path, *CODE[kind])
    snapshot, pickled = Snapshot([Entrant(bot, 0)]), pickle.dumps(bot)
    snapshot.check_code()
    forget()
    pickle.loads(pickled)
    with pytest.raises(cc.SetupError, match=r"edited_[\w.]+ is other code"):
        snapshot.check_code()


@pytest.mark.long
@pytest.mark.parametrize("kind", CODE | DATA)
def test_the_version_that_was_imported_plays_every_game(request, bot, tmp_path, caplog, kind):
    expected = records(bot)
    edit(tmp_path, *(CODE | DATA)[kind])
    request.getfixturevalue("two_cores")
    assert records(bot) == expected
    assert ("one core: edited_" in caplog.text) == (kind in CODE)


def test_what_a_script_has_set_reaches_the_workers(request, bot, caplog):
    usual, module = records(bot), sys.modules["edited_bot"]
    module._PLACE, module.PLACES["usual"], module.Bot.PICK = 2, 3, 4
    sys.modules["edited_helper"].MODEL.weight = 10
    expected = records(bot)
    request.getfixturevalue("two_cores")
    assert records(bot) == expected != usual
    assert not caplog.records


@pytest.mark.long
def test_what_cannot_be_sent_keeps_the_games_here(request, bot, caplog):
    vars(sys.modules["edited_helper"].MODEL).update(weight=10, lock=sys.modules["edited_bot"].LOCK)
    expected = records(bot)
    request.getfixturevalue("two_cores")
    assert records(bot) == expected
    assert "one core: edited_helper.MODEL cannot be sent" in caplog.text


@pytest.mark.long
def test_a_reloaded_edit_costs_no_core(two_cores, bot, tmp_path, caplog):
    before = records(bot)
    edit(tmp_path, *CODE["method"])
    assert records(importlib.reload(sys.modules["edited_bot"]).Bot()) != before
    assert not caplog.records


def test_an_executor_with_other_code_is_refused(bot, tmp_path):
    edit(tmp_path, *CODE["helper"])
    with loky.ProcessPoolExecutor(1) as pool:
        with pytest.raises(cc.SetupError, match=r"edited_\w+\.shift is other code"):
            records(bot, executor=pool, path=tmp_path / "run")
        assert not any((tmp_path / "run").iterdir())
