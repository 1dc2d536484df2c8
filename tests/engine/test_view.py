import json
import pickle
from collections import Counter

import numpy as np
import pytest

import colorcore as cc
from tests.games import (
    BOX,
    CARDS,
    advanced,
    assorted,
    building,
    copies,
    dismantling,
    edited,
    played,
)

GAMES = assorted()
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def swapped(game, key, first, second):
    """The same moves after a deal in which two tiles or cards have changed places."""
    pile = json.loads(game.to_json())[key]
    pile[first], pile[second] = pile[second], pile[first]
    assert pile[first] != pile[second]
    return cc.Game.from_json(edited(game, **{key: pile}))


def traces(view):
    """All that can be had from a view."""
    rollouts = view.rollout(20, seed=1)
    return [
        (view, hash(view), view.key(), str(view), repr(view)),
        (view.to_json(), pickle.dumps(view), view.observation().tobytes()),
        (view.sample(1).to_json(), rollouts.scores.tobytes()),
        view.evaluate(3, view.legal_actions()[:2], seed=1).mean_scores.tobytes(),
    ]


@pytest.mark.parametrize(
    ("key", "first", "second"),
    [("deck", 5, 23), ("deck", 5, 6), ("deck", 10, 15), ("bag", 20, 31), ("deck", 0, 1)],
)
def test_what_a_player_cannot_see_leaves_no_trace(key, first, second):
    game = played(4)
    other = swapped(game, key, first, second)
    assert other != game
    assert traces(other.view(0)) == traces(game.view(0))


def test_unknown_cards_of_a_position_made_by_hand_leave_no_trace():
    views = [building(seed=seed).view(0) for seed in range(3)]
    views.append(building(cards=[views[0].hand, CARDS[6:10]]).view(0))
    assert all(traces(view) == traces(views[0]) for view in views)


def test_what_a_player_can_see_counts():
    game = played(0)
    others = [swapped(game, "deck", 0, 23), swapped(game, "bag", 2, 31), played(1)]
    views = [game.view(0), game.view(1), *(other.view(0) for other in others)]
    assert len(set(views)) == len({view.key() for view in views}) == len(views)


@each_game
def test_no_hidden_card_is_written_or_drawn(game):
    view = game.view(1)
    seen = set(map(str, view.hand + view.played_cards))
    for text in (view.to_json(), pickle.dumps(view).decode("latin-1"), str(view)):
        assert {card for card in CARDS if card in text} <= seen
    assert not hasattr(view, "cards")


@each_game
def test_a_view_is_a_value(game):
    view = game.view(1)
    assert {view, *copies(view), cc.View.from_json(view.to_json())} == {view}
    for name in ("player", "hand", "other"):
        with pytest.raises(AttributeError):
            setattr(view, name, 0)


def test_a_view_stays_as_it_was_when_its_game_or_a_sample_goes_on():
    game = played(4)
    view = game.view(0)
    advanced(game, 3), advanced(view.sample(), 3)
    assert view == played(4).view(0)
    with pytest.raises(TypeError, match=r"game\.view"):
        cc.View()


def test_a_player_who_is_not_to_move_has_no_legal_move():
    game = played(1)
    view = game.view(1)
    assert view.legal_actions() == view.legal_moves() == view.preview().actions.tolist() == []
    assert not view.action_mask().any()
    assert view.evaluate(1).win_rates.shape == (0, 2)
    # Were a card's reason any different, it would tell what the mover holds.
    assert set(map(view.why_illegal, range(cc.NUM_ACTIONS))) == {cc.Reason.NOT_YOUR_TURN}
    with pytest.raises(cc.IllegalMoveError, match="another player is to move"):
        view.evaluate(1, game.legal_actions()[:1])


@each_game
def test_a_sample_fits_the_view(game):
    for view in map(game.view, range(game.players)):
        for seed in range(5):
            sample = view.sample(seed)
            assert (sample.history, sample.scores) == (game.history, game.scores)
            assert sample.view(view.player) == view
            assert cc.Game.from_json(sample.to_json()) == sample == view.sample(seed)
            assert sample != game


def assert_uniform(outcomes, kinds):
    counts = Counter(outcomes)
    assert len(counts) == kinds
    expected = counts.total() / kinds
    chi_squared = sum((count - expected) ** 2 / expected for count in counts.values())
    assert chi_squared < kinds - 1 + 5 * (2 * (kinds - 1)) ** 0.5


def test_samples_are_uniform_over_hands_and_orders():
    game = dismantling(cards=[CARDS[:1], 2], played_cards=CARDS[6:])
    samples = map(game.view(0).sample, range(3000))
    # Two of five cards in the hand, and the other three in some order.
    assert_uniform((sample.to_json() for sample in samples), 10 * 6)


def test_samples_are_uniform_over_the_bag():
    game = cc.Game(rules=cc.Rules(tiles=list(dict.fromkeys(BOX))[:8]), seed=1)
    samples = map(game.view(0).sample, range(1500))
    # Each hand was drawn in one of two orders, and three tiles are left.
    assert_uniform((tuple(json.loads(sample.to_json())["bag"]) for sample in samples), 2 * 2 * 6)


def test_a_card_played_late_may_have_come_with_either_hand_and_an_early_one_not():
    game, cards = cc.Game(seed=2), {}
    while len(cards) < 2:
        move = game.legal_moves()[-1]
        if isinstance(move, cc.Score) and game.current_player == 1 and game.phase not in cards:
            cards[game.phase] = str(move)
        else:
            move = game.legal_moves()[0]
        game.play(move)
    decks = [json.loads(game.view(0).sample(seed).to_json())["deck"] for seed in range(2000)]
    early, late = ([deck.index(card) for deck in decks] for card in cards.values())
    assert set(early) == set(range(5, 10))
    # The late card has nine places left: four in the first hand and five in the second.
    assert np.mean(np.array(late) < 10) == pytest.approx(4 / 9, abs=0.05)
    assert set(late) == {*range(5, 10), *range(15, 20)}


def test_sampling_with_the_games_own_seed_tells_nothing_of_it():
    cards = tiles = 0
    for seed in range(1000):
        game = cc.Game(seed=seed)
        sample = game.view(0).sample(seed)
        cards += len({*game.cards(1)} & {*sample.cards(1)})
        tiles += len({json.loads(one.to_json())["bag"][-1] for one in (game, sample)}) == 1
    assert cards / 1000 == pytest.approx(5 * 5 / 19, abs=0.12)
    assert tiles < 100


def test_evaluate_takes_every_legal_action_or_those_given():
    view = played(41).view(0)
    actions = view.legal_actions()
    whole = view.evaluate(30, seed=1)
    assert whole.actions.tolist() == actions
    assert whole.win_rates.shape == whole.mean_scores.shape == (len(actions), 2)
    assert whole.win_rates.sum(axis=1) == pytest.approx(1)
    chosen = [view.move_of(actions[2]), np.int32(actions[0]), str(view.move_of(actions[2]))]
    part = view.evaluate(30, chosen, seed=1, threads=2)
    assert part.actions.tolist() == [actions[2], actions[0], actions[2]]
    assert part.mean_scores.tolist() == whole.mean_scores[[2, 0, 2]].tolist()
    assert view.evaluate(30, []).mean_scores.shape == (0, 2)


def test_evaluate_refuses_an_illegal_action():
    with pytest.raises(cc.IllegalMoveError, match="x2,0 would split"):
        dismantling().view(0).evaluate(10, ["x0,0", "x2,0"])
    with pytest.raises(TypeError, match="sequence"):
        dismantling().view(0).evaluate(10, "x0,0")
