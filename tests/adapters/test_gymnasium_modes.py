"""What must be alike in the native vector environment and in Gymnasium's own."""
# ruff: noqa: E402

import copy

import numpy as np
import pytest

import colorcore as cc

gymnasium = pytest.importorskip("gymnasium")

import colorcore.adapters.gymnasium

NAMES = ["colorcore/Campos-v0", "colorcore/CamposOutcomes-v0"]


class Cheat:
    def choose(self, view):
        return "x0,0"


@pytest.mark.parametrize("mode", [None, "sync", "async"])
@pytest.mark.parametrize("name", NAMES)
def test_a_row_that_has_ended_allows_every_action(name, mode):
    envs, ends = gymnasium.make_vec(name, 2, vectorization_mode=mode), 0
    _, info = envs.reset(seed=1)
    for _ in range(45):
        _, _, terminated, _, info = envs.step(info["action_mask"].argmax(1))
        assert info["action_mask"].all(1).tolist() == terminated.tolist()
        assert info["action_mask"].any(1).all()
        ends += terminated.sum()
    envs.close()
    assert ends == 2


@pytest.mark.parametrize("mode", [None, "sync"])
@pytest.mark.parametrize("name", NAMES)
def test_max_episode_steps_truncates(name, mode):
    envs = gymnasium.make_vec(name, 2, vectorization_mode=mode, max_episode_steps=5)
    _, info = envs.reset(seed=1)
    for step in range(1, 19):
        _, _, terminated, truncated, info = envs.step(info["action_mask"].argmax(1))
        assert (terminated.tolist(), truncated.tolist()) == ([False] * 2, [step % 6 == 5] * 2)
        # A learner looks ahead from a truncated game, so that keeps its real mask.
        assert info["action_mask"].any(1).all()
        assert not info["action_mask"].all(1).any()


@pytest.mark.parametrize("mode", [None, "sync"])
def test_the_other_arguments_of_make_are_taken(mode):
    envs = gymnasium.make_vec(NAMES[0], 1, mode, max_episode_steps=-1, disable_env_checker=True)
    _, info = envs.reset(seed=1)
    assert envs.step(info["action_mask"].argmax(1))[3].tolist() == [False]


def test_max_episode_steps_is_checked():
    with pytest.raises(cc.SetupError, match="max_episode_steps"):
        gymnasium.make_vec(NAMES[0], 2, max_episode_steps=0)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_an_error_in_a_worker_arrives_as_itself():
    envs = gymnasium.make_vec(NAMES[0], 1, vectorization_mode="async", opponents=Cheat(), seat=1)
    with pytest.raises(cc.IllegalMoveError, match=r"^x0,0 belongs to the other") as raised:
        envs.reset(seed=1)
    envs.close(terminate=True)
    assert raised.value.reason is cc.Reason.WRONG_PHASE


@pytest.mark.parametrize(
    "error",
    [cc.IllegalMoveError("no", "splits"), cc.BotError("no", 1, "{}"), cc.SetupError("no")],
)
def test_every_error_can_be_made_from_itself(error):
    again = type(error)(error)
    assert (str(again), vars(again)) == ("no", vars(error))


@pytest.mark.parametrize("name", NAMES)
def test_copies_of_a_new_environment_deal_different_games(name):
    for env in gymnasium.make(name), gymnasium.make_vec(name, 2):
        firsts = [copy.deepcopy(env).reset()[0] for _ in range(4)]
        assert not all(np.array_equal(firsts[0], other) for other in firsts[1:])
