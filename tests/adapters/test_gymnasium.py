"""The Gymnasium environment: under its checker and sb3-contrib, and against a plain game."""
# ruff: noqa: E402

import copy
import pickle

import numpy as np
import pytest

import colorcore as cc
from tests.positions import NINE_TILES, extremes, with_full_hands

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env, data_equivalence

import colorcore.adapters.gymnasium


def make(**settings):
    return gymnasium.make("colorcore/Campos-v0", **settings).unwrapped


class Last:
    """Answers with a move, not an id, and notes the seats that it was given."""

    def __init__(self):
        self.seats = set()

    def choose(self, view):
        self.seats.add(view.player)
        return view.move_of(view.legal_actions()[-1])


def episode(env, **reset):
    """What the reset and each step return, while the agent plays greedily."""
    results, bot = [env.reset(**reset)], cc.bots.GreedyBot(1)
    while not env.view().is_over:
        results.append(env.step(bot.choose(env.view())))
    return results


@pytest.mark.parametrize(
    "settings",
    [{}, {"players": 3, "opponents": "greedy", "reward": "points"}, {"players": 4, "seat": 3}],
)
def test_check_env(settings):
    pytest.importorskip("resvg_py")
    check_env(make(**settings))


@pytest.mark.long
def test_maskable_ppo_trains_on_it():
    contrib = pytest.importorskip("sb3_contrib")
    env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make("colorcore/Campos-v0"))
    model = contrib.MaskablePPO("MlpPolicy", env, n_steps=64, n_epochs=1, seed=1, device="cpu")
    before = model.policy.parameters_to_vector()
    model.learn(128)
    assert not np.array_equal(model.policy.parameters_to_vector(), before)
    # One illegal action would have cut an episode short.
    assert min(env.length_queue) > 15


@pytest.mark.parametrize("reward", ["win", "points"])
@pytest.mark.parametrize(("players", "seat"), [(2, 0), (2, 1), (3, 1), (4, 3)])
def test_an_episode_is_the_game_of_its_seed(players, seat, reward):
    env = make(players=players, seat=seat, reward=reward, opponents=Last())
    game, bot, total = cc.Game(players, seed=3), cc.bots.GreedyBot(1), 0

    def answer():
        while not game.is_over and game.current_player != seat:
            game.play(game.legal_actions()[-1])

    seen, info = env.reset(seed=3)
    answer()
    while not game.is_over:
        assert np.array_equal(env.action_masks(), game.action_mask())
        action = bot.choose(env.view())
        seen, gain, terminated, truncated, info = env.step(action)
        game.play(action)
        answer()
        total += gain
        assert np.array_equal(seen, game.view(seat).observation())
        assert np.array_equal(info["action_mask"], game.action_mask() | game.is_over)
        assert (info["seat"], tuple(info["scores"])) == (seat, game.scores)
        assert (terminated, truncated) == (game.is_over, False)
        if reward == "points":
            assert total == game.scores[seat]
        elif not terminated:
            assert gain == 0
    if reward == "win":
        assert total == pytest.approx(1 if game.winners == (seat,) else -1 / (players - 1))


def test_opponents_sit_in_the_order_of_play():
    bots = [Last(), Last()]
    episode(make(players=4, seat=2, opponents=[bots[0], "greedy", bots[1]]), seed=1)
    assert [bot.seats for bot in bots] == [{3}, {1}]


def test_a_seed_repeats_seats_deals_and_baselines():
    env = make(players=3, opponents=[cc.bots.GreedyBot(), cc.bots.RandomBot()])
    first, second = ([episode(env, seed=1), episode(env)] for _ in range(2))
    assert data_equivalence(first, second, exact=True)
    assert {env.reset()[1]["seat"] for _ in range(30)} == {0, 1, 2}


@pytest.mark.parametrize("action", [4608, -1, 4664, 2**70, np.array(4640)])
def test_an_illegal_action_ends_the_episode(action):
    env = make(seat=0)
    start, _ = env.reset(seed=1)
    seen, reward, terminated, _, info = env.step(action)
    assert (reward, terminated) == (-1, True)
    assert info["illegal_action"] == cc.Game(seed=1).why_illegal(action)
    assert np.array_equal(seen, start)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_a_wrong_type_or_a_failing_bot_changes_nothing():
    class Cheat:
        def choose(self, view):
            return "x0,0"

    env = make(seat=0, opponents=Cheat())
    env.reset(seed=1)
    env.step(0)
    view = env.view()
    with pytest.raises(TypeError):
        env.step(1.0)
    with pytest.raises(cc.IllegalMoveError, match="x0,0"):
        env.step(view.legal_actions()[0])
    assert env.view() == view


@pytest.mark.parametrize("copies", [True, False])
def test_arrays_are_reused_only_on_request(copies):
    (first, first_info), (second, *_, second_info), *_ = episode(make(copy=copies), seed=1)
    assert np.shares_memory(first, second) != copies
    assert np.shares_memory(first_info["action_mask"], second_info["action_mask"]) != copies


@pytest.mark.parametrize("game", extremes())
def test_hand_made_positions_fit_the_space(game):
    env = make(seat=0, opponents="greedy")
    results = episode(env, seed=1, options={"game": game})
    assert np.array_equal(results[0][0], game.view(0).observation())
    assert all(result[0] in env.observation_space for result in results)


def test_a_game_that_ends_before_the_agent_moves_is_dealt_again():
    env = make(players=4, seat=3, rules=NINE_TILES, opponents="greedy")
    assert all(env.reset(seed=seed)[1]["action_mask"].any() for seed in range(30))
    with pytest.raises(cc.SetupError, match="before the agent's first move"):
        make(seat=1).reset(options={"game": with_full_hands(["RGB@0,0/0"])})


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))])
def test_a_copy_goes_on_alike(clone):
    env = make(seat=0)
    env.reset(seed=1)
    env.step(0)
    twin, action = clone(env), env.view().legal_actions()[0]
    assert data_equivalence(env.step(action), twin.step(action), exact=True)
    assert data_equivalence(episode(env), episode(twin), exact=True)


def test_text_shows_the_agents_view(capsys):
    env = make(seat=1, render_mode="ansi")
    env.reset(seed=1)
    assert env.render() == str(env.view())
    make(seat=1, render_mode="human").reset(seed=1)
    assert capsys.readouterr().out == f"{env.view()}\n"


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"players": 1}, cc.SetupError, "players"),
        ({"seat": 2}, cc.SetupError, "seat"),
        ({"reward": "margin"}, cc.SetupError, "reward"),
        ({"opponents": "best"}, cc.SetupError, "opponent"),
        ({"opponents": ["greedy"] * 2}, cc.SetupError, "each of 1 other"),
        ({"opponents": cc.bots.GreedyBot}, TypeError, "choose"),
        ({"opponents": None}, TypeError, "choose"),
        ({"rules": "edge"}, TypeError, "rules"),
        ({"copy": "no"}, TypeError, "copy"),
    ],
)
@pytest.mark.parametrize("build", [gymnasium.make, gymnasium.make_vec])
def test_bad_settings(build, settings, error, message):
    with pytest.raises(error, match=message):
        build("colorcore/Campos-v0", **settings)


def test_calls_before_a_reset_say_so():
    env = make()
    for call in env.action_masks, env.view, env.render, lambda: env.step(0):
        with pytest.raises(gymnasium.error.ResetNeeded):
            call()
