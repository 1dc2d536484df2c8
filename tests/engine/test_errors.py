"""Illegal moves, and the errors themselves."""

import json

import numpy as np
import pytest

import colorcore as cc
from tests.games import DATA, building, copies, dismantling, played


def hemmed_in(removal):
    """A position, and a removal that fails only because the tile cannot be reached."""
    for line in (DATA / "fields.jsonl").read_text(encoding="utf-8").splitlines():
        field = json.loads(line)
        places = list(map(cc.parse_move, field["tiles"]))
        every = {str(cc.Remove(place.cell)) for place in places}
        if stuck := every - {*field["splits"], *field[removal]}:
            rules = cc.Rules(removal, [place.tile for place in places])
            return dismantling(places, rules=rules), min(stuck)
    raise AssertionError("no such field")


SECOND_ACTION = dismantling(actions_left=1)
ILLEGAL = {
    "game_over": (played(99), "x0,0"),
    "wrong_phase": (building(), "x0,0"),
    "tile_action_first": (building(), "R>G:B"),
    "card_not_held": (SECOND_ACTION, "Y>R:G"),
    "not_larger": (SECOND_ACTION, "B>R:G"),
    "tile_not_held": (building(), "RYY@-2,0/0"),
    "overlaps": (building(), "RGB@1,0/0"),
    "not_touching": (building(), "RGB@1000000,-65536/0"),
    "no_tile": (dismantling(), "x65536,0"),
    "splits": (dismantling(), "x2,0"),
    "blocked": hemmed_in("slide"),
    "enclosed": hemmed_in("edge"),
}


def refusal(game, move):
    before = game.copy()
    with pytest.raises(cc.IllegalMoveError) as caught:
        game.play(move)
    assert (game, game.key(), game.legal_actions()) == (
        before,
        before.key(),
        before.legal_actions(),
    )
    assert not game.is_legal(move)
    assert game.why_illegal(move) is caught.value.reason
    return caught.value


def test_every_reason_has_a_case():
    assert {*ILLEGAL, "no_such_action", "not_your_turn"} == set(cc.Reason)


@pytest.mark.parametrize("reason", ILLEGAL)
def test_an_illegal_move_is_named_with_its_rule_and_changes_nothing(reason):
    game, text = ILLEGAL[reason]
    for move in (text, cc.parse_move(text)):
        error = refusal(game, move)
        assert error.reason is cc.Reason(reason)
        assert str(error).startswith(f"{text} ")


def test_an_illegal_id_is_named_as_its_move():
    game = dismantling()
    assert str(refusal(game, game.action_of("x3,0"))) == "x2,0 would split the field"


@pytest.mark.parametrize(
    "offset", [-(2**16), 2**16, 2**32, -(2**64), 2**64, 2**20000], ids=range(6)
)
def test_an_id_out_of_range_does_not_wrap_round(offset):
    game = building()
    assert refusal(game, game.legal_actions()[0] + offset).reason == "no_such_action"
    with pytest.raises(cc.IllegalMoveError):
        game.move_of(offset)


@pytest.mark.parametrize("action", [-1, cc.NUM_ACTIONS, np.uint64(2**64 - 1)])
def test_the_ids_next_to_the_range(action):
    assert refusal(building(), action).reason == "no_such_action"


def test_no_id_is_legal_after_the_end():
    game = played(99)
    assert set(map(game.why_illegal, range(cc.NUM_ACTIONS))) == {cc.Reason.GAME_OVER}


@pytest.mark.parametrize("ask", ["play", "is_legal", "why_illegal", "action_of", "move_of"])
def test_what_is_no_move_is_an_error_not_an_answer(ask):
    game = building()
    with pytest.raises(cc.NotationError, match="RGB@0,0"):
        getattr(game, ask)("RGB@0,0")
    for wrong in (None, 1.0, True, np.True_, b"x0,0", (0, 0), np.array([1, 2]), cc.Tile("RGB")):
        with pytest.raises(TypeError, match="a move is"):
            getattr(game, ask)(wrong)
    assert game == building()


ERRORS = [
    cc.ColorcoreError("base"),
    cc.NotationError("notation"),
    cc.SetupError("setup"),
    cc.RecordError("record"),
    refusal(*ILLEGAL["splits"]),
]


@pytest.mark.parametrize("error", ERRORS, ids=lambda error: type(error).__name__)
def test_errors_are_value_errors_that_pickle(error):
    assert isinstance(error, cc.ColorcoreError)
    assert isinstance(error, ValueError)
    error.add_note("in worker 3")
    for other in copies(error):
        assert (type(other), str(other), vars(other)) == (type(error), str(error), vars(error))
