import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import colorcore as cc
from tests.games import BOX, CARDS, ROW, advanced, building, dismantling, played


def arguments(game):
    """What someone at the table would type in."""
    seats = range(game.players)
    return {
        "board": game.board,
        "tiles": [game.tiles(player) for player in seats],
        "cards": [game.cards(player) for player in seats],
        "scores": game.scores,
        "phase": game.phase,
        "current_player": game.current_player,
        "actions_left": game.actions_left,
        "played_cards": game.played_cards,
        "rules": game.rules,
    }


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_position_of_a_game_can_be_typed_in(players):
    game, bot = cc.Game(players, seed=players), cc.bots.GreedyBot(0)
    while not game.is_over:
        typed = cc.Game.from_position(**arguments(game))
        assert arguments(typed) == arguments(game)
        assert (typed.key(), typed.history) == (game.key(), ())
        assert set(typed.legal_moves()) == set(game.legal_moves())
        assert typed.bag_tiles == (game.bag_tiles if game.phase == "build" else ())
        game.play(bot.choose(game.view(game.current_player)))


def test_unknown_cards_are_drawn_from_the_seed_among_those_not_named():
    assert building(seed=5) == building(seed=5)
    games = [building(seed=seed) for seed in range(40)]
    named = {*games[0].cards(0), *games[0].played_cards}
    assert {card for game in games for card in game.cards(1)} == set(map(cc.Card, CARDS)) - named
    assert {game.card_counts for game in games} == {(3, 4)}


def test_the_record_has_every_card_and_what_was_left_to_draw():
    game = building()
    record = json.loads(advanced(game.copy(), 10).to_json())
    assert record["start"]["board"] == ROW
    assert record["start"]["cards"][1] == list(map(str, game.cards(1)))
    assert tuple(sorted(map(cc.Tile, record["bag"]))) == game.bag_tiles
    assert len(record["deck"]) == 24 - 3 - 4 - 3
    assert cc.Game.from_position(**record["start"]).key() == game.key()


def test_numpy_arrays_and_other_spellings_will_do():
    assert building() == building(
        np.array([text.lower() for text in ROW]),
        tiles=np.array([["ybb", "gbr"], ["RYY", "YRY"]]),
        cards=({"R>Y:G", "R>G:B", cc.Card("B>R:G")}, np.int8(4)),
        scores=np.array([3, 5]),
        phase=" Build",
    )


REFUSED = [
    ({"board": []}, "at least one tile"),
    ({"board": [*ROW, "RGY@1,0/0"]}, "overlaps"),
    ({"board": ROW[::2]}, "not connected"),
    ({"tiles": [["RGB", "RGB"], ["RYY", "RYY"]]}, "more RGB tiles than the mix"),
    ({"tiles": [["RGB"], ["RYY", "RYY"]]}, "player 0 must hold 2 tiles"),
    ({"tiles": [BOX * 300] * 10_000}, "2 to 4 players, not 10000"),
    ({"actions_left": 1}, "player 0 must hold 1 tiles?"),
    ({"phase": "dismantle"}, "player 0 must hold 0 tiles"),
    ({"phase": "over"}, "'build' or 'dismantle'"),
    ({"cards": [["R>G:B"], ["R>G:B"]]}, "R>G:B appears twice"),
    ({"cards": [["Y>R:G"], 1]}, "Y>R:G appears twice"),
    ({"cards": [0, 1]}, "player 0 must hold 1 to 5 cards"),
    ({"cards": [1, 6]}, "player 1 must hold 1 to 5 cards"),
    ({"cards": [1, -1]}, "unknown cards"),
    ({"cards": [5, 5], "played_cards": CARDS[:5]}, "at most 14 cards"),
    ({"cards": [1, 1, 1]}, "one entry a player"),
    ({"scores": [0]}, "scores needs one entry"),
    ({"scores": [0, -1]}, "0 to 1000, not -1"),
    ({"scores": [1001, 0]}, "0 to 1000, not 1001"),
    ({"current_player": 2}, "current_player must be 0 to 1, not 2"),
    ({"actions_left": 0}, "actions_left"),
    ({"rules": cc.Rules(tiles=BOX[:7])}, "than the mix"),
]


@pytest.mark.parametrize(("changes", "cause"), REFUSED, ids=[cause for _, cause in REFUSED])
def test_a_position_that_cannot_be_is_refused(changes, cause):
    with pytest.raises(cc.SetupError, match=cause):
        building(**changes)


@pytest.mark.parametrize(
    "changes",
    [
        {"board": ROW[0]},
        {"tiles": ["RGB", "BBY"]},
        {"cards": [None, 1]},
        {"cards": [True, 1]},
        {"scores": {3, 5}},
        {"scores": [1.5, 0]},
        {"phase": 1},
    ],
    ids=str,
)
def test_a_wrong_type_is_refused(changes):
    with pytest.raises(TypeError):
        building(**changes)


def test_the_highest_scores_do_not_overflow():
    game = dismantling(scores=[1000, 1000], actions_left=1)
    game.play("R>Y:G")
    assert game.scores == (1002, 1000)
    assert game.rollout(10).scores[:, 0].min() >= 1002


hands = st.integers(0, 11) | st.lists(st.sampled_from(CARDS), max_size=11, unique=True)
places = st.builds(
    cc.Place, st.sampled_from(BOX), st.tuples(*[st.integers(-4, 4)] * 2), st.integers(0, 5)
)


@given(st.integers(2, 4), st.integers(0, 50), st.integers(0, 99), st.data())
def test_a_changed_position_is_refused_or_can_be_played_out(players, moves, seed, data):
    def each(entries):
        return st.lists(entries, min_size=players, max_size=players)

    typed = arguments(played(moves, players, seed))
    laid = list(typed["board"].placements)
    changes = {
        "board": st.permutations(laid) | st.lists(places, max_size=2).map(laid[:-1].__add__),
        "tiles": each(st.lists(st.sampled_from(BOX), max_size=3)),
        "cards": each(hands) | each(st.integers(0, 3)),
        "scores": each(st.integers(-1, 1001)),
        "phase": st.sampled_from(cc.Phase),
        "current_player": st.integers(0, 4),
        "actions_left": st.integers(0, 3),
        "played_cards": st.lists(st.sampled_from(CARDS), max_size=24, unique=True),
    }
    for name in data.draw(st.lists(st.sampled_from(list(changes)), min_size=1, max_size=2)):
        typed[name] = data.draw(changes[name], label=name)
    try:
        game = cc.Game.from_position(**typed, seed=seed)
    except cc.SetupError:
        return
    for policy in ("random", "greedy"):
        assert game.view(0).rollout(2, seed=seed, policy=policy).lengths.min() > 0
    for _ in range(4):
        view = advanced(game, 22, seed).view(seed % players)
        assert cc.Game.from_json(game.to_json()) == game
        assert cc.View.from_json(view.to_json()) == view == view.sample(seed).view(view.player)
    assert game.is_over
