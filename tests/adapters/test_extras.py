"""A missing library is reported by the name of its extra, and an adapter can be imported twice."""

import subprocess
import sys

import pytest

from colorcore.base.extras import require
from tests.games import in_child
from tests.test_import import AGAIN


@pytest.mark.parametrize(
    ("extra", "library"),
    [
        ("openspiel", "pyspiel"),
        ("pettingzoo", "pettingzoo"),
        ("gymnasium", "gymnasium"),
        ("numba", "numba"),
        ("sb3", "stable_baselines3"),
    ],
)
def test_an_adapter_names_its_extra(extra, library):
    code = f"import sys; sys.modules[{library!r}] = None; import colorcore.adapters.{extra}"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stderr.splitlines()[-1].endswith(f'pip install ".[{extra}]"')


def test_require_returns_the_module():
    assert require("sys", "web") is sys


def test_a_missing_parent_counts_as_missing():
    with pytest.raises(ImportError, match="'web' extra"):
        require("not_a_library.part", "web")


def test_a_broken_library_tells_its_own_story(tmp_path, monkeypatch):
    (tmp_path / "broken_library.py").write_text("import its_missing_part")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ImportError, match="No module named 'its_missing_part'"):
        require("broken_library", "web")


@pytest.mark.parametrize(
    ("extra", "library", "view"),
    [
        ("gymnasium", "gymnasium", "reset(library.make(NAME)).view()"),
        ("pettingzoo", "pettingzoo", "reset(library.make('aec', NAME)).view('player_0')"),
        ("openspiel", "pyspiel", "dealt(library.load_game('colorcore')).view(0)"),
    ],
)
def test_an_adapter_can_be_imported_again(extra, library, view):
    pytest.importorskip(library)
    code = f"""
import {library} as library
NAME = "colorcore/Campos-v0"

def reset(env):
    env.reset(seed=1)
    return pickle.loads(pickle.dumps(env)).unwrapped

def dealt(game):
    state = game.new_initial_state()
    while state.is_chance_node():
        state.apply_action(state.legal_actions()[0])
    return pickle.loads(pickle.dumps(state))

for _ in range(2):
    cc = imported_anew()
    import colorcore.adapters.{extra}
    assert type({view}) is cc.View
"""
    done = in_child(AGAIN + code)
    assert (done.returncode, done.stderr) == (0, "")
