"""Seats, saves, and who may see and do what."""

import json
import sys

import pytest

import colorcore as cc
from colorcore.base.seeds import derive
from colorcore.table import saves
from colorcore.table.bot_registry import BotRegistry
from colorcore.table.levels import LEVELS
from colorcore.table.seats import Seat, seated
from colorcore.table.session import HOME, Table
from tests.games import edited, played


def table_of(*kinds, moves=0):
    return Table.opened(played(moves, len(kinds)), seated(kinds), seed=1)


def lay(table, screen=HOME):
    return table.play(screen, table.game.legal_moves()[0])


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


@pytest.mark.parametrize("kind", LEVELS)
def test_each_bot_finds_a_legal_move_and_leaves_the_game_alone(kind, monkeypatch):
    monkeypatch.setattr("colorcore.table.levels.THINKING_SECONDS", 0.01)
    table = table_of(kind, "person")
    assert table.game.is_legal(BotRegistry().move(table))
    assert table.game == played(0)


def test_no_seed_that_a_bot_is_given_leads_to_the_deal():
    class Peeking:
        def identity(self):
            return cc.bots.Identity("peeking")

        def for_game(self, seed):
            seeds.append(seed)
            return cc.bots.RandomBot(seed)

        def choose(self, view):
            raise NotImplementedError

    seeds = []
    bots = BotRegistry()
    table = Table.opened(cc.Game(seed=1000), bots.seat([Peeking(), Peeking()]), seed=1000)
    for _ in range(4):
        table = table.play_for_bot(bots.move(table))
    assert seeds == [derive(1000, f"seat {move // 2}", move) for move in range(4)]
    assert all(abs(seed - 1000) > 100 for seed in seeds)


@pytest.mark.long
def test_the_time_that_a_program_takes_to_load_is_not_its_moves():
    game = played(0)
    code = f"import time; time.sleep(1.5); input(); print('{game.legal_moves()[0]}', flush=True)"
    bots = BotRegistry(move_seconds=1)
    with cc.bots.ProcessBot([sys.executable, "-S", "-c", code], start_seconds=60) as program:
        assert (
            bots.move(Table.opened(game, bots.seat([program, "person"]))) == game.legal_moves()[0]
        )


def test_people_who_share_a_screen_see_their_cards_only_in_their_turn():
    table = table_of("person", "easy", "person")
    assert table.viewer(HOME) is None
    for refused in (lay, lambda table: table.hint_view(HOME)):
        with pytest.raises(cc.ColorcoreError, match="Player 1 has yet to take up"):
            refused(table)
    table = lay(table.reveal(HOME))
    assert table.viewer(HOME) == 0
    table = lay(table)
    assert table.viewer(HOME) is None
    with pytest.raises(cc.ColorcoreError, match="turn of Easy bot"):
        table.reveal(HOME)
    while table.bot_to_move:
        table = table.play_for_bot(BotRegistry().move(table))
    table = table.reveal(HOME)
    assert table.viewer(HOME) == 2
    table = table.undo(HOME)
    assert (table.game.current_player, table.viewer(HOME)) == (0, None)


@pytest.mark.parametrize("people", [(), ("person",), ("person", "person")])
def test_the_tables_own_screen_never_gets_the_cards_of_a_guest(people):
    table = table_of("guest", "easy", *people).reveal(0)
    assert table.viewer(0) == 0
    assert table.viewer(HOME) == (2 if len(people) == 1 else None)
    with pytest.raises(cc.ColorcoreError, match="turn of Guest"):
        table.reveal(HOME)


def test_undo_goes_back_to_the_last_move_of_a_person():
    table = table_of("easy", "person", moves=6).undo(HOME)
    assert table.game == played(3)
    table = table.undo(HOME)
    with pytest.raises(cc.ColorcoreError, match="no move of a person"):
        table.undo(HOME)
    assert (table.game, table.revision) == (played(2), 2)


def test_undo_waits_for_every_other_screen_and_outlasts_a_bots_move():
    table = table_of("guest", "person", "guest", "easy", moves=6).undo(0)
    table = table.play_for_bot(BotRegistry().move(table))
    for screen in (0, HOME, HOME):
        table = table.answer(screen, 0, agrees=True)
    assert len(table.game.history) == 7
    with pytest.raises(cc.ColorcoreError, match="no such request"):
        table.answer(2, HOME, agrees=True)
    with pytest.raises(cc.ColorcoreError, match="request to undo already"):
        table.undo(2)
    assert table.answer(2, 0, agrees=True).game == played(1, 4)
    for screen in (0, 2):
        refused = table.answer(screen, 0, agrees=False)
        assert (refused.game, refused.undo_request) == (table.game, None)


def test_a_persons_move_ends_a_request_and_an_onlooker_has_no_say():
    table = table_of("guest", "guest", moves=2).undo(0)
    assert lay(table, 1).undo_request is None
    with pytest.raises(cc.ColorcoreError, match="no such request"):
        table.answer(HOME, 0, agrees=False)
    assert table.answer(1, 0, agrees=True).game == played(1)


def test_a_bot_that_takes_over_is_not_called_like_another_seat():
    table = table_of("hard", "easy", "person").replace_bot("easy")
    assert [seat.name for seat in table.seats] == ["Easy bot 2", "Easy bot", "Player"]


def test_with_guests_a_game_that_has_shown_its_record_stays_over():
    assert not table_of("person", "person", moves=99).undo(HOME).game.is_over
    with pytest.raises(cc.ColorcoreError, match="the game is over"):
        table_of("guest", "easy", moves=99).undo(0)


def test_a_save_names_a_bot_of_the_hosts_but_only_the_host_can_supply_it():
    seats = (Seat("Ann", "person"), Seat("Hand", "os:abort"))
    table = Table.opened(*saves.read(saves.write(played(3), seats)))
    assert table.seats == seats
    with pytest.raises(cc.SetupError, match="'os:abort', which the host has not offered"):
        BotRegistry().check(table)


def test_a_save_is_a_record_that_remembers_the_seats():
    game, seats = played(9), seated(["hard", "person"], ["", "Zoë"])
    assert saves.read(saves.write(game, seats)) == (game, seats)
    assert cc.Game.from_json(saves.write(game, seats)) == game


@pytest.mark.parametrize(
    "seats",
    [None, 2, "ab", {"a": 1}, ["north", "south"], [{}, {}], [{"kind": "stool"}, {"kind": "bot"}]],
)
def test_a_users_own_seats_key_is_ignored_and_kept(seats):
    record = json.dumps({**json.loads(played(3).to_json()), "seats": seats})
    game, none = saves.read(record)
    assert (game, none) == (played(3), None)
    taken = seated(["person", "hard"])
    again, kept = saves.read(saves.write(game, taken))
    assert kept == taken
    assert seats is None or again.headers["seats"] == seats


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


def test_a_save_changes_only_the_names_and_kinds_of_the_seats():
    old = [{"Kind": " Person", "elo": 1500.0}, {"kind": "bot", "bot": "my:Bot", "run": [7]}]
    game, _ = saves.read(edited(played(3), Seats=old, notes="close"))
    saved = cc.Game.from_json(saves.write(game, seated(["guest", "easy"], ["Ann", "Bo"])))
    new = [
        {"name": "Ann", "kind": "guest", "elo": 1500},
        {"name": "Bo", "kind": "easy", "run": [7]},
    ]
    assert saved.headers == {"Seats": new, "notes": "close"}
    assert game.headers["Seats"] == old
