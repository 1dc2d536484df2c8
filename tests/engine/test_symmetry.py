"""Renaming the colours, against a replay of the same game in renamed notation."""

import json
from itertools import permutations

import numpy as np
import pytest

import colorcore as cc
from colorcore.engine import symmetry
from tests.games import BOX, advanced, assorted, building, copies, played, view_of

ORDERS = ["".join(order) for order in permutations("RGBY")]
GAMES = assorted() | {
    "three_colour_start": advanced(cc.Game(seed=1, bag=sorted(BOX, key=lambda t: -len({*t}))), 50),
    "twins_in_hand": played(6, rules=cc.Rules("edge", ["RRG"] * 12 + ["RGB"] * 3)),
}
each_game = pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)


def renamed(value, order):
    return str(value).translate(str.maketrans("RGBY", order))


def start_of(game):
    return cc.Game.from_json(json.dumps({**json.loads(game.to_json()), "moves": []}))


def turned(cell, thirds):
    """About the corner where the start tile's hexagons meet."""
    q, r = cell
    return turned((r, 1 - q - r), thirds - 1) if thirds else cell


def thirds_turned(game, order):
    """Where in the start tile of a deal its new name begins."""
    record = json.loads(game.to_json())
    if "start" in record:
        return 0
    letters = renamed(record["bag"][2 * game.players], order)
    return (letters * 2).index(cc.Tile(letters).name)


def twin(move, order, thirds):
    """The move with its colours renamed, on the turned field."""
    match move:
        case cc.Place(tile, cell, turn):
            return cc.Place(renamed(tile, order), turned(cell, thirds), (turn - 2 * thirds) % 6)
        case cc.Remove(cell):
            return cc.Remove(turned(cell, thirds))
    return cc.Score(renamed(move.card, order))


@each_game
def test_a_recoloured_game_is_the_replay_of_the_renamed_moves(game):
    end = advanced(game.copy(), 99)
    for order in ORDERS:
        other, thirds = game.recolored(order), thirds_turned(game, order)
        cells = game.board.cells.items()
        assert other.board.cells == {turned(at, thirds): renamed(c, order) for at, c in cells}
        assert (other.scores, other.rules.removal) == (game.scores, game.rules.removal)
        assert sorted(other.bag_tiles) == sorted(cc.Tile(renamed(t, order)) for t in game.bag_tiles)
        for player in range(game.players):
            assert {*map(str, other.cards(player))} == {
                renamed(c, order) for c in game.cards(player)
            }
        twins = [other.action_of(twin(move, order, thirds)) for move in game.legal_moves()]
        assert sorted(twins) == other.legal_actions()

        replay = start_of(other)
        for number, move in enumerate(end.history):
            assert number != len(game.history) or replay == other
            replay.play(twin(move, order, thirds))
        assert (replay, replay.scores) == (end.recolored(order), end.scores)


def test_the_games_cover_every_turn_of_the_field():
    assert {thirds_turned(game, order) for game in GAMES.values() for order in ORDERS} == {0, 1, 2}


@each_game
def test_the_inverse_order_gives_the_game_back_and_the_result_is_stored_whole(game):
    assert game.recolored("RGBY") == game
    for number, order in enumerate(ORDERS):
        other, player = game.recolored(order), number % game.players
        assert other.recolored(renamed_back(order)) == game
        view = game.view(player).recolored(order)
        assert view == other.view(player)
        assert (cc.Game.from_json(other.to_json()), copies(view)[-1]) == (other, view)


def renamed_back(order):
    return "RGBY".translate(str.maketrans(order, "RGBY"))


@pytest.mark.parametrize("laid", ["RRG@1000,1000/0", "RRG@-1000,-1000/3"])
def test_a_field_at_the_limit_shifts_so_that_its_record_still_opens(laid):
    game = advanced(building([laid]), 40)
    for order in ORDERS:
        other = game.recolored(order)
        assert (cc.Game.from_json(other.to_json()), other.scores) == (other, game.scores)


def test_an_order_is_four_different_colours():
    game = played(5)
    assert game.recolored(" grby") == game.recolored(map(cc.Color, "GRBY"))
    for order in ("RGB", "RRGB", "RGBYR", "RGBX", []):
        with pytest.raises(cc.SetupError, match="each of R, G, B and Y once"):
            game.recolored(order)
    for order in (3, None, set("RGBY"), [0, 1, 2, 3]):
        with pytest.raises(TypeError, match="order"):
            game.view(0).recolored(order)


def rows_of(view):
    """The view as 24 training rows."""
    preview = view.preview()
    return (
        np.stack([view.observation()] * 24),
        np.arange(25) * len(preview.actions),
        np.tile(preview.actions, 24),
        np.tile(preview.sizes, (24, 1)),
    )


def by_hand(game):
    """The same position as a start made by hand, which renaming never turns."""
    seats = range(game.players)
    return cc.Game.from_position(
        game.board,
        tiles=[*map(game.tiles, seats)],
        cards=[*map(game.cards, seats)],
        scores=game.scores,
        phase=game.phase,
        current_player=game.current_player,
        actions_left=game.actions_left,
        played_cards=game.played_cards,
        rules=game.rules,
    )


@each_game
def test_recoloured_rows_are_those_of_the_replay_but_for_the_turn(game):
    view = view_of(game)
    observations, offsets, actions, sizes = rows_of(view)
    symmetry.recolor_rows(range(24), observations, offsets, actions, sizes)
    for row, order in enumerate(symmetry.ORDERS):
        if not thirds_turned(game, order):
            other = view.recolored(order)
        elif game.phase == "build":
            other = view_of(by_hand(game)).recolored(order)
        else:
            continue
        ids, after = (part[offsets[row] : offsets[row + 1]] for part in (actions, sizes))
        assert np.array_equal(observations[row], other.observation())
        assert ids.tolist() == [other.action_of(twin(m, order, 0)) for m in view.legal_moves()]
        assert np.array_equal(after[ids.argsort()], other.preview().sizes)


def test_rows_that_do_not_fit_are_refused_and_left_alone():
    rows = observations, offsets, actions, sizes = rows_of(played(4).view(0))
    for wrong in (
        ([1] * 23 + [24], *rows),
        ([1] * 23, *rows),
        ([1] * 24, observations, offsets[::-1], actions, sizes),
        ([1] * 24, observations, offsets, actions, sizes[1:]),
    ):
        with pytest.raises(cc.SetupError):
            symmetry.recolor_rows(*wrong)
    assert all(map(np.array_equal, rows, rows_of(played(4).view(0))))
