"""Stable-Baselines3's `VecEnv`, against the Gymnasium environment that it wraps."""

import copy

import numpy as np
import pytest

import colorcore as cc
from tests.adapters.stored import Last

pytest.importorskip("sb3_contrib")

import gymnasium
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecMonitor

from colorcore.adapters.sb3 import CamposVecEnv

NAMES = ["colorcore/Campos-v0", "colorcore/CamposOutcomes-v0"]


def assert_first_info(env, infos):
    expected = {key: rows[0] for key, rows in infos.items() if not key.startswith("_")}
    np.testing.assert_equal(env.reset_infos, [expected])


@pytest.mark.parametrize("limit", [None, 7])
@pytest.mark.parametrize("name", NAMES)
def test_it_is_the_same_environment_with_resets_in_the_same_step(name, limit):
    settings = {"opponents": Last(), "reward": "lead", "max_episode_steps": limit}
    plain, env = (gymnasium.make_vec(name, 1, **settings) for _ in range(2))
    env, ends = CamposVecEnv(env), 0
    env.seed(5)
    first, infos = plain.reset(seed=5)
    assert np.array_equal(env.reset(), first)
    assert_first_info(env, infos)
    for _ in range(90):
        masks = np.stack(env.env_method("action_masks"))
        assert np.array_equal(masks, plain.action_masks())
        assert 0 < masks.sum() < masks.size
        seen, rewards, done, [info] = env.step(masks.argmax(1))
        expected, gains, terminated, truncated, infos = plain.step(masks.argmax(1))
        assert (rewards[0], done[0]) == (gains[0], terminated[0] | truncated[0])
        if done[0]:
            assert np.array_equal(info["terminal_observation"], expected[0])
            assert info["TimeLimit.truncated"] == (limit is not None)
            assert (info["seat"], *info["scores"]) == (infos["seat"][0], *infos["scores"][0])
            expected, *_, infos = plain.step([0])
            assert_first_info(env, infos)
            ends += 1
        assert np.array_equal(seen, expected)
    assert ends >= 2


def test_only_the_rows_that_ended_begin_anew():
    env = CamposVecEnv(gymnasium.make_vec(NAMES[0], 2, seat=0))
    env.reset()
    seen, rewards, _, infos = env.step(np.array([env.action_masks()[0].argmax(), 4663]))
    assert (rewards.tolist(), seen[:, :32, 0].sum(1).tolist()) == ([0, -1], [2, 1])
    assert (infos[0], infos[1]["illegal_action"]) == ({}, cc.Reason.TILE_ACTION_FIRST)


@pytest.mark.long
def test_maskable_ppo_plays_whole_legal_games_on_it():
    env = VecMonitor(CamposVecEnv(gymnasium.make_vec(NAMES[1], 4)))
    model = MaskablePPO("MlpPolicy", env, n_steps=48, batch_size=192, n_epochs=1, seed=1).learn(192)
    assert min(episode["l"] for episode in model.ep_info_buffer) > 20


def test_misuse_is_refused():
    with pytest.raises(TypeError, match="native environment"):
        CamposVecEnv(gymnasium.make_vec(NAMES[0], 2, vectorization_mode="sync"))
    with pytest.raises(cc.SetupError, match="copy=True"):
        CamposVecEnv(gymnasium.make_vec(NAMES[0], 2, copy=False))
    env = CamposVecEnv(gymnasium.make_vec(NAMES[0], 2))
    with pytest.raises(cc.SetupError, match="method_name"):
        env.env_method("step")
    with pytest.raises(cc.SetupError, match="set for all"):
        env.set_attr("note", 1, indices=0)
    env.set_options([{}, {"game": cc.Game()}])
    with pytest.raises(cc.SetupError, match="no reset options"):
        env.reset()


@pytest.mark.parametrize("name", NAMES)
def test_copies_of_a_new_environment_deal_different_games(name):
    env = CamposVecEnv(gymnasium.make_vec(name, 2))
    assert len({copy.deepcopy(env).reset().tobytes() for _ in range(4)}) > 1
