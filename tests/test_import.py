"""`import colorcore` stays light, and can be done again."""

import subprocess
import sys

import pytest

from tests.games import in_child
from tests.test_docs import OPTIONAL

# Run in a new interpreter, since this one has imported everything.
SCRIPT = """
import sys
import numpy

class Missing:
    '''Asked last, so it hears of the optional libraries that are tried but not installed.'''
    def find_spec(name, *_):
        if name in {optional}:
            print(name)

sys.meta_path.append(Missing)
before = set(sys.modules)
{code}
print(*set(sys.modules) - before)
"""

PLAY = """
import colorcore as cc

game = cc.Game(seed=1)
game.play(cc.bots.GreedyBot(seed=1).choose(game.view(0)))
game.rollout(10)
cc.Game.from_json(game.to_json())
str(game), game.to_svg()
batch = cc.GameBatch(2, seed=1)
batch.step(batch.policy_actions())
"""


def loaded_by(code):
    """The modules that `code` adds to NumPy's."""
    command = [sys.executable, "-c", SCRIPT.format(code=code, optional=OPTIONAL)]
    return set(subprocess.check_output(command, text=True, timeout=120).split())


def libraries(modules):
    packages = {module.partition(".")[0] for module in modules}
    # `multiprocessing` adds an alias of `__main__`.
    return packages - sys.stdlib_module_names - {"numpy", "__mp_main__"}


@pytest.fixture(scope="module")
def imported():
    return loaded_by("import colorcore")


def test_import_loads_no_other_library(imported):
    assert libraries(imported) == {"colorcore"}


@pytest.mark.parametrize("part", ["adapters", "cli", "reference", "table", "web"])
def test_import_leaves_out_a_part_that_few_need(imported, part):
    assert f"colorcore.{part}" not in imported


def test_import_leaves_out_the_slow_parts_of_the_standard_library(imported):
    slow = {"argparse", "asyncio", "concurrent.futures", "logging", "multiprocessing", "ssl"}
    assert imported & slow == set()


def test_playing_loads_no_other_library():
    assert libraries(loaded_by(PLAY)) == {"colorcore"}


def test_the_command_loads_only_the_base_install():
    code = "from colorcore import cli\n"
    code += "for name in cli.COMMANDS: __import__(f'colorcore.cli.{name}')"
    modules = loaded_by(code)
    assert "colorcore.cli.rollout" in modules
    assert libraries(modules) <= libraries(loaded_by("import tqdm.auto")) | {"colorcore"}


AGAIN = """
import pickle, sys, warnings
from unittest import mock
import numpy

warnings.simplefilter("error")

def imported_anew():
    for name in [name for name in sys.modules if name.startswith("colorcore")]:
        del sys.modules[name]
    import colorcore
    return colorcore
"""


def test_a_second_import_works_like_the_first_and_with_it():
    code = """
def check(maker, user):
    game = maker.Game(seed=1)
    game.play(user.bots.GreedyBot().choose(game.view(0)))
    assert type(game.copy()) is type(game.view(0).sample()) is user.Game
    assert user.Game.from_json(game.to_json()) == pickle.loads(pickle.dumps(game)) == game
    assert user.engine.game.View is type(user.GameBatch.from_games([game])[0].view(0))
    assert user.arena([maker.bots.RandomBot()] * 2, 2, workers=1).games == 2
    refusals = {
        user.IllegalMoveError: lambda: game.play("x0,0"),
        user.NotationError: lambda: game.play("nonsense"),
        user.SetupError: lambda: maker.Board(["RGB@0,0/0"] * 2),
        user.RecordError: lambda: maker.Game.from_json("{}"),
    }
    for error, call in refusals.items():
        try:
            call()
        except error:
            continue
        raise AssertionError(error)

first = imported_anew()
check(first, first)
with mock.patch.dict(sys.modules):
    second = imported_anew()
    assert second is not first
    for pair in (second, second), (first, second), (second, first):
        check(*pair)
check(first, first)
"""
    done = in_child(AGAIN + code)
    assert (done.returncode, done.stderr) == (0, "")
