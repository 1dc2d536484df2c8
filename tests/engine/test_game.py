import json

import pytest

import colorcore as cc
from tests.games import BOX, CARDS, advanced, assorted, copies, played

GAMES = assorted()
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def test_the_bag_and_the_deck_are_drawn_from_the_front():
    game = cc.Game(bag=map(cc.Tile, BOX), deck=[card.lower() for card in CARDS])
    assert list(map(str, game.tiles(0) + game.tiles(1))) == BOX[:4]
    assert list(map(str, game.cards(0) + game.cards(1))) == CARDS[:10]
    assert game.board == cc.Board([f"{BOX[4]}@0,0/0"])


def test_what_is_left_out_is_shuffled_as_the_seed_alone_would():
    dealt = json.loads(cc.Game(seed=3).to_json())
    assert cc.Game(seed=3, bag=dealt["bag"]) == cc.Game(seed=3, deck=dealt["deck"])
    assert cc.Game(seed=3, bag=dealt["bag"]) == cc.Game(seed=3)


def test_no_seed_is_a_fresh_one():
    assert cc.Game() != cc.Game()


@pytest.mark.parametrize(
    ("given", "error", "cause"),
    [
        ({"players": 1}, cc.SetupError, "players must be 2 to 4, not 1"),
        ({"players": 10**5000}, cc.SetupError, "players must be 2 to 4"),
        ({"players": 2.0}, TypeError, "players"),
        ({"seed": -1}, cc.SetupError, "seed"),
        ({"seed": 2**64}, cc.SetupError, "seed"),
        ({"seed": "7"}, TypeError, "seed"),
        ({"seed": True}, TypeError, "seed"),
        ({"rules": "edge"}, TypeError, "Rules"),
        ({"bag": BOX[1:]}, cc.SetupError, "32 tiles, not 31"),
        ({"bag": ["RGB", *BOX[1:]]}, cc.SetupError, "1 of RGB, not 2"),
        ({"bag": BOX, "rules": cc.Rules(tiles=BOX[:9])}, cc.SetupError, "9 tiles, not 32"),
        ({"bag": CARDS}, cc.NotationError, "not a tile"),
        ({"deck": []}, cc.SetupError, "24 cards, not 0"),
        ({"deck": [CARDS[1], *CARDS[1:]]}, cc.SetupError, "1 of R>G:Y, not 2"),
        ({"deck": set(CARDS)}, TypeError, "sequence"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_deal_that_cannot_be_is_refused(given, error, cause):
    with pytest.raises(error, match=cause):
        cc.Game(**given)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_undo_goes_back_through_every_position_and_draw(players):
    game, earlier = played(0, players), []
    while not game.is_over:
        earlier.append(game.copy())
        advanced(game, 1, len(earlier))
    for before in reversed(earlier):
        last = game.history[-1]
        assert game.undo() == last
        assert (game, game.key(), str(game)) == (before, before.key(), str(before))
    with pytest.raises(cc.ColorcoreError, match="no move to take back"):
        game.undo()


@each_game
def test_a_copy_is_independent_and_has_the_same_draws_to_come(game):
    record, end = game.to_json(), advanced(game.copy(), 99)
    for other in (game.copy(), *copies(game)):
        assert other == game
        assert (other.rules, other.history, str(other)) == (game.rules, game.history, str(game))
        assert advanced(other, 99).to_json() == end.to_json()
        other.undo()
    assert game.to_json() == record


def test_equality_covers_history_settings_and_the_draws_to_come():
    game = cc.Game(bag=BOX, deck=CARDS)
    others = [
        cc.Game(bag=[*BOX[:-3], BOX[-1], BOX[-2], BOX[-3]], deck=CARDS),
        cc.Game(bag=BOX, deck=[*CARDS[:-2], CARDS[-1], CARDS[-2]]),
        cc.Game(bag=BOX, deck=CARDS, rules=cc.Rules("edge")),
        cc.Game(3, bag=BOX, deck=CARDS),
        advanced(game.copy(), 1),
        game.view(0),
        game.to_json(),
    ]
    assert game not in others
    assert game == cc.Game(bag=BOX, deck=CARDS, seed=99)


def test_a_game_is_not_hashable():
    with pytest.raises(TypeError, match="unhashable"):
        hash(cc.Game())


@pytest.mark.parametrize("ask", [cc.Game.tiles, cc.Game.cards, cc.Game.view])
def test_a_player_must_be_in_the_game(ask):
    for player in (-1, 2, 2**64):
        with pytest.raises(cc.SetupError, match="player must be 0 to 1"):
            ask(cc.Game(), player)
    with pytest.raises(TypeError):
        ask(cc.Game(), "0")
