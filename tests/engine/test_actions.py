"""`game.actions` against the list of the same ids."""

import random
import sys
from collections.abc import Sequence

import numpy as np
import pytest

import colorcore as cc
from tests.games import advanced, assorted, copies, played

GAMES = assorted() | {"second_action": played(21), "removal_or_card": played(35)}
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


@each_game
def test_it_is_the_sequence_of_the_legal_ids(game):
    for source in (game, *map(game.view, range(game.players))):
        actions, ids = source.actions, source.action_mask().nonzero()[0].tolist()
        assert isinstance(actions, Sequence)
        assert list(actions) == source.legal_actions() == ids
        assert (len(actions), bool(actions), [*reversed(actions)]) == (
            len(ids),
            bool(ids),
            ids[::-1],
        )
        assert [actions[index] for index in range(-len(ids), len(ids))] == ids + ids
        assert [id_ for id_ in range(-9, cc.NUM_ACTIONS + 99) if id_ in actions] == ids
        for part in (slice(None), slice(2, -1), slice(None, None, -3), slice(10**30, None)):
            assert actions[part] == ids[part]
        assert np.array(actions).tolist() == ids


def test_indices_and_members_of_other_types():
    actions = played(5).actions
    last = actions[-1]
    assert actions[np.int8(-1)] == last
    assert all(same in actions for same in (np.int64(last), float(last)))
    assert not any(other in actions for other in (last + 2**16, last + 2**64, str(last), None))
    assert (actions.index(last), actions.count(last), actions.count(-1)) == (len(actions) - 1, 1, 0)
    for index in (len(actions), -len(actions) - 1, 2**64, -(2**63)):
        with pytest.raises(IndexError):
            actions[index]
    with pytest.raises(TypeError):
        actions[1.0]
    with pytest.raises(ValueError, match="not in"):
        actions.index(last, 0, -1)


@each_game
def test_it_is_a_value_that_later_moves_leave_alone(game):
    game = game.copy()
    actions, ids = game.actions, game.legal_actions()
    advanced(game, 3)
    for other in (actions, *copies(actions), eval(repr(actions), vars(cc))):
        assert type(other) is cc.LegalActions
        assert other == actions == ids
        assert tuple(ids) == other != [*ids, 0]
        assert hash(other) == hash(tuple(ids))
    assert actions != set(ids)
    with pytest.raises(TypeError):
        actions[0] = 1


def test_ids_that_no_position_has_are_refused():
    with pytest.raises(cc.SetupError, match="no position"):
        cc.LegalActions([1, 0])


def test_both_loops_play_the_same_game():
    game, rng = cc.Game(3, seed=4), random.Random(4)
    while not game.is_over:
        game.play(rng.choice(game.actions))
    assert game == played(99, 3, seed=4)


def test_a_list_owns_one_reference_to_each_id():
    game = played(5)
    last = game.actions[-1]
    before = sys.getrefcount(last)
    lists = [game.legal_actions() for _ in range(100)]
    assert sys.getrefcount(last) == before + 100
    lists.clear()
    assert sys.getrefcount(last) == before
