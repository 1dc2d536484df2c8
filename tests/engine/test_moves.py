import dataclasses

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import colorcore as cc
from colorcore import reference
from tests.games import BOX, CARDS, building, copies

MOVES = {
    "RGB@0,-1/2": cc.Place("RGB", (0, -1), 2),
    "x-3,4": cc.Remove((-3, 4)),
    "R>B:G": cc.Score(cc.Card("R>B:G")),
}


@pytest.mark.parametrize(("text", "move"), MOVES.items())
def test_a_move_is_a_value(text, move):
    assert str(move) == text
    assert isinstance(move, cc.Move)
    assert {move, cc.parse_move(text), *copies(move), eval(repr(move), vars(cc))} == {move}
    for name in ("cell", "cells", "card", "other"):
        with pytest.raises(AttributeError):
            setattr(move, name, (9, 9))


def test_moves_match():
    match list(MOVES.values()):
        case [cc.Place(tile, (0, r), turn), cc.Remove(cell), cc.Score(cc.Card(larger=larger))]:
            assert (tile, r, turn, cell, larger) == (cc.Tile("RGB"), -1, 2, (-3, 4), "R")
        case _:
            pytest.fail("no match")


def test_a_placement_from_any_hexagon_is_the_same_move():
    place = cc.parse_move("RGB@0,0/0")
    assert place.cells == ((0, 0), (1, 0), (0, 1))
    assert place == cc.parse_move("GBR@1,0/2") == cc.Place("BRG", (0, 1), 4)
    assert str(dataclasses.replace(place, turn=3)) == "RGB@0,0/3"


def test_numpy_integers_become_plain_ones():
    place = cc.Place("RGB", np.array([1, -2], np.int8), np.uint64(3))
    assert repr(place) == "Place(tile=Tile('RGB'), cell=(1, -2), turn=3)"


@pytest.mark.parametrize(
    "typed",
    [
        "rgb@0,-1/2",
        " R G B @ 0 , - 1 / 2\r\n",
        "\ufeffRGB@0,\u22121/2",
        "RGB@+0,\u20131/2",
        "RGB\u00a0@0.0,-1.0/2.0",
    ],
)
def test_typing_is_forgiven(typed):
    assert str(cc.parse_move(typed)) == "RGB@0,-1/2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "moves look like"),
        ("12", "moves look like"),
        ("RGB@0,0", "looks like RGB@0,0/0"),
        ("RGB@0,0/6", "turn is 0 to 5"),
        ("RGB@0,0/-1", "turn is 0 to 5"),
        ("RGB@0.5,0/0", "whole number"),
        ("x0", "two numbers"),
        ("x0,0,0", "whole number"),
        ("x1000001,0", "-1000000 to 1000000"),
        (f"x{2**32},0", "-1000000 to 1000000"),
        ("x0,0" + " " * 997, "too long"),
    ],
    ids=lambda text: text[:20],
)
def test_a_misspelt_move_names_its_cause(text, cause):
    with pytest.raises(cc.NotationError, match=cause) as caught:
        cc.parse_move(text)
    assert text[:10] in str(caught.value)
    assert len(str(caught.value)) < 200


@pytest.mark.parametrize(
    ("error", "build"),
    [
        (cc.NotationError, lambda: cc.Place("RGB", (0, 0), 6)),
        (cc.NotationError, lambda: cc.Place("RGB@0,0/0", (0, 0), 0)),
        (cc.NotationError, lambda: cc.Remove((0, 0, 0))),
        (cc.NotationError, lambda: cc.Remove((10**5000, 0))),
        (TypeError, lambda: cc.Place("RGB", (0, 0), True)),
        (TypeError, lambda: cc.Remove((0.5, 0))),
        (TypeError, lambda: cc.Remove({0, 1})),
        (TypeError, lambda: cc.Remove(bytearray(b"12"))),
        (TypeError, lambda: cc.Score(cc.Tile("RGB"))),
        (TypeError, lambda: cc.parse_move(b"x0,0")),
    ],
)
def test_an_invalid_move_cannot_be_built(error, build):
    with pytest.raises(error):
        build()


numbers = st.integers(-999_999, 999_999)
turned = st.builds(lambda name, by: name[by:] + name[:by], st.sampled_from(BOX), st.integers(0, 2))
notations = st.one_of(
    st.builds("{}@{},{}/{}".format, turned, numbers, numbers, st.integers(0, 5)),
    st.builds("x{},{}".format, numbers, numbers),
    st.sampled_from(CARDS),
)


@given(notations)
def test_notation_reads_as_in_the_reference(text):
    assert str(cc.parse_move(text)) == str(reference.parse_move(text))


@given(notations, st.integers(0, 25), st.integers(0, 2), st.text("RGBYx@,/>:-+.09 ") | st.text())
def test_damaged_notation_is_refused_or_has_a_plain_spelling(text, at, cut, noise):
    try:
        move = cc.parse_move(text[:at] + noise + text[at + cut :])
    except cc.NotationError:
        return
    assert cc.parse_move(str(move)) == move
    assert str(reference.parse_move(str(move))) == str(move)


@pytest.mark.parametrize("shift", [0, 12, -20, 500])
def test_a_games_moves_are_those_that_their_notation_spells_wherever_the_field_lies(shift):
    game = building([f"RRG@{shift},{-shift}/0", f"RRB@{shift + 2},{-shift}/0"])
    while not game.is_over:
        moves = game.legal_moves()
        assert moves == [game.move_of(action) for action in game.actions]
        spelt = {dataclasses.replace(move): str(move) for move in moves[::9]}
        assert [spelt[move] for move in moves[::9]] == list(map(str, moves[::9]))
        assert len(set(moves)) == len(moves)
        game.play(moves[-1])
        assert game.copy().undo() == moves[-1]


def test_a_move_cannot_be_made_again_as_another():
    move = cc.Game(seed=1).legal_moves()[0]
    before = repr(move), str(move)
    with pytest.raises(AttributeError, match="cannot change"):
        move.__init__("RGB", (9, 9), 0)
    assert (repr(move), str(move)) == before
