"""`import colorcore` stays light: NumPy, the standard library and nothing else."""

import subprocess
import sys

import pytest

# Run in a new interpreter, since this one has imported everything.
SCRIPT = """
import sys
import numpy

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
    command = [sys.executable, "-c", SCRIPT.format(code=code)]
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
