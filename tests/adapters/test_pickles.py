"""Pickles of every environment, as each release wrote them, and as they are written today.

Add to tests/data, but never change or regenerate what is there.
"""

import copy
import inspect
import io
import json
import pickle

import pytest

from tests.adapters.stored import course
from tests.games import DATA

FILES = [f"{path.parts[-3]}/{path.stem}" for path in sorted(DATA.glob("v?/environments/*.pickle"))]
COURSES = {
    f"{path.parts[-3]}/{name}": expected
    for path in sorted(DATA.glob("v?/environments/courses.json"))
    for name, expected in json.loads(path.read_bytes()).items()
}
LIBRARIES = {
    "single": "gymnasium",
    "vector": "gymnasium",
    "sb3": "sb3_contrib",
    "pettingzoo": "pettingzoo",
    "openspiel": "pyspiel",
}
RELEASES = pytest.mark.parametrize("release", ["v1", "v2"])


def stored(file):
    release, name = file.split("/")
    pytest.importorskip(LIBRARIES[name.partition("_")[0]])
    return pickle.loads((DATA / release / "environments" / f"{name}.pickle").read_bytes())


class PublicOnly(pickle.Unpickler):
    def find_class(self, module, name):
        found = super().find_class(module, name)
        if module.startswith("colorcore"):
            assert name in inspect.getmodule(found).__all__
        return found


@pytest.fixture(params=["as it is", "written again"])
def load(request):
    if request.param == "as it is":
        return stored
    return lambda file: PublicOnly(io.BytesIO(pickle.dumps(stored(file)))).load()


@pytest.mark.parametrize("file", COURSES)
def test_it_goes_on_as_it_did_in_its_release(load, file):
    assert course(file.partition("/")[2], load(file)) == COURSES[file]


@RELEASES
def test_rows_that_had_just_ended_still_show_their_last_position(load, release):
    envs = load(f"{release}/vector")
    # The last row ended by an illegal action.
    assert envs.action_masks().all(1).tolist() == [True, False, False, True]
    assert [frame.split(":")[0] for frame in envs.render()] == ["over", *["dismantle"] * 3]


@RELEASES
@pytest.mark.parametrize("name", ["single_greedy", "vector_bots"])
def test_built_in_opponents_play_on(load, release, name):
    assert len(set(course(name, load(f"{release}/{name}")))) == 70


@RELEASES
def test_one_that_was_never_reset_has_its_settings(load, release):
    envs = load(f"{release}/vector_new")
    seen, info = envs.reset(seed=1)
    assert (seen.shape, info["seat"].tolist()) == ((1, 43, 24), [0])
    assert (envs.spec.id, envs.autoreset_mode.value) == ("colorcore/Campos-v0", "NextStep")


@RELEASES
def test_an_openspiel_game(load, release):
    game = load(f"{release}/openspiel_game")
    assert (game.num_players(), game.get_parameters()["removal"]) == (3, "edge")
    assert game.new_initial_state().is_chance_node()


def test_an_observer_fills_its_tensor(load):
    observer, state = load("v2/openspiel_observer"), stored("v2/openspiel")
    observer.set_from(state, 1)
    assert observer.tensor.tolist() == state.information_state_tensor(1)


def test_every_class_has_a_pickle():
    objects = list(map(stored, FILES))
    from colorcore.adapters import gymnasium, openspiel, pettingzoo, sb3

    modules = gymnasium, openspiel, pettingzoo, sb3
    exported = [getattr(module, name) for module in modules for name in module.__all__]
    kinds = {type(one.unwrapped if hasattr(one, "env") else one) for one in objects}
    assert kinds == set(filter(inspect.isclass, exported))


@pytest.mark.parametrize("file", ["v1/single_greedy", "v1/vector", "v1/pettingzoo"])
def test_a_copy_keeps_what_a_user_adds_and_nothing_of_the_old_release(file):
    env = stored(file)
    assert not {"_tables", "_masks", "_observations"} & vars(env).keys()
    added = {"_state": 1, "_masks": 2, "_ids": 3}
    vars(env).update(added)
    twin = copy.deepcopy(env)
    assert {name: getattr(twin, name) for name in added} == added
