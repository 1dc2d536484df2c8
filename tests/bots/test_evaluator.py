import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import SearchBot
from tests.games import played_greedily, view_of

PLAYED, SEATS, SCORE = 33, 38, 22


def uniform(observations, masks):
    players = int(observations[0, SEATS : SEATS + 4, 20].sum())
    return masks, np.zeros((len(masks), players))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_it_gets_batches_of_real_leaves_through_a_whole_game(players):
    game, calls = cc.Game(players, seed=2), []

    def evaluator(observations, masks):
        calls.append((observations, masks))
        return uniform(observations, masks)

    bot = SearchBot(simulations=40, seed=1, evaluator=evaluator, batch_size=8)
    while not game.is_over:
        calls.clear()
        view = view_of(game)
        analysis = bot.analyze(view)
        assert analysis.visits.sum() == 40
        assert np.array_equal(calls[0][0], [view.observation()])
        assert np.array_equal(calls[0][1], [view.action_mask()])
        for observations, masks in calls:
            assert 1 <= len(masks) == len(observations) <= 8
            assert (observations.dtype, masks.dtype) == (np.float32, np.bool_)
            assert masks.any(axis=1).all()
        game.play(analysis.actions[analysis.visits.argmax()])


def test_priors_steer_the_search():
    view = view_of(played_greedily(moves=4))
    favourite = view.legal_actions()[77]

    def evaluator(observations, masks):
        priors = masks * 1e-4
        priors[:, favourite] = 1
        return priors, np.zeros((len(masks), 2))

    assert SearchBot(simulations=100, evaluator=evaluator).choose(view) == favourite


@pytest.mark.parametrize("players", [2, 3, 4])
def test_values_are_read_with_the_leafs_mover_first(players):
    """A network that likes points finds the card, whose value it reports from the next seat."""
    game = cc.Game.from_position(
        played_greedily(seed=3, moves=16).board,
        tiles=[[]] * players,
        cards=[["R>G:B", "G>R:B", "R>Y:B", "Y>R:B"]] + [[]] * (players - 1),
        scores=[0] * players,
        phase="dismantle",
        current_player=0,
        actions_left=1,
    )

    def evaluator(observations, masks):
        return masks, np.sign(observations[:, SEATS : SEATS + players, SCORE])

    choice = SearchBot(simulations=200, seed=1, evaluator=evaluator).choose(game.view(0))
    assert isinstance(game.move_of(choice), cc.Score)


def test_it_repeats_and_root_noise_depends_on_the_seed():
    view = view_of(played_greedily(moves=5))

    def visits(seed):
        bot = SearchBot(simulations=60, seed=seed, evaluator=uniform, root_noise=0.5)
        return bot.analyze(view).visits.tolist()

    assert visits(1) == visits(1) != visits(2)


def test_equal_priors_favour_no_ids_and_try_the_cards():
    game = cc.Game(seed=1)
    while not any(isinstance(move, cc.Score) for move in game.legal_moves()[100:]):
        game.play(game.legal_actions()[len(game.history)])
    analysis = SearchBot(simulations=40, seed=1, evaluator=uniform).analyze(view_of(game))
    assert analysis.visits[-1] > 0
    assert analysis.visits[64:-5].sum() > 0

    game.undo()
    cards_seen = []

    def evaluator(observations, masks):
        cards_seen.append(observations[:, PLAYED].sum())
        return uniform(observations, masks)

    SearchBot(simulations=1000, seed=1, evaluator=evaluator).analyze(view_of(game))
    assert sum(cards_seen) > 0


def test_values_beyond_a_reward_are_clipped():
    bot = SearchBot(simulations=30, evaluator=lambda _, m: (m, np.full((len(m), 2), 50.0)))
    assert bot.analyze(cc.Game().view(0)).values.max() == 1


def test_all_zero_priors_count_as_equal():
    bot = SearchBot(simulations=30, evaluator=lambda _, m: (m * 0, np.zeros((len(m), 2))))
    assert np.count_nonzero(bot.analyze(cc.Game().view(0)).visits) > 1


def test_its_exception_reaches_the_caller():
    error = KeyError("no such layer")

    def evaluator(observations, masks):
        if len(masks) > 1:
            raise error
        return uniform(observations, masks)

    with pytest.raises(KeyError) as caught:
        SearchBot(simulations=50, evaluator=evaluator).choose(cc.Game().view(0))
    assert caught.value is error


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        (lambda p, v: p, TypeError, "a pair"),
        (lambda p, v: (p[:, :-1], v), cc.SetupError, r"priors must have the shape \(1, 4664\)"),
        (lambda p, v: (p, v[:, 0]), cc.SetupError, r"values must have the shape \(1, 2\)"),
        (lambda p, v: (p, [[0, 0], [0]]), cc.SetupError, "values must have the shape"),
        (lambda p, v: (p * np.nan, v), cc.SetupError, "priors hold a NaN"),
        (lambda p, v: (p, v + 1e300), cc.SetupError, "values hold a NaN or an infinity"),
        (lambda p, v: (p - 2.0, v), cc.SetupError, "logits"),
        (lambda p, v: (p, None), TypeError, "values must be numbers"),
    ],
)
def test_a_wrong_answer_is_a_clear_error(answer, error, cause):
    bot = SearchBot(simulations=5, evaluator=lambda *leaves: answer(*uniform(*leaves)))
    with pytest.raises(error, match=cause):
        bot.choose(cc.Game().view(0))
