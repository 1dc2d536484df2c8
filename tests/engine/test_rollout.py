"""What a rollout returns and promises. Its odds are tested in test_rollout_odds.py."""

import json
import os

import numpy as np
import pytest

import colorcore as cc
from tests.games import ROW, assorted, dismantling, edited, in_child, played

GAMES = assorted()
each_policy = pytest.mark.parametrize("policy", ["random", "greedy"])


def plain(result):
    return [array.tolist() for array in vars(result).values()]


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_the_result(game):
    before = game.copy()
    result = game.rollout(300, seed=1)
    assert (game, game.key()) == (before, before.key())
    assert (result.scores.shape, result.lengths.shape) == ((300, game.players), (300,))
    assert result.scores.dtype.kind == "i"
    assert (result.scores >= game.scores).all()
    assert (result.lengths >= len(game.board.placements)).all()
    won = result.scores == result.scores.max(axis=1, keepdims=True)
    assert result.win_rates == pytest.approx((won / won.sum(axis=1, keepdims=True)).mean(axis=0))


def test_a_shared_win_is_split():
    game = dismantling(ROW[:1], tiles=[[]] * 4, cards=[0] * 4, scores=[300, 2, 300, 300])
    expected = [[300, 2, 300, 300]], [1], [1 / 3, 0, 1 / 3, 1 / 3], [[0, -298, 0, 0]], [True]
    assert plain(game.rollout(1)) == list(expected)


@each_policy
def test_a_finished_game_rolls_out_as_it_stands(policy):
    game = GAMES["over"]
    for position in (game, game.view(0)):
        assert plain(position.rollout(2, policy=policy))[:2] == [[list(game.scores)] * 2, [0, 0]]


@pytest.mark.parametrize(("policy", "games"), [("random", 3001), ("greedy", 101)])
def test_the_result_depends_on_the_seed_and_not_on_threads(policy, games):
    view = played(5, 3).view(2)
    actions = view.legal_actions()[:2]

    def results(seed, threads):
        options = {"seed": seed, "policy": policy, "threads": threads}
        evaluation = view.evaluate(games, actions, **options)
        return plain(view.rollout(games, **options)), plain(evaluation)

    alone = results(1, 1)
    assert all(results(1, threads) == alone for threads in (None, 2, 7, 10**6))
    assert all(one != other for one, other in zip(results(2, 1), alone, strict=True))


def test_no_seed_is_a_fresh_one():
    assert plain(played(0).rollout(50)) != plain(played(0).rollout(50))


@each_policy
def test_a_rollout_knows_nothing_of_the_draws_to_come(policy):
    game = played(0)
    bag, deck = (json.loads(game.to_json())[pile] for pile in ("bag", "deck"))
    other = cc.Game.from_json(edited(game, bag=bag[:5] + bag[:4:-1], deck=deck[:10] + deck[:9:-1]))
    options = {"seed": 1, "policy": policy}
    assert plain(other.rollout(20, **options)) == plain(game.rollout(20, **options))


def test_the_arrays_are_the_callers_to_keep():
    game = played(0)
    first = game.rollout(10, seed=1)
    kept = plain(first)
    game.rollout(np.int32(10), seed=2).scores[:] = -1
    assert plain(first) == kept


@pytest.mark.parametrize("call", ["rollout", "evaluate"])
@pytest.mark.parametrize(
    ("given", "error"),
    [
        ({"games": 0}, cc.SetupError),
        ({"games": -1}, cc.SetupError),
        ({"games": 10**12 + 1}, cc.SetupError),
        ({"games": 1e6}, TypeError),
        ({"games": True}, TypeError),
        ({"seed": -1}, cc.SetupError),
        ({"seed": 2**64}, cc.SetupError),
        ({"policy": "best"}, cc.SetupError),
        ({"policy": None}, TypeError),
        ({"threads": 0}, cc.SetupError),
        ({"threads": 2**64}, cc.SetupError),
        ({"threads": "2"}, TypeError),
    ],
    ids=str,
)
def test_bad_arguments_are_named(call, given, error):
    with pytest.raises(error, match=next(iter(given))):
        getattr(played(0).view(0), call)(**{"games": 1, **given})


def test_more_results_than_memory_holds_are_refused():
    with pytest.raises(cc.SetupError, match="memory"):
        played(0).rollout(10**12)


@each_policy
def test_a_short_rollout_is_the_same_with_and_without_pythons_checks(policy):
    for position in GAMES["mid_turn"], GAMES["dismantling"].view(1):
        checked = position.rollout(np.int64(3), seed=2**64 - 1, policy=policy.upper())
        assert position.rollout(3, seed=2**64 - 1, policy=policy, threads=2) == checked


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_the_children_of_a_fork_get_fresh_seeds_of_their_own():
    done = in_child("""
        import os
        import colorcore as cc

        game = cc.Game(seed=1)
        game.rollout(1)
        for _ in range(2):
            if not os.fork():
                print(game.rollout(20).scores.tolist(), flush=True)
                os._exit(0)
            os.wait()
    """)
    assert len(set(done.stdout.splitlines())) == 2
