"""The baselines: GreedyBot against its formula in plain Python, and RandomBot against chance."""

import copy
import pickle
from collections import Counter
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import colorcore as cc
from colorcore.bots import GreedyBot, RandomBot
from colorcore.reference import CARDS
from tests.games import advanced
from tests.positions import chain, positions


@cache
def worth(larger, smaller, scored):
    odds = Fraction(1, 2) + (larger - smaller - Fraction(1, 2)) / 16
    return scored * min(max(odds, 0), 1)


def greedy_actions(view):
    """Every action that the formula allows, in exact fractions."""
    hand = [str(card) for card in view.hand]
    unseen = set(CARDS) - set(hand) - set(map(str, view.played_cards))
    theirs = Fraction(sum(view.card_counts) - len(hand), view.players - 1)
    threshold = 2 * len(view.bag_tiles) if view.phase == "build" else 0

    @cache
    def value(sizes):
        of = {card: [sizes["RGBY".index(color)] for color in card[::2]] for card in CARDS}
        total = sum(worth(*of[card]) for card in hand)
        if unseen:
            total -= theirs * sum(worth(*of[card]) for card in unseen) / len(unseen)
        best = max((of[card][2] for card in hand if of[card][0] > of[card][1]), default=0)
        return total + (best if view.actions_left == 2 and best >= threshold else 0)

    preview = view.preview()
    rows = list(zip(*(column.tolist() for column in vars(preview).values()), strict=True))
    rated = {a: points for a, _, points in rows if a >= 4640 and points >= threshold} or {
        action: value(tuple(sizes)) for action, sizes, _ in rows if action < 4640
    }
    most = max(rated.values())
    return {action for action, rating in rated.items() if rating == most}


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("removal", ["slide", "edge"])
def test_greedy_follows_its_formula(players, removal):
    bot, kinds = GreedyBot(1), set()
    for seed in range(4):
        game = cc.Game(players, seed=seed, rules=cc.Rules(removal))
        while not game.is_over:
            view = game.view(game.current_player)
            action = bot.choose(view)
            assert action in greedy_actions(view)
            kinds.add((view.phase, type(game.move_of(action))))
            # Half of the games stray into positions that greedy play would not reach.
            game.play(action if seed % 2 else RandomBot(len(game.history)).choose(view))
    assert len(kinds) == 4


def test_greedy_follows_its_formula_with_the_largest_region():
    for game in positions(chain((2, 0))):
        if not game.is_over:
            view = game.view(game.current_player)
            assert GreedyBot(1).choose(view) in greedy_actions(view)


def test_the_greedy_policy_of_a_batch_follows_the_formula():
    batch = cc.GameBatch(3, seed=1)
    for _ in range(80):
        actions = batch.policy_actions("greedy")
        for action, game in zip(actions, batch, strict=True):
            assert action in greedy_actions(game.view(game.current_player))
        batch.step(actions)


def assert_uniform(bot, view, actions):
    counts = Counter(bot.choose(view) for _ in range(100 * len(actions)))
    assert set(counts) == set(actions)
    chi_square, freedom = sum((n - 100) ** 2 / 100 for n in counts.values()), len(actions) - 1
    assert chi_square < freedom + 5 * (2 * freedom) ** 0.5


def test_greedy_breaks_ties_evenly():
    view = cc.Game(seed=2).view(0)
    ties = greedy_actions(view)
    assert len(ties) > 2
    assert_uniform(GreedyBot(1), view, ties)


@pytest.mark.parametrize("moves", [1, 41])
def test_random_is_uniform(moves):
    game = advanced(cc.Game(seed=2), moves)
    assert_uniform(RandomBot(1), game.view(game.current_player), game.legal_actions())


def test_greedy_wins_999_games_in_1000_against_random():
    """In a batch, which plays the bots' policies natively, so that the sample can be large."""
    size, wins = 5000, 0
    batch, seats = cc.GameBatch(size, seed=1, threads=1), np.arange(size) % 2
    playing = np.ones(size, bool)
    while playing.any():
        greedy = batch.current_players == seats
        actions = np.where(greedy, batch.policy_actions("greedy"), batch.policy_actions("random"))
        step = batch.step(actions, where=playing)
        wins += (step.rewards[np.arange(size), seats] == 1).sum()
        playing &= ~step.done
    assert wins >= 0.999 * size


def test_the_bots_themselves_give_the_same_result():
    wins = 0
    for seed in range(1000):
        game, bots = cc.Game(seed=seed), [GreedyBot(seed), RandomBot(seed)]
        while not game.is_over:
            mover = game.current_player
            game.play(bots[(mover + seed) % 2].choose(game.view(mover)))
        wins += game.winners == (seed % 2,)
    assert wins >= 999


@pytest.mark.parametrize("kind", [RandomBot, GreedyBot])
def test_a_seed_repeats_and_a_copy_goes_on_alike(kind):
    view = cc.Game(seed=2).view(0)

    def series(bot):
        return [bot.choose(view) for _ in range(30)]

    bot = kind(5)
    assert series(bot) == series(kind(5)) != series(kind(6))
    assert series(kind()) != series(kind())
    assert series(pickle.loads(pickle.dumps(bot))) == series(copy.deepcopy(bot)) == series(bot)


@pytest.mark.parametrize("kind", [RandomBot, GreedyBot])
def test_a_bot_needs_the_view_of_the_player_to_move(kind):
    game = cc.Game(seed=2)
    with pytest.raises(TypeError, match="View"):
        kind().choose(game)
    for view, reason in (game.view(1), "not_your_turn"), (advanced(game, 99).view(0), "game_over"):
        with pytest.raises(cc.IllegalMoveError) as caught:
            kind().choose(view)
        assert caught.value.reason == reason
    with pytest.raises(cc.SetupError, match="seed"):
        kind(-1)
