"""The environments over groups of moves, against `outcomes()` of plain games."""
# ruff: noqa: E402

import numpy as np
import pytest

import colorcore as cc

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env

from colorcore.adapters.gymnasium import CamposOutcomesVectorEnv

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
NAME = "colorcore/CamposOutcomes-v0"


class Last:
    def choose(self, view):
        return view.actions[-1]


def answer(game, seat):
    while not game.is_over and game.current_player != seat:
        game.play(game.actions[-1])


def lead(game, seat):
    return game.scores[seat] - max(np.delete(game.scores, seat))


def assert_shows(game, seen, actions, mask):
    found = game.outcomes()
    count = len(found.actions)
    assert np.array_equal(seen[:count], found.features)
    assert not seen[count:].any()
    assert actions.tolist() == found.actions.tolist() + [-1] * (48 - count)
    assert mask.tolist() == [game.is_over or slot < count for slot in range(48)]


def test_gymnasiums_checker_passes():
    check_env(gymnasium.make(NAME).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_slot_plays_the_action_that_stands_for_its_group(players):
    env = gymnasium.make(NAME, players=players, opponents=Last(), reward="lead", seat=1)
    game, chooser = cc.Game(players, seed=3), np.random.default_rng(1)
    seen, info = env.reset(seed=3)
    answer(game, 1)
    while not game.is_over:
        assert_shows(game, seen, info["actions"], info["action_mask"])
        slot, before = chooser.choice(info["action_mask"].nonzero()[0]), lead(game, 1)
        game.play(info["actions"][slot])
        answer(game, 1)
        info["actions"][:] = 0
        seen, reward, terminated, _, info = env.step(slot)
        assert (reward, terminated) == (lead(game, 1) - before, game.is_over)
    assert_shows(game, seen, info["actions"], info["action_mask"])


@pytest.mark.parametrize("copy", [True, False])
def test_each_row_of_the_native_vector_is_a_series_of_such_games(copy):
    envs = gymnasium.make_vec(NAME, 3, players=3, opponents=Last(), reward="lead", copy=copy)
    assert type(envs) is CamposOutcomesVectorEnv
    deals, chooser = cc.GameBatch(3, 3, seed=2), np.random.default_rng(1)
    games, ends = list(deals), 0
    seen, info = envs.reset(seed=2)
    for game, seat in zip(games, info["seat"], strict=True):
        answer(game, seat)
    for _ in range(50):
        assert seen in envs.observation_space
        for row, game in enumerate(games):
            assert_shows(game, seen[row], info["actions"][row], info["action_mask"][row])
        slots = [chooser.choice(mask.nonzero()[0]) for mask in info["action_mask"]]
        ids = info["actions"][range(3), slots]
        seen[:], info["action_mask"][:], info["actions"][:] = 7, 0, 7
        seen, rewards, terminated, _, info = envs.step(slots)
        for row, (game, seat) in enumerate(zip(games, info["seat"], strict=True)):
            if game.is_over:
                deals.reset(np.arange(3) == row)
                games[row], ends = deals[row], ends + 1
                answer(games[row], seat)
                assert rewards[row] == 0
            else:
                before = lead(game, seat)
                game.play(ids[row])
                answer(game, seat)
                assert rewards[row] == lead(game, seat) - before
            assert terminated[row] == games[row].is_over
    assert ends >= 3


@pytest.mark.parametrize("mode", [None, "sync"])
def test_an_empty_or_missing_slot_ends_the_episode(mode):
    envs = gymnasium.make_vec(NAME, 4, vectorization_mode=mode)
    envs.reset(seed=1)
    _, rewards, terminated, _, info = envs.step(np.array([0, 47, 48, -48]))
    assert (rewards.tolist(), terminated.tolist()) == ([0, -1, -1, -1], [False, True, True, True])
    assert list(info["illegal_action"][1:]) == [cc.Reason.NO_SUCH_ACTION] * 3


def test_a_move_is_no_slot():
    env = gymnasium.make(NAME)
    env.reset(seed=1)
    with pytest.raises(TypeError, match="action must be an integer"):
        env.unwrapped.step("x0,0")
