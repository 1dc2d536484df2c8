"""Every public call has types that can be read, and results that can be named and pickled."""

import dataclasses
import importlib
import inspect
import pickle
import typing
from itertools import chain, starmap

import numpy as np
import pytest

import colorcore as cc
from tests.games import dismantling, played
from tests.test_public_names import PUBLIC, exports, members


def functions(name, value):
    """The function itself, or the methods and properties of a class."""
    if inspect.isfunction(value):
        yield name, value
    elif inspect.isclass(value):
        if dataclasses.is_dataclass(value):
            yield name, value
        for member in ("__init__", *members(value)):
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


def answers(value):
    """What the properties give, and the methods that need no argument and change nothing."""
    for name in {*members(type(value))} - {"undo", "reset"}:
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


def test_a_result_of_arrays_prints_a_line_for_each():
    scores = np.arange(200, dtype=np.int32).reshape(100, 2)
    assert repr(cc.Rollouts(scores, scores[:3, 0], np.array([1 / 3, 2 / 3]))).splitlines() == [
        "Rollouts(",
        "    scores=[[  0,   1],",
        "            [  2,   3],",
        "            ...,",
        "            [196, 197],",
        "            [198, 199]],  # int32, (100, 2)",
        "    lengths=[0, 2, 4],  # int32, (3,)",
        "    win_rates=[0.333, 0.667],  # float64, (2,)",
        ")",
    ]
