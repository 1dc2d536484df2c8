"""Rollouts that stop early, keep their games, have a policy for each seat, or many positions."""

import pickle
from functools import partial

import numpy as np
import pytest

import colorcore as cc
from tests.games import BOX, assorted, copies, played, played_greedily, view_of
from tests.test_pickles import stored

GAMES = assorted()
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def margins_of(scores):
    others = [np.delete(scores, seat, -1).max(-1) for seat in range(scores.shape[-1])]
    return scores - np.stack(others, -1)


@each_game
@pytest.mark.parametrize("policy", ["random", "greedy"])
def test_kept_games_are_those_that_were_played(game, policy):
    for position in game, game.view(1):
        plain = position.rollout(5, seed=1, policy=policy)
        result = position.rollout(5, seed=1, policy=policy, keep=True, max_actions=10**9)
        assert plain.final is None
        assert (plain.scores == result.scores).all()
        assert (result.final.scores == result.scores).all()
        assert (result.margins == margins_of(result.scores)).all()
        assert (result.margins.dtype, result.done.dtype) == (np.float32, np.bool_)
        assert result.done.all()
        for final, length in zip(result.final, result.lengths, strict=True):
            assert final.is_over
            assert len(final.history) == len(game.history) + length
            assert final.at(len(game.history)).view(1) == game.view(1)
            assert cc.Game.from_json(final.to_json()) == final


@each_game
@pytest.mark.parametrize("limit", [0, 3, 40])
def test_a_stopped_game_is_the_beginning_of_the_whole_one(game, limit):
    whole = game.rollout(4, seed=2, keep=True)
    stopped = game.rollout(4, seed=2, keep=True, max_actions=limit)
    assert (stopped.lengths == np.minimum(whole.lengths, limit)).all()
    assert (stopped.done == (whole.lengths <= limit)).all()
    assert (stopped.final.is_over == stopped.done).all()
    assert (stopped.final.scores == stopped.scores).all()
    assert (stopped.margins[stopped.done] == whole.margins[stopped.done]).all()
    assert stopped.win_rates.sum() == pytest.approx(1, abs=1e-5)
    for short, long in zip(stopped.final, whole.final, strict=True):
        assert short == long.at(len(short.history))


def test_the_forecast_of_a_stopped_game_says_more_than_its_scores():
    batch = cc.GameBatch(300, seed=1)
    whole = cc.rollouts(batch, 1, seed=1, policy="greedy").margins[:, 0, 0]
    stopped = cc.rollouts(batch, 1, seed=1, policy="greedy", max_actions=45)
    forecast, so_far = stopped.margins[:, 0, 0], margins_of(stopped.scores)[:, 0, 0]
    assert (forecast - whole).std() < 0.8 * (so_far - whole).std()
    assert np.mean((stopped.win_rates[:, 0] - (whole > 0)) ** 2) < 0.18
    assert stopped.margins[..., 1] == pytest.approx(-stopped.margins[..., 0], abs=1e-3)


@pytest.mark.parametrize("seat", range(3))
def test_each_seat_has_its_policy(seat):
    policy = ["random", cc.Policy.random(), " Random"]
    policy[seat] = "greedy"
    assert played(0, 3).rollout(40, seed=1, policy=policy).win_rates[seat] > 0.9
    batch = cc.GameBatch(1, 3, seed=1, autoreset=False)
    while not batch.is_over[0]:
        batch.step(batch.policy_actions(policy))
    assert batch[0].winners == (seat,)


def test_one_policy_is_that_policy_in_every_seat():
    play = partial(played(3).rollout, 6, seed=1)
    assert play(policy="greedy") == play(policy=(cc.Policy.greedy(), "greedy"))


def test_many_positions_each_get_their_own_games():
    games = [played_greedily(moves) for moves in (0, 30, 66, 99)]
    positions = [games[0], games[1].view(1), games[2], games[3].view(0)]
    result = cc.rollouts(positions, 50, seed=1, keep=True)
    assert result.scores.shape == result.margins.shape == (4, 50, 2)
    assert result.lengths.shape == result.done.shape == (4, 50)
    shares = (1 + np.sign(result.margins)) / 2
    assert result.win_rates == pytest.approx(shares.mean(1))
    assert (result.scores[3] == games[3].scores).all()
    assert not result.lengths[3].any()
    assert (result.scores[0] == games[0].rollout(50, seed=1).scores).all()
    assert (result.final.scores.reshape(4, 50, 2) == result.scores).all()
    for row, game in enumerate(games):
        assert result.final[50 * row + 7].history[: len(game.history)] == game.history
    assert len({result.final[row].at(30).cards(0) for row in range(50, 100)}) > 20


@pytest.mark.parametrize("options", [{}, {"policy": "greedy", "max_actions": 5}], ids=len)
def test_many_positions_do_not_depend_on_threads_or_on_their_container(options):
    batch = cc.GameBatch(150, 3, seed=1)
    play = partial(cc.rollouts, games=3, seed=1, **options)
    alone = play(batch, threads=1)
    assert alone == play(list(batch), threads=3) == play(iter(batch)) != play(batch, seed=2)


def test_copies_of_one_position_do_not_share_their_luck():
    scores = cc.rollouts([played(0)] * 20, 1, seed=1).scores
    assert len(np.unique(scores, axis=0)) > 10


@pytest.mark.parametrize(
    ("positions", "options", "error", "words"),
    [
        ([], {}, cc.SetupError, "at least one"),
        (played(0), {}, TypeError, "positions must be a sequence"),
        ([played(0), "game"], {}, TypeError, "position 1 must be a Game or a View"),
        ([played(0), played(0, 3)], {}, cc.SetupError, "position 1 has 3 players"),
        ([played(0), played(0, rules=cc.Rules("edge"))], {"keep": True}, cc.SetupError, "rules"),
        ([played(0)], {"policy": ["greedy"] * 3}, cc.SetupError, "each of 2 seats, not 3"),
        ([played(0)], {"policy": ["greedy", 1]}, TypeError, "a Policy or a name"),
        ([played(0)], {"policy": cc.bots.GreedyBot()}, TypeError, "a Policy, a name"),
        ([played(0)], {"max_actions": -1}, cc.SetupError, "max_actions"),
        ([played(0)], {"max_actions": True}, TypeError, "max_actions"),
        ([played(0)], {"keep": 1}, TypeError, "keep"),
        ([played(0)], {"games": 10**9, "keep": True}, cc.SetupError, "memory"),
    ],
)
def test_what_cannot_be_played_is_named(positions, options, error, words):
    with pytest.raises(error, match=words):
        cc.rollouts(positions, **{"games": 1, **options})


def test_results_compare_and_pickle_with_their_games():
    play = partial(played(9).rollout, 3, max_actions=2, keep=True)
    result = play(seed=1)
    assert all(other == result for other in (play(seed=1), *copies(result)))
    assert result != play(seed=1, keep=False) != result
    result.final.step(result.final.policy_actions())
    assert result != play(seed=1)
    assert "final=<GameBatch: 3 games" in repr(result)


@pytest.mark.parametrize("release", ["v1", "v2"])
def test_the_results_of_earlier_releases_get_the_new_fields(release):
    result = stored(release, "rollouts")
    assert (result.margins == margins_of(result.scores)).all()
    assert (result.done.tolist(), result.final) == ([True] * len(result.scores), None)
    assert pickle.loads(pickle.dumps(result)) == result
    evaluation = stored(release, "evaluation")
    for added in evaluation.margins, evaluation.gap_errors:
        assert np.isnan(added).tolist() == [True] * len(evaluation.actions)


def test_an_evaluation_has_the_movers_margins():
    view = view_of(played_greedily(22))
    actions = [*view.legal_actions()[::40], view.actions[0]]
    result = view.evaluate(30, actions, seed=1)
    assert view.player == 1
    assert result.margins == pytest.approx(result.mean_scores @ [-1, 1])
    assert (result.margins[0], result.gap_errors[0]) == (result.margins[-1], result.gap_errors[-1])
    assert result.gap_errors[result.margins.argmax()] == 0 < np.median(result.gap_errors)
    assert view.evaluate(30, actions[2:3], seed=1).margins == result.margins[2]
    assert np.isnan(view.evaluate(1, actions).gap_errors).all()
    assert view.evaluate(1, []).win_rates.shape == (0, 2)


def test_gap_errors_are_the_spread_of_the_gaps():
    view = view_of(played_greedily(50))
    results = [view.evaluate(40, view.actions[:2], seed=seed) for seed in range(200)]
    spread = np.std([np.diff(result.margins) for result in results])
    assert np.mean([result.gap_errors.max() for result in results]) == pytest.approx(spread, 0.2)


def test_an_evaluation_of_many_games_does_not_depend_on_threads():
    view = view_of(played(58))
    alone, shared = (view.evaluate(40_000, view.actions[:2], seed=1, threads=n) for n in (1, 3))
    assert alone == shared


def test_a_limit_counts_from_after_the_evaluated_action():
    game = played_greedily(0)
    while not game.preview().points.any():
        game = played_greedily(len(game.history) + 1)
    preview, mover = game.preview(), game.current_player
    result = view_of(game).evaluate(2, preview.actions[-3:], max_actions=0)
    assert result.mean_scores[:, mover].tolist() == list(game.scores[mover] + preview.points[-3:])


def test_under_another_mix_a_stopped_game_is_played_out_for_its_chances():
    result = played(3, rules=cc.Rules(tiles=BOX[::3])).rollout(1, max_actions=0)
    assert not result.done[0]
    assert set(result.win_rates) <= {0, 0.5, 1}
