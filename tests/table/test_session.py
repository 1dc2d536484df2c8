"""Seats, saves, and who may see and do what."""

import json

import pytest

import colorcore as cc
from colorcore.table import saves
from colorcore.table.seats import KINDS, seated
from colorcore.table.session import Table
from tests.games import edited, played


def table_of(*kinds, moves=0):
    return Table(played(moves, len(kinds)), seated(kinds), seed=1)


def lay(table):
    table.play(table.game.legal_moves()[0])


def test_seats_without_names_can_be_told_apart():
    seats = seated(["person", " Hard", "person", "easy"], ["", "", " ", " <b>Zoë</b> "])
    assert [seat.name for seat in seats] == ["Player 1", "Hard bot", "Player 2", "<b>Zoë</b>"]


@pytest.mark.parametrize(
    ("kinds", "names", "cause"),
    [
        (["person"], None, "2 to 4, not 1"),
        (["easy"] * 5, None, "2 to 4, not 5"),
        (["person", "robot"], None, "not 'robot'"),
        (["person", "easy"], ["a"], "2 seats, but 1 names"),
        (["person", "easy"], ["a" * 25, ""], "at most 24"),
        (["person", "easy"], ["a\x1b[2J", ""], "control character"),
        (["person", "easy"], ["\ud800", ""], "control character"),
    ],
)
def test_bad_seats_are_refused(kinds, names, cause):
    with pytest.raises(cc.SetupError, match=cause):
        seated(kinds, names)


@pytest.mark.parametrize("kind", KINDS[1:])
def test_each_bot_finds_a_legal_move_and_leaves_the_game_alone(kind, monkeypatch):
    monkeypatch.setattr("colorcore.table.seats.THINKING_SECONDS", 0.01)
    table = table_of(kind, "person")
    assert table.game.is_legal(table.bot_thought()())
    assert table.game == played(0)


def test_people_who_share_a_screen_see_their_cards_only_in_their_turn():
    table = table_of("person", "easy", "person")
    assert table.viewer is None
    for refused in (lambda: lay(table), table.hint_thought):
        with pytest.raises(cc.ColorcoreError, match="Player 1 has yet to take up"):
            refused()
    table.reveal()
    lay(table)
    assert table.viewer == 0
    lay(table)
    assert table.viewer is None
    with pytest.raises(cc.ColorcoreError, match="turn of Easy bot"):
        table.reveal()
    while table.bot_to_move:
        table.play_for_bot(table.bot_thought()())
    table.reveal()
    assert table.viewer == 2
    table.undo()
    assert (table.game.current_player, table.viewer) == (0, None)


def test_undo_goes_back_to_the_last_move_of_a_person():
    table = table_of("easy", "person", moves=6)
    table.undo()
    assert table.game == played(3)
    table.undo()
    with pytest.raises(cc.ColorcoreError, match="no move of a person"):
        table.undo()
    assert (table.game, table.revision) == (played(2), 2)


def test_a_save_is_a_record_that_remembers_the_seats():
    game, seats = played(9), seated(["hard", "person"], ["", "Zoë"])
    assert saves.read(saves.write(game, seats)) == (game, seats)
    assert cc.Game.from_json(saves.write(game, seats)) == game


@pytest.mark.parametrize(
    "seats",
    [None, 2, "ab", {"a": 1}, ["north", "south"], [{}, {}], [{"kind": "stool"}] * 2],
)
def test_a_users_own_seats_key_is_ignored(seats):
    record = json.dumps({**json.loads(played(3).to_json()), "seats": seats})
    assert saves.read(record.encode()) == (played(3), None)


@pytest.mark.parametrize(
    ("seats", "cause"),
    [
        ([{"kind": "preson"}, {"kind": "easy"}], "not 'preson'"),
        ([{"knid": "person"}, {"kind": "easy"}], '"kind" is missing'),
        ([{"kind": "easy", "name": 7}] * 2, "a name must be a string, not a number"),
        ([{"kind": "easy"}] * 3, "each of the 2 players"),
        ([{"kind": "easy"}, "person"], "each of the 2 players"),
    ],
)
def test_a_slip_in_the_seats_does_not_give_one_to_a_bot(seats, cause):
    with pytest.raises(cc.RecordError, match=f'"seats": .*{cause}'):
        saves.read(edited(played(3), seats=seats).encode())


def test_a_seat_needs_no_name():
    record = edited(played(3), seats=[{"Kind": " Person"}, {"kind": "person"}])
    assert saves.read(record.encode())[1] == seated(["person", "person"])
