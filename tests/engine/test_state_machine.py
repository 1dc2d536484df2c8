"""The whole API, with wrong types and wild values mixed in.

No call may panic or hang, an error must be one of the promised kinds, and a call that fails must
change nothing. For a long search:
pytest tests/engine/test_state_machine.py --hypothesis-profile=fuzz
"""

import pickle

import numpy as np
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

import colorcore as cc
from tests.calls import (
    BOTS,
    FREE_CALLS,
    assert_every_wild_value_is_taken_or_refused,
    batch_calls,
    game_calls,
    spoilt,
    view_calls,
)
from tests.games import BOX, advanced, assorted, copies
from tests.profiles import long
from tests.wild import wild

GAMES = assorted()


def rows(batch):
    return [batch[row] for row in range(len(batch))]


class Api(RuleBasedStateMachine):
    """`self.past` has a copy of the game after each move. It changes only if the game should."""

    @initialize(name=st.sampled_from(list(GAMES)), players=st.integers(2, 4))
    def begin(self, name, players):
        self.game = GAMES[name].copy()
        self.past = [self.game.copy()]
        self.batch = cc.GameBatch(3, players, seed=1, rules=cc.Rules(tiles=BOX[::3]))

    @invariant()
    def the_game_is_where_it_should_be(self):
        expected = self.past[-1]
        assert (self.game, self.game.key()) == (expected, expected.key())
        assert self.game.legal_actions() == expected.legal_actions()

    @rule(moves=st.integers(1, 30), seed=st.integers(0, 999))
    def play(self, moves, seed):
        for number in range(moves):
            if not self.game.is_over:
                self.past.append(advanced(self.game, 1, seed + number).copy())

    @rule(move=wild | st.integers(-1, cc.NUM_ACTIONS) | st.integers(4608, cc.NUM_ACTIONS))
    def play_anything(self, move):
        try:
            self.game.play(move)
        except (cc.ColorcoreError, TypeError):
            return
        assert self.past[-1].is_legal(move)
        self.past.append(self.game.copy())

    @precondition(lambda self: not self.game.is_over)
    @rule(bot=st.sampled_from(BOTS), seed=st.integers(0, 2**64 - 1))
    def let_a_bot_play(self, bot, seed):
        self.game.play(bot(seed=seed).choose(self.game.view(self.game.current_player)))
        self.past.append(self.game.copy())

    @precondition(lambda self: self.game.phase != "dismantle" or len(self.game.board.cells) < 30)
    @rule()
    def solve(self):
        if self.game.phase == "build" or self.game.players > 2:
            with pytest.raises(cc.SetupError):
                cc.solve(self.game)
            return
        best, after = cc.solve(self.game), self.game.copy()
        if not after.is_over:
            after.play(best.move)
        assert cc.solve(after).margin == best.margin

    @precondition(lambda self: len(self.past) > 1)
    @rule()
    def undo(self):
        assert self.game.undo() == self.past.pop().history[-1]

    @rule(way=st.integers(0, 4))
    def go_on_with_a_copy(self, way):
        self.game, self.batch = copies(self.game)[way], copies(self.batch)[way]

    @rule(seat=st.integers(0, 3), seed=st.integers(0, 999))
    def go_on_with_a_sample(self, seat, seed):
        view = self.game.view(seat % self.game.players)
        self.game = cc.View.from_json(view.to_json()).sample(seed)
        self.past = [self.game.copy()]
        assert self.game.view(view.player) == view
        assert str(view)
        assert view.to_svg()

    @rule(data=st.data())
    def misuse_a_function(self, data):
        spoilt(data, FREE_CALLS)

    @rule(data=st.data())
    def misuse_the_game(self, data):
        spoilt(data, game_calls(self.game))

    @rule(data=st.data(), seat=st.integers(0, 3))
    def misuse_a_view(self, data, seat):
        view = self.game.view(seat % self.game.players)
        spoilt(data, view_calls(view))
        assert view == self.game.view(view.player)

    @rule(where=st.lists(st.booleans(), min_size=3, max_size=3), steps=st.integers(1, 9))
    def step_the_batch(self, where, steps):
        for _ in range(steps):
            games, actions = rows(self.batch), self.batch.policy_actions()
            step = self.batch.step(actions, where=where)
            for row in np.flatnonzero(where):
                games[row].play(actions[row])
            for game, now, done in zip(games, rows(self.batch), step.done, strict=True):
                assert done == game.is_over
                assert now.history == () if done else now == game

    @rule(data=st.data())
    def misuse_the_batch(self, data):
        calls = batch_calls(self.batch)
        before = pickle.dumps(self.batch)
        if not spoilt(data, calls):
            assert pickle.dumps(self.batch) == before

    @rule(index=wild)
    def index_the_batch(self, index):
        try:
            game = self.batch[index]
        except (IndexError, TypeError):
            return
        assert game == rows(self.batch)[index]


TestApi = Api.TestCase
TestApi.settings = settings(max_examples=settings().max_examples // 2, stateful_step_count=30)


@pytest.mark.parametrize("stride", [11, long(1)])
def test_every_argument_takes_or_refuses_every_wild_value(stride):
    game, batch = GAMES["by_hand_dismantling"].copy(), cc.GameBatch(3, seed=1)
    calls = [*FREE_CALLS, *game_calls(game), *view_calls(game.view(0)), *batch_calls(batch)]
    assert_every_wild_value_is_taken_or_refused(calls, stride)
    assert game == GAMES["by_hand_dismantling"]
