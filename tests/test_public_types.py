"""Every public call has types that can be read, and results that can be named and pickled."""

import copy
import dataclasses
import importlib
import inspect
import pickle
import subprocess
import sys
import typing
import weakref
from collections.abc import Callable
from itertools import chain, starmap

import numpy as np
import pytest

import colorcore as cc
from tests.games import dismantling, played
from tests.test_docs import ROOT, script_of
from tests.test_pickles import FILES, stored
from tests.test_public_names import PUBLIC, exports, member_names


def functions(name, value):
    """The function itself, or the methods and properties of a class."""
    if inspect.isfunction(value):
        yield name, value
    elif inspect.isclass(value):
        if dataclasses.is_dataclass(value):
            yield name, value
        for member in ("__init__", *member_names(value)):
            found = getattr(value, member, None)
            found = getattr(found, "fget", getattr(found, "func", found))
            if inspect.isroutine(found):
                yield f"{name}.{member}", found


def classes_in(hint):
    yield from filter(inspect.isclass, [typing.get_origin(hint) or hint])
    for part in typing.get_args(hint):
        yield from classes_in(part)


@pytest.mark.parametrize(("module", "names"), list(exports()))
def test_hints_can_be_read_and_results_have_exported_types(module, names):
    try:
        loaded = importlib.import_module(module)
    except ImportError as error:
        pytest.skip(str(error))
    own = {name: getattr(loaded, name) for name in names}
    exported, faults = [*PUBLIC.values(), *own.values()], []
    for name, function in chain(*starmap(functions, own.items())):
        try:
            result = typing.get_type_hints(function).get("return")
        except (NameError, TypeError) as error:
            faults.append(f"{name}: {error}")
            continue
        ours = (kind for kind in classes_in(result) if kind.__module__.startswith("colorcore"))
        faults += [f"{name}: {kind} is not exported" for kind in ours if kind not in exported]
    assert not faults


def has_plain_number(hint):
    """A callback may expect one, since colorcore calls it."""
    if typing.get_origin(hint) is Callable:
        return False
    return hint is int or hint is float or any(map(has_plain_number, typing.get_args(hint)))


@pytest.mark.parametrize(("module", "names"), list(exports()))
def test_a_parameter_that_takes_a_number_takes_numpys_too(module, names):
    loaded = pytest.importorskip(module, exc_type=ImportError)
    own = {name: getattr(loaded, name) for name in names}
    made_by_us = [*map(type, RESULTS.values()), cc.PlayedMove, cc.BotError, cc.bots.Repeatable]
    called = {name: value for name, value in own.items() if value not in made_by_us}
    plain = [
        f"{name}: {parameter}"
        for name, function in chain(*starmap(functions, called.items()))
        if not inspect.isclass(function)
        for parameter, hint in typing.get_type_hints(function).items()
        # Stable-Baselines3 gives `indices` their type.
        if parameter not in ("return", "indices") and has_plain_number(hint)
    ]
    assert not plain, ", ".join(plain)


TYPED = """
from concurrent.futures import Future
from typing import Any

import numpy as np

import colorcore as cc

two, half = np.int64(2), np.float32(0.5)
game = cc.Game(two, seed=np.uint64(1), rules=cc.Rules(tiles=["RGB"] * 9))
game.play(game.actions[two])
game.is_legal(cc.Place("RGB", np.array([1, 2]), two)) or game.why_illegal(cc.Remove([two, 0]))
game.actions.index(game.actions[-1], two, two * 99)
cc.LegalActions(game.preview().actions)
game.view(two - 2).evaluate(two, game.preview().actions, threads=two)
cc.Game.from_position(
    ["RGB@0,0/0"],
    tiles=[[], []],
    cards=[["R>G:B"], two],
    scores=np.array([1, 2]),
    phase="dismantle",
    current_player=two - 1,
    actions_left=two,
)
cc.GameBatch(two, two, threads=two).step([two * 3, two * 3])
cc.bots.SearchBot(seconds=half, threads=two, root_noise=half)


class Inline:
    def submit(self, call: Any, *arguments: Any) -> Future[Any]:
        future: Future[Any] = Future()
        future.set_result(call(*arguments))
        return future


bot = cc.bots.RandomBot(two)
cc.arena([bot, bot], two, executor=Inline(), sprt=(half, two))
"""


@pytest.mark.long
def test_mypy_takes_what_the_docs_allow_and_show(tmp_path):
    (tmp_path / "typed.py").write_text(TYPED, encoding="utf-8")
    subprocess.run([sys.executable, "typed.py"], cwd=tmp_path, check=True)
    for name in "tutorial", "guides/rollouts", "guides/training":
        script = script_of((ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8"))
        (tmp_path / f"{name.replace('/', '_')}.py").write_text(script, encoding="utf-8")
    options = "--ignore-missing-imports", "--allow-redefinition", "--follow-imports=silent"
    command = sys.executable, "-m", "mypy", *options, "."
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def answers(value):
    """What its properties give, and methods that change nothing and need no argument or extra."""
    for name in {*member_names(type(value))} - {"undo", "reset", "to_png"}:
        found = getattr(value, name)
        if callable(found):
            try:
                inspect.signature(found).bind()
            except TypeError:
                continue
            found = found()
        yield found


def test_every_result_can_be_pickled():
    game, batch = played(5), cc.GameBatch(2, seed=1)
    view = game.view(game.current_player)
    results = [
        *chain(*map(answers, (game, view, game.board, game.rules, batch))),
        game.board.regions("R"),
        game.rollout(2),
        view.evaluate(1),
        batch.step(batch.policy_actions()),
        cc.solve(dismantling()),
        cc.bots.SearchBot(simulations=2).analyze(view),
    ]
    assert {cc.LegalActions, cc.Preview, cc.BatchPreview, cc.Outcomes} < {*map(type, results)}
    for result in results:
        other = pickle.loads(pickle.dumps(result))
        assert type(other) is (dict if isinstance(result, dict) else type(result))
        assert repr(other) == repr(result) or other == result


STORED = {file.stem: stored("v2", file.stem) for file in FILES if file.stem != "dataset"}
RESULTS = {
    name: value
    for name, value in STORED.items()
    if dataclasses.is_dataclass(value) and not isinstance(value, (*cc.Move.__args__, cc.Rules))
    if not isinstance(value, (cc.Tile, cc.Card))
}


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_compares_by_every_field(name):
    result = RESULTS[name]
    assert (result == stored("v2", name)) is True
    assert [other for other in STORED if STORED[other] == result] == [name]
    for field in dataclasses.fields(result):
        value, changed = getattr(result, field.name), copy.copy(result)
        is_array = isinstance(value, np.ndarray)
        for other in (value == 0, value[None], None) if is_array else ("other",):
            vars(changed)[field.name] = other
            assert (changed != result) is (result != changed) is True


def test_results_of_the_same_call_are_equal():
    game = played(5)
    assert game.preview() == game.preview() != played(6).preview()
    assert game.rollout(9, seed=1) == game.rollout(9, seed=1) != game.rollout(9, seed=2)
    ratings = dataclasses.replace(STORED["ratings"], crosstable=np.full((2, 2), np.nan))
    assert ratings == copy.deepcopy(ratings)


def test_the_leaves_that_a_guide_gets_equal_their_copies():
    equal = []

    def guide(leaves):
        equal.append(leaves == copy.deepcopy(leaves) and copy.deepcopy(leaves) == leaves)
        return np.zeros(len(leaves.actions)), np.zeros((len(leaves), 2))

    cc.bots.SearchBot(simulations=2, guide=guide).choose(cc.Game(seed=1).view(0))
    assert set(equal) == {True}


@pytest.mark.parametrize("name", [name for name in STORED if type(STORED[name]) in PUBLIC.values()])
def test_an_object_of_every_public_class_has_weak_references(name):
    assert weakref.ref(STORED[name])() is STORED[name]


def test_a_result_of_arrays_prints_a_line_for_each():
    scores = np.arange(200, dtype=np.int32).reshape(100, 2)
    assert repr(cc.Step(np.array([1 / 3, 2 / 3]), scores, scores[:3, 0])).splitlines() == [
        "Step(",
        "    rewards=[0.333, 0.667],  # float64, (2,)",
        "    scores=[[  0,   1],",
        "            [  2,   3],",
        "            ...,",
        "            [196, 197],",
        "            [198, 199]],  # int32, (100, 2)",
        "    done=[0, 2, 4],  # int32, (3,)",
        ")",
    ]
