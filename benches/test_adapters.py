"""The adapters against their libraries' own games. Both sides run one loop, with no wrapper."""

import random

import numpy as np
import pyspiel
import pytest
from pettingzoo.classic.connect_four import connect_four
from pettingzoo.classic.tictactoe import tictactoe

import colorcore.adapters.openspiel  # noqa: F401
from colorcore.adapters import pettingzoo


def aec_loop(env, games):
    def work():
        actions = 0
        for _ in range(games):
            env.reset()
            for _ in env.agent_iter():
                seen, _, terminated, truncated, _ = env.last()
                if terminated or truncated:
                    env.step(None)
                else:
                    env.step(random.choice(seen["action_mask"].view(np.bool_).nonzero()[0]))
                    actions += 1
        return actions

    return work


def test_pettingzoo_against_connect_four(race):
    ours, theirs = aec_loop(pettingzoo.env(), 200), aec_loop(connect_four.raw_env(), 100)
    race("PettingZoo, against bare connect_four", ours, theirs, unit="steps")


def test_pettingzoo_against_tictactoe(race):
    """The smallest of PettingZoo's board games."""
    ours, theirs = aec_loop(pettingzoo.env(), 200), aec_loop(tictactoe.raw_env(), 500)
    race("PettingZoo, against bare tictactoe", ours, theirs, unit="steps")


def spiel_loop(name, games, *, count_draws=False):
    """Havannah has no chance nodes. Ours always take their time, counted or not."""
    game = pyspiel.load_game(name)

    def work():
        actions = 0
        for _ in range(games):
            state = game.new_initial_state()
            while not state.is_terminal():
                if state.is_chance_node():
                    draws, chances = zip(*state.chance_outcomes(), strict=True)
                    state.apply_action(random.choices(draws, chances)[0])
                    actions += count_draws
                else:
                    state.apply_action(random.choice(state.legal_actions()))
                    actions += 1
        return actions

    return work


@pytest.mark.parametrize("count_draws", [False, True])
def test_openspiel_against_havannah(race, count_draws):
    ours, theirs = (
        spiel_loop("colorcore", 100, count_draws=count_draws),
        spiel_loop("havannah", 300),
    )
    unit = "moves and draws" if count_draws else "moves"
    race("OpenSpiel in a Python loop, against havannah", ours, theirs, unit=unit)
