"""What a game and a view have in common."""

import numpy as np
import pytest

import colorcore as cc
from tests.games import ROW, assorted, building, dismantling, edited, played

GAMES = assorted()
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)

PUBLIC = """players rules phase board history current_player actions_left scores is_over winners
bag_tiles played_cards card_counts""".split()  # noqa: SIM905


def test_the_deal():
    game = cc.Game(3, seed=1)
    assert (game.players, game.rules, game.phase) == (3, cc.Rules(), cc.Phase.BUILD)
    assert (game.current_player, game.actions_left, game.is_over) == (0, 2, False)
    assert (game.scores, game.card_counts, len(game.bag_tiles)) == ((0, 0, 0), (4, 4, 4), 25)
    assert game.history == game.winners == game.played_cards == ()


def test_the_end():
    game = dismantling(ROW[:1], scores=[7, 7], current_player=1)
    game.play("x1,0")
    assert (game.phase, game.is_over, game.winners) == ("over", True, (0, 1))
    assert (game.current_player, game.actions_left) == (1, 0)
    assert game.history == (cc.Remove((0, 0)),)
    assert game.legal_actions() == game.legal_moves() == []
    assert game.preview().sizes.shape == (0, 4)


@each_game
def test_every_view_shows_what_is_public(game):
    for view in map(game.view, range(game.players)):
        for name in PUBLIC:
            assert getattr(view, name) == getattr(game, name), name
        for player in range(game.players):
            assert view.tiles(player) == game.tiles(player)
        assert view.hand == game.cards(view.player)
    assert game.view(game.current_player).legal_moves() == game.legal_moves()


@each_game
def test_hands_and_the_bag_are_sorted(game):
    seats = range(game.players)
    for pieces in (game.bag_tiles, *map(game.tiles, seats), *map(game.cards, seats)):
        assert pieces == tuple(sorted(pieces))


@each_game
def test_ids_moves_masks_and_previews_agree(game):
    actions, moves, preview = game.legal_actions(), game.legal_moves(), game.preview()
    assert actions == sorted(set(actions))
    assert {type(action) for action in actions} <= {int}
    assert np.flatnonzero(game.action_mask()).tolist() == preview.actions.tolist() == actions
    for action, move, sizes, points in zip(
        actions, moves, preview.sizes, preview.points, strict=True
    ):
        assert (game.move_of(action), game.action_of(move)) == (move, action)
        assert game.is_legal(str(move))
        after = game.copy()
        after.play(move)
        assert after.board.largest_regions() == tuple(sizes)
        assert sum(after.scores) - sum(game.scores) == points


@pytest.mark.parametrize("kind", [np.int16, np.int32, np.uint16, np.uint64, np.array])
def test_numpy_integers_are_ids(kind):
    game = cc.Game(kind(2), seed=kind(5))
    action = game.legal_actions()[-1]
    move = game.move_of(kind(action))
    assert game.why_illegal(kind(action)) is None
    game.play(kind(action))
    assert game.view(kind(1)).history == (move,)


def test_results_are_the_callers_to_keep():
    game = played(4)
    mask, preview, actions = game.action_mask(), game.preview(), game.legal_actions()
    game.legal_actions().clear()
    assert game.legal_actions() == actions
    game.play(actions[0])
    game.action_mask(), game.preview()
    assert np.flatnonzero(mask).tolist() == preview.actions.tolist() == actions


def test_a_mask_fills_the_array_given():
    game, rows = played(4), np.ones((2, cc.NUM_ACTIONS), bool)
    row = rows[1]
    assert game.action_mask(row) is row
    assert np.flatnonzero(row).tolist() == game.legal_actions()
    assert rows[0].all()


@pytest.mark.parametrize(
    ("out", "error"),
    [
        ([True] * cc.NUM_ACTIONS, TypeError),
        (np.ones(cc.NUM_ACTIONS, np.int8), TypeError),
        (np.ones(cc.NUM_ACTIONS + 1, bool), cc.SetupError),
        (np.ones(2 * cc.NUM_ACTIONS, bool)[::2], cc.SetupError),
        (np.frombuffer(b"\1" * cc.NUM_ACTIONS, bool), cc.SetupError),
    ],
)
def test_an_unfit_array_is_refused_untouched(out, error):
    with pytest.raises(error, match="out"):
        played(0).action_mask(out)
    assert all(out)


def test_a_key_ignores_history_and_laying_order():
    one, other = building(), building(ROW[::-1])
    moves = ["RGB@-2,0/0", "BBY@6,0/0"]
    for first, second in zip(moves, moves[::-1], strict=True):
        one.play(first)
        other.play(second)
    assert one.history != other.history
    assert one.key() == other.key()
    assert one.view(1).key() == other.view(1).key()


def test_a_key_ignores_the_draws_to_come():
    game = played(6)
    known = [list(map(str, game.cards(player))) for player in range(2)]
    tiles = [game.tiles(player) for player in range(2)]
    given = {"tiles": tiles, "cards": known, "scores": game.scores, "current_player": 1}
    keys = {
        building(game.board, **given, played_cards=game.played_cards, seed=seed).key()
        for seed in range(5)
    }
    assert keys == {game.key()}
    assert cc.Game.from_json(edited(game, note="same")).key() == game.key()


def test_a_key_tells_positions_apart():
    cards = [["R>G:B"], ["G>R:B"]]
    changes = [
        {},
        {"board": ROW[:2]},
        {"board": ["RRG@0,0/0", "RRB@2,0/0", "GGY@5,0/2"]},
        {"scores": [5, 3]},
        {"cards": cards[::-1]},
        {"played_cards": []},
        {"current_player": 1},
        {"actions_left": 1},
        {"rules": cc.Rules("edge")},
    ]
    keys = [dismantling(**{"cards": cards, **change}).key() for change in changes]
    keys += [building(cards=cards).key()]
    keys += [building(cards=cards, tiles=[["RYY", "RYY"], ["RGB", "BBY"]]).key()]
    assert len(set(keys)) == len(keys)
    assert all(0 <= key < 2**64 for key in keys)


def test_every_next_position_has_its_own_key():
    game, keys = played(20), set()
    for action in game.legal_actions():
        game.play(action)
        keys.add(game.key())
        game.undo()
    assert len(keys) == len(game.legal_actions())
