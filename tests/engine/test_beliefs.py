"""Hidden hands drawn by given chances, and what the network says of a view."""

import json

import numpy as np
import pytest

import colorcore as cc
from tests.games import assorted, copies, dismantling, edited, played, played_greedily, view_of
from tests.test_pickles import stored

GAMES = assorted()
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
NETWORK = cc.Network()


def held(game):
    hands = map(game.cards, range(game.players))
    return np.array([[card in hand for card in cc.CARDS] for hand in hands])


def drawn(view, beliefs, games):
    kept = view.rollout(games, seed=1, beliefs=beliefs, max_actions=0, keep=True).final
    return np.array([held(game) for game in kept])


def test_the_constants():
    assert [played(0).action_of(cc.Score(card)) for card in cc.CARDS] == list(range(4640, 4664))
    assert type(cc.CARDS) is type(cc.TILES) is tuple
    assert tuple(sorted(set(played(0).bag_tiles + cc.TILES))) == cc.TILES
    assert len(cc.TILES) == 20


@each_game
def test_ones_and_zeros_give_the_true_hands_and_keep_the_history(game):
    view = game.view(1)
    sample = view.sample(1, beliefs=held(game))
    assert (held(sample) == held(game)).all()
    assert (sample.view(1), sample.history) == (view, game.history)
    assert cc.Game.from_json(sample.to_json()) == sample
    assert (drawn(view, held(game).tolist(), 3) == held(game)).all()
    assert sample == view.sample(1, beliefs=held(game)) != view.sample(2, beliefs=held(game))


@pytest.mark.parametrize(("players", "moves"), [(2, 9), (3, 9), (4, 44)])
def test_cards_are_drawn_as_often_as_the_beliefs_say(players, moves):
    view = played(moves, players).view(0)
    deals = [held(view.sample(seed)) for seed in range(4)]
    beliefs = np.tensordot([0.5, 0.25, 0.125, 0.125], deals, 1)
    found = drawn(view, beliefs, 1500).mean(0)
    # Four standard deviations, which are 0 for a card that is forced or forbidden.
    assert (abs(found - beliefs) <= 4 * np.sqrt(beliefs * (1 - beliefs) / 1500)).all()


def test_weights_that_are_no_chances_still_force_forbid_and_favour():
    view = played(0).view(0)
    sure, likely, *others = [row for row, card in enumerate(cc.CARDS) if card not in view.hand]
    beliefs = np.zeros((2, 24))
    beliefs[1, [sure, likely, *others[:8]]] = 1, 0.1, *[0.01] * 8
    found = drawn(view, beliefs, 300).mean(0)[1]
    assert found[sure] == 1 > found[likely] > found[others].max()
    assert ((found > 0) == (beliefs[1] > 0)).all()


def test_the_only_hands_that_fit_are_found_however_unlikely():
    game = played(0, 3)
    truth = held(game)
    beliefs = truth * 1e-30
    beliefs[1] += 0.999 * truth[2]
    assert (drawn(game.view(0), beliefs, 5) == truth).all()


def test_an_evaluation_draws_by_the_beliefs():
    game = played_greedily(60)
    view, truth = view_of(game), held(game)
    action = view.actions[0]
    believed = view.evaluate(3000, [action], seed=1, beliefs=truth).mean_scores[0]
    blind = view.evaluate(3000, [action], seed=1).mean_scores[0]
    game.play(action)
    known = game.rollout(3000, seed=1).scores.mean(0)
    assert abs(believed - known).max() < 0.3 < abs(blind - known).max()


def spoilt(*changes):
    """Even beliefs for `GAME.view(0)`, with each `(player, cards, chance)` set."""
    beliefs = np.full((3, 24), 0.2)
    for player, cards, chance in changes:
        beliefs[player, [cc.CARDS.index(card) for card in cards]] = chance
    return beliefs


GAME = cc.Game.from_position(
    ["RGB@0,0/0"],
    tiles=[[]] * 3,
    cards=[cc.CARDS[:2], 3, 3],
    scores=[0] * 3,
    phase="dismantle",
    current_player=0,
    played_cards=cc.CARDS[2:4],
)
UNSEEN = cc.CARDS[4:]


@pytest.mark.parametrize(
    ("beliefs", "words"),
    [
        (spoilt((1, cc.CARDS[:1], 1)), "no hands fit.*view's player holds it"),
        (spoilt((2, cc.CARDS[2:3], 1)), "no hands fit.*has been played"),
        (spoilt((1, UNSEEN[:1], 1), (2, UNSEEN[:1], 1)), "no hands fit.*another player too"),
        (spoilt((1, UNSEEN[:4], 1)), "player 1 holds 3 cards, and they force 4"),
        (spoilt((2, UNSEEN[2:], 0)), "player 2 holds 3 cards.*allow 2"),
        (spoilt((1, UNSEEN[5:], 0), (2, UNSEEN[5:], 0)), "cannot fill all hands at once"),
        (spoilt((1, UNSEEN[:1], np.nan)), "from 0 to 1, not NaN"),
        (spoilt((1, UNSEEN[:1], 1.5)), "from 0 to 1, not 1.5"),
        (spoilt((1, UNSEEN[:1], -0.1)), "from 0 to 1"),
        (spoilt()[:2], r"the shape \(3, 24\)"),
        ([[0.5] * 24, [0.5]], r"the shape \(3, 24\)"),
    ],
)
def test_beliefs_that_cannot_be_are_refused(beliefs, words):
    view = GAME.view(0)
    for call in view.sample, view.rollout, view.evaluate:
        with pytest.raises(cc.SetupError, match=words):
            call(1, beliefs=beliefs)


def test_a_game_takes_no_beliefs():
    with pytest.raises(TypeError, match="beliefs need a View"):
        GAME.rollout(1, beliefs=spoilt())


def test_the_network_reads_a_view_whose_own_hand_outnumbers_the_unseen_cards():
    names = list(map(str, cc.CARDS))
    view = dismantling(cards=[2, names[:9]], played_cards=names[9:17]).view(1)
    assert NETWORK.beliefs(view).sum(1) == pytest.approx([2, 9], abs=1e-4)
    assert NETWORK.win_chances([view]).sum() == pytest.approx(1, abs=1e-3)


@each_game
def test_the_networks_beliefs_are_chances_that_rule_out_nothing_possible(game):
    for player in range(game.players):
        beliefs, truth = NETWORK.beliefs(game.view(player)), held(game)
        assert (beliefs.shape, beliefs.dtype) == ((game.players, 24), np.float32)
        assert (beliefs[player] == truth[player]).all()
        assert beliefs.sum(1) == pytest.approx(game.card_counts, abs=1e-4)
        assert (beliefs.sum(0) < 1 + 1e-6).all()
        assert (beliefs[truth] > 0).all()
        assert (beliefs[~truth] < 1).all()
        assert not beliefs[:, [card in game.played_cards for card in cc.CARDS]].any()
        assert game.view(player).sample(1, beliefs=beliefs).view(player) == game.view(player)


def test_the_network_reads_a_hand_from_the_moves():
    games = [played_greedily(20, seed) for seed in range(20)]
    read = np.mean([NETWORK.beliefs(game.view(0))[1, held(game)[1]].mean() for game in games])
    assert read > 5 / 19 + 0.05


@each_game
def test_every_view_has_a_forecast_by_seat(game):
    views = [game.view(player) for player in range(game.players)]
    margins, chances = NETWORK.margins(views), NETWORK.win_chances(views)
    assert margins.shape == chances.shape == (game.players, game.players)
    assert margins.dtype == chances.dtype == np.float32
    assert chances.sum(1) == pytest.approx(1, abs=1e-4)
    assert (NETWORK.margins(views[::-1])[::-1] == margins).all()
    if game.is_over:
        result = game.rollout(1)
        assert (margins == result.margins).all()
        assert (chances == result.win_rates).all()


@pytest.mark.parametrize("in_turn", [True, False])
def test_the_forecast_foresees_the_end(in_turn):
    games = cc.rollouts(cc.GameBatch(100, seed=1), 1, policy="greedy", seed=1, keep=True)
    earlier = [game.at(50) for game in games.final]
    views = [game.view(game.current_player ^ (not in_turn)) for game in earlier]
    ends = games.margins[:, 0]
    assert np.corrcoef(NETWORK.margins(views)[:, 1], ends[:, 1])[0, 1] > 0.7
    assert np.mean((NETWORK.win_chances(views) - (ends > 0)) ** 2) < 0.18


def test_the_network_knows_no_secret():
    game = played(0, 3)
    deck = json.loads(game.to_json())["deck"]
    other = cc.Game.from_json(
        edited(game, deck=deck[:3:-1][:4] + deck[4:8] + deck[8:20] + deck[:4])
    )
    assert other.cards(0) != game.cards(0)
    assert (NETWORK.margins([game.view(1)]) == NETWORK.margins([other.view(1)])).all()
    assert (NETWORK.beliefs(game.view(1)) == NETWORK.beliefs(other.view(1))).all()


def test_a_network_is_a_value_and_takes_other_weights(tmp_path):
    bot, _ = stored("v2", "bots_with_weights")
    (path := tmp_path / "mine.net").write_bytes(bot._state()["network"])
    own = cc.Network(path)
    path.unlink()
    assert NETWORK == cc.Network() != own
    assert all(other == own and hash(other) == hash(own) for other in copies(own))
    assert repr(own) == repr(bot).replace("NetBot", "Network")
    view = view_of(played(9))
    assert (copies(own)[-1].margins([view]) == own.margins([view])).all()


def test_what_is_no_view_is_refused():
    view = played(0).view(0)
    assert NETWORK.margins([]).size == 0
    for call, given in (NETWORK.margins, [played(0)]), (NETWORK.beliefs, played(0)):
        with pytest.raises(TypeError, match="must be a View"):
            call(given)
    with pytest.raises(TypeError, match="views must be a sequence"):
        NETWORK.win_chances(view)
    with pytest.raises(cc.SetupError, match="view 1 has 3 players"):
        NETWORK.margins([view, played(0, 3).view(0)])
