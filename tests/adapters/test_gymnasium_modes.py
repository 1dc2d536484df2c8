"""What must be alike in the native vector environment and in Gymnasium's own."""
# ruff: noqa: E402

import copy

import numpy as np
import pytest

import colorcore as cc
from tests.adapters.stored import Last

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import data_equivalence
from gymnasium.vector import AutoresetMode, SyncVectorEnv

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


class BatchDeals(gymnasium.Wrapper):
    """A single environment that meets the deals of one row of the native one."""

    def __init__(self, env, row):
        super().__init__(env)
        self.batch, self.row = cc.GameBatch(3, seed=1), row

    def reset(self, *, seed=None, options=None):
        game = self.batch[self.row]
        self.batch.reset()
        return self.env.reset(options={"game": game})


@pytest.mark.parametrize("limit", [None, 11])
@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize("name", NAMES)
def test_each_autoreset_mode_gives_what_gymnasiums_own_does(name, mode, limit):
    settings = {"seat": 1, "opponents": Last(), "reward": "lead", "max_episode_steps": limit}
    ours = gymnasium.make_vec(name, 3, autoreset_mode=mode, **settings)
    theirs = SyncVectorEnv(
        [lambda row=row: BatchDeals(gymnasium.make(name, **settings), row) for row in range(3)],
        autoreset_mode=mode,
    )
    assert ours.autoreset_mode is ours.metadata["autoreset_mode"] is mode
    assert data_equivalence(ours.reset(seed=1), theirs.reset(), exact=True)
    ends = np.zeros(3, int)
    for step in range(80):
        actions = ours.action_masks().argmax(1)
        actions[0] = ours.single_action_space.n - 1 if step % 50 == 3 else actions[0]
        *_, terminated, truncated, _ = results = ours.step(actions)
        assert data_equivalence(results, theirs.step(actions), exact=True)
        ends += (rows := terminated | truncated)
        # Any mode takes a reset of some rows, whether or not they have ended.
        rows = (rows & (mode is AutoresetMode.DISABLED)) | [
            step == 20,
            step == 20,
            step in (5, 15, 20),
        ]
        if rows.any():
            seen, info = ours.reset(options={"reset_mask": rows})
            expected, their_info = theirs.reset(options={"reset_mask": rows})
            assert np.array_equal(seen, expected)
            assert np.array_equal(info["action_mask"][rows], their_info["action_mask"][rows])
    assert ends.min() >= 1


def test_without_autoreset_an_ended_row_refuses_the_step_until_it_is_reset():
    envs = gymnasium.make_vec(NAMES[0], 3, autoreset_mode="Disabled", seat=0)
    envs.reset(seed=1)
    seen = envs.step([0, -1, -1])[0]
    for row in 1, 2:
        with pytest.raises(gymnasium.error.ResetNeeded, match=f"row {row} is over"):
            envs.step(envs.action_masks().argmax(1))
        after, _ = envs.reset(options={"reset_mask": np.arange(3) == row})
        assert np.array_equal(after[0], seen[0])
    assert not envs.step(envs.action_masks().argmax(1))[2].any()


@pytest.mark.parametrize("build", [gymnasium.make, gymnasium.make_vec])
def test_each_environment_has_its_own_metadata(build):
    changed = build(NAMES[0]).metadata
    before = copy.deepcopy(changed)
    changed["autoreset_mode"] = AutoresetMode.DISABLED
    changed["render_modes"].clear()
    assert build(NAMES[0]).metadata == before


@pytest.mark.long
@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.DISABLED])
def test_torchrl_plays_whole_games(mode):
    torchrl = pytest.importorskip("torchrl.envs")
    torch = pytest.importorskip("torch")
    envs = gymnasium.make_vec(NAMES[0], 3, autoreset_mode=mode)

    def policy(tensordict):
        return tensordict.set("action", torch.from_numpy(envs.action_masks().argmax(1)))

    wrapped = torchrl.GymWrapper(envs, categorical_action_encoding=True)
    wrapped.set_seed(1)
    played = wrapped.rollout(80, policy, break_when_any_done=False)
    done = played["next", "done"][..., 0]
    # That entry of the observation says that the game is over.
    assert done.sum(1).tolist() == [2, 2, 2]
    assert torch.equal(played["next", "observation"][..., 42, 6] == 1, done)
    assert not played["observation"][..., 42, 6].any()
