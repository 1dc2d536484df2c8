"""The PettingZoo environment, under PettingZoo's own tests and against a plain game."""
# ruff: noqa: E402

import copy
import pickle
import warnings

import numpy as np
import pytest

import colorcore as cc
from tests.games import advanced
from tests.positions import extremes

pettingzoo = pytest.importorskip("pettingzoo")

# PettingZoo's own tests import its games in a way that it has deprecated.
with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from pettingzoo import test as official
from pettingzoo.utils import wrappers

from colorcore.adapters.pettingzoo import env

# These remarks fit any environment with a mask in its observation, or with signed features.
pytestmark = pytest.mark.filterwarnings(
    "ignore:Observation space for each agent probably",
    "ignore:The observation contains negative",
    "ignore:Action mask numpy array is all zeros",
)


def dealt(seed=1, **settings):
    table = env(**settings)
    table.reset(seed=seed)
    return table


@pytest.mark.parametrize("players", [2, 3, 4])
def test_api_and_seeds(players):
    official.api_test(env(players), num_cycles=100)
    official.seed_test(lambda: env(players))


def test_it_is_in_the_registry():
    assert pettingzoo.make("aec", "colorcore/Campos-v0", players=3).max_num_agents == 3


def test_rendering(capsys):
    pytest.importorskip("resvg_py")
    official.render_test(env)
    capsys.readouterr()
    table = dealt(render_mode="human")
    assert capsys.readouterr().out == f"{table.view('player_0')}\n"
    assert dealt(render_mode="ansi").render() == str(table.view("player_0"))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_an_episode_is_the_game_of_its_seed(players):
    rules, bot, rewards = cc.Rules("edge"), cc.bots.GreedyBot(1), {}
    table, game = dealt(7, players=players, rules=rules), cc.Game(players, seed=7, rules=rules)
    for agent in table.agent_iter():
        seen, reward, terminated, truncated, info = table.last()
        view = game.view(int(agent[-1]))
        assert table.view(agent) == view
        assert np.array_equal(seen["observation"], view.observation())
        assert np.array_equal(seen["action_mask"], view.action_mask())
        assert (terminated, truncated) == (game.is_over, False)
        if terminated:
            rewards[view.player] = reward
            assert info == {"scores": game.scores}
            table.step(None)
        else:
            assert reward == 0
            game.play(action := bot.choose(view))
            table.step(np.int32(action))
    [winner] = game.winners
    losses = dict.fromkeys(range(players), -1 / (players - 1))
    assert rewards == pytest.approx(losses | {winner: 1})


def test_only_the_mover_has_a_mask_and_arrays_are_new():
    table = dealt()
    assert not table.observe("player_1")["action_mask"].any()
    first, second = table.observe("player_0"), table.observe("player_0")
    assert first["action_mask"].dtype == np.int8
    assert not any(np.shares_memory(first[key], second[key]) for key in first)


def test_later_resets_follow_from_the_seed():
    tables = dealt(), dealt()
    first = tables[0].view("player_0")
    for table in tables:
        table.reset()
    assert tables[0].view("player_0") == tables[1].view("player_0") != first


@pytest.mark.parametrize("game", extremes())
def test_hand_made_positions_fit_the_space(game):
    table, bot, before = env(), cc.bots.GreedyBot(1), game.copy()
    table.reset(options={"game": game})
    assert table.view("player_0") == game.view(0)
    for agent in table.agent_iter():
        seen, _, terminated, _, _ = table.last()
        assert table.observation_space(agent).contains(seen)
        table.step(None if terminated else bot.choose(table.view(agent)))
    assert game == before


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))])
def test_a_copy_keeps_the_game_and_the_deals_to_come(clone):
    table = dealt(players=3)
    table.step(0)
    twin = clone(table)
    assert twin.view("player_0") == table.view("player_0")
    table.reset()
    assert len(twin.view("player_0").history) == 1
    twin.reset()
    assert twin.view("player_0") == table.view("player_0")


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda table: table.step(4608), cc.IllegalMoveError),
        (lambda table: table.step(-1), cc.IllegalMoveError),
        (lambda table: table.step(None), TypeError),
        (lambda table: table.step(0.0), TypeError),
        (lambda table: table.observe("player_2"), cc.SetupError),
        (lambda table: table.reset(seed=-1), cc.SetupError),
        (lambda table: table.reset(options=[]), TypeError),
        (lambda table: table.reset(options={"game": "a game"}), TypeError),
        (lambda table: table.reset(options={"game": cc.Game(3)}), cc.SetupError),
        (lambda table: table.reset(options={"game": advanced(cc.Game(), 99)}), cc.SetupError),
        (lambda _: env(5), cc.SetupError),
        (lambda _: env(render_mode="svg"), cc.SetupError),
    ],
)
def test_a_bad_call_changes_nothing(call, error):
    table = dealt()
    with pytest.raises(error):
        call(table)
    assert table.view("player_0") == dealt().view("player_0")


def test_calls_before_a_reset_say_so():
    table = env()
    for call in table.last, table.render, table.agent_iter, lambda: table.step(0):
        with pytest.raises(cc.ColorcoreError, match="reset"):
            call()


def test_the_wrapper_that_ends_a_game_on_an_illegal_move_works():
    table = wrappers.TerminateIllegalWrapper(env(), illegal_reward=-1)
    table.reset(seed=1)
    table.step(4608)
    rewards = {}
    for agent in table.agent_iter():
        rewards[agent] = table.last()[1]
        table.step(None)
    assert rewards == {"player_0": -1, "player_1": 0}


def test_copies_of_a_new_environment_deal_different_games():
    new, seen = env(), set()
    for twin in (copy.deepcopy(new) for _ in range(3)):
        twin.reset()
        seen.add(twin.view("player_0"))
    assert len(seen) == 3
