"""The environments under wrong types and wild values, in any order of calls.

An error must be of a promised kind, and must leave the environment to go on as it would have.
"""
# ruff: noqa: E402

import copy
from functools import partial

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule

import colorcore as cc
from tests.calls import assert_every_wild_value_is_taken_or_refused, spoilt
from tests.games import BOX

gymnasium = pytest.importorskip("gymnasium")
pytest.importorskip("pettingzoo")
pytest.importorskip("pyspiel")

from gymnasium.utils.env_checker import data_equivalence

from colorcore.adapters import openspiel, pettingzoo
from colorcore.adapters.gymnasium import CamposEnv, CamposVectorEnv

RULES = cc.Rules(tiles=BOX[::3])
RESET = {"seed": 1, "options": None}


def reset_with(env, game):
    env.reset(options={"game": game})


class Single:
    """Each of these has `calls`, to spoil, and `go_on`, which gives all that one step shows."""

    def __init__(self, players):
        self.env = CamposEnv(players, rules=RULES)
        self.env.reset(seed=1)

    def calls(self):
        env = self.env
        resets = [(env.reset, RESET), (partial(reset_with, env), {"game": None})]
        return [*resets, (self.step, {"action": 0})]

    def step(self, action):
        try:
            return self.env.step(action)
        except gymnasium.error.ResetNeeded:
            return self.env.reset()

    def go_on(self):
        return self.step(self.env.action_masks().argmax())


class Vector:
    def __init__(self, players):
        self.env = CamposVectorEnv(3, players, rules=RULES)
        self.env.reset(seed=1)

    def calls(self):
        resets = [(self.env.reset, RESET), (self.reset_some, {"rows": [True, False, True]})]
        return [*resets, (self.env.step, {"actions": [0, 0, 0]})]

    def reset_some(self, rows):
        self.env.reset(options={"reset_mask": rows})

    def go_on(self):
        return self.env.step(self.env.action_masks().argmax(axis=1))


class Turns:
    def __init__(self, players):
        self.env = pettingzoo.env(players, rules=RULES)
        self.env.reset(seed=1)

    def calls(self):
        env = self.env
        return [
            (env.reset, RESET),
            (partial(reset_with, env), {"game": None}),
            (env.step, {"action": 0}),
            *((ask, {"agent": "player_0"}) for ask in (env.observe, env.view)),
            *((ask, {"agent": "player_0"}) for ask in (env.observation_space, env.action_space)),
        ]

    def go_on(self):
        if not self.env.agents:
            self.env.reset()
        seen, _, ended, *_ = last = self.env.last()
        self.env.step(None if ended else seen["action_mask"].argmax())
        return last


class Spiel:
    def __init__(self, players):
        self.state = openspiel.CamposGame({"players": players}).new_initial_state()

    def calls(self):
        state = self.state
        return [
            (self.apply, {"action": 0}),
            (state.view, {"player": 0}),
            (partial(state.resample_from_infostate, sampler=lambda: 0.5), {"player_id": 0}),
        ]

    def apply(self, action):
        """OpenSpiel itself refuses -1, and whatever is no 64-bit integer."""
        if type(action) is not int or action == -1 or abs(action) >= 2**63:
            raise TypeError("it would not reach the adapter")
        self.state.apply_action(action)

    def go_on(self):
        if not self.state.is_terminal():
            self.state.apply_action(self.state.legal_actions()[-1])
        return self.state.history(), self.state.information_state_string(0)


KINDS = [Single, Vector, Turns, Spiel]


class Environments(RuleBasedStateMachine):
    @initialize(kind=st.sampled_from(KINDS), players=st.integers(2, 4))
    def begin(self, kind, players):
        self.table = kind(players)

    @rule(steps=st.integers(1, 25))
    def play(self, steps):
        for _ in range(steps):
            self.table.go_on()

    @rule(data=st.data())
    def misuse(self, data):
        twin = copy.deepcopy(self.table)
        if not spoilt(data, self.table.calls()):
            for _ in range(3):
                assert data_equivalence(self.table.go_on(), twin.go_on(), exact=True)


TestEnvironments = pytest.mark.long(Environments.TestCase)
TestEnvironments.settings = settings(stateful_step_count=20)


@pytest.mark.parametrize("kind", KINDS)
def test_every_call_takes_or_refuses_every_wild_value(kind):
    assert_every_wild_value_is_taken_or_refused(kind(2).calls())


def test_every_setting_takes_or_refuses_every_wild_value():
    common = {"players": 2, "rules": None, "render_mode": None}
    one_seat = {**common, "opponents": "random", "seat": 0, "reward": "win", "copy": True}
    assert_every_wild_value_is_taken_or_refused(
        [
            (pettingzoo.env, common),
            (CamposEnv, one_seat),
            (CamposVectorEnv, {**one_seat, "num_envs": 1, "threads": 1}),
            (CamposVectorEnv, {"autoreset_mode": "SameStep", "max_episode_steps": 5}),
            (lambda **given: openspiel.CamposGame(given), {"players": 2, "removal": "edge"}),
            (lambda **given: openspiel.CamposGame(given), {"tiles": "default"}),
        ]
    )
