"""`Tracker`, against games that were played in the engine."""

import json
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import colorcore as cc
from tests.games import BOX, CARDS, copies
from tests.tracking.games import enter, events, lively, set_up, tracked

KINDS = sorted({*BOX})
GAME = lively()
SET_UP = {
    "hand": ["R>G:B", "R>B:G", "G>Y:R", "B>R:Y", "Y>R:G"],
    "tiles": [["RRG", "GBY"], ["RYY", "BBY"]],
    "start": "RGB",
}


@st.composite
def tables(draw):
    """A whole game under any rules, and a seat."""
    players = draw(st.integers(2, 4))
    mixes = st.none() | st.lists(st.sampled_from(KINDS), min_size=2 * players + 1, max_size=32)
    rules = cc.Rules(draw(st.sampled_from(["slide", "edge"])), draw(mixes))
    return lively(players, draw(st.integers(0, 2**32)), rules), draw(st.integers(0, players - 1))


def opened(*entries):
    tracker = cc.Tracker(2, 0, **SET_UP)
    for entry in entries:
        enter(tracker, tracker.needs, entry)
    return tracker


FIRST_TURN = ("RRG@1,1/0", "GBY@-1,0/2", ("RRB", "GGY"))


@settings(max_examples=40)
@given(tables(), st.randoms())
def test_the_view_is_that_of_the_game_in_the_engine(table, rng):
    game, player = table
    tracker = cc.Tracker(game.players, player, **set_up(game, player))
    assert tracker.view == game.at(0).view(player)
    for need, entry, moves in events(game, player):
        assert tracker.needs == need
        enter(tracker, need, str(entry) if need == "move" else rng.sample(entry, len(entry)))
        assert tracker.entries[-1] == entry
        if moves is not None:
            assert tracker.view == game.at(moves).view(player)
    assert tracker.needs is None


def can_be(game, player, moves, need, entry):
    """Whether some game that fits the view could go on so. `game` is after `moves` moves."""
    before = game.at(moves)
    if need == "tiles":
        due = len(before.bag_tiles) - len(game.at(moves + 1).bag_tiles)
        return len(entry) == due and Counter(map(cc.Tile, entry)) <= Counter(before.bag_tiles)
    seen = {*map(str, before.cards(player)), *map(str, before.played_cards)}
    if need == "cards":
        seen.add(str(game.history[moves]))
        return len({*entry} - seen) == len(entry) == 7 - game.players
    mover = before.current_player
    if entry not in CARDS or mover == player:
        return before.is_legal(entry)
    sizes = dict(zip("RGBY", before.board.largest_regions(), strict=True))
    in_time = before.actions_left == 1 and before.card_counts[mover] > 0
    return in_time and entry not in seen and sizes[entry[0]] > sizes[entry[2]]


@settings(max_examples=12)
@given(tables(), st.randoms())
def test_exactly_what_can_be_is_taken_and_a_slip_changes_nothing(table, rng):
    game, player = table
    tracker, moves = tracked(game, player, 0), 0
    for need, entry, whole in events(game, player):
        cell = f"{rng.randint(-3, 3)},{rng.randint(-3, 3)}"
        tile = rng.choice([*game.at(moves).tiles(0), *game.at(moves).tiles(1), "RGB"])
        tries = [
            *(("move", move) for move in (f"x{cell}", f"{tile}@{cell}/1", rng.choice(CARDS))),
            ("tiles", rng.choices(KINDS, k=rng.randint(0, 2))),
            ("cards", rng.choices(CARDS, k=7 - game.players)),
        ]
        before = tracker.entries
        for kind, other in tries:
            if kind == need and can_be(game, player, moves, need, other):
                enter(tracker, kind, other)
                tracker.undo()
            else:
                with pytest.raises(cc.ColorcoreError, match=r"; expected |the mix has"):
                    enter(tracker, kind, other)
            assert (tracker.entries, tracker.needs) == (before, need)
        enter(tracker, need, entry)
        moves = whole or moves
    assert tracker.view == game.view(player)


@settings(max_examples=15)
@given(tables(), st.integers(0, 90))
def test_it_is_saved_copied_and_taken_back_at_any_moment(tmp_path_factory, table, count):
    game, player = table
    path = tmp_path_factory.mktemp("tracker") / "game.json"
    tracker = tracked(game, player, count)
    tracker.save(path)
    for other in (cc.Tracker.load(path), *copies(tracker)):
        assert (other, other.needs) == (tracker, tracker.needs)
        for need, entry, _ in list(events(game, player))[count:]:
            enter(other, need, entry)
        assert other.view == game.view(player)
    while entries := tracker.entries:
        assert tracker.undo() == entries[-1]
    assert tracker == tracked(game, player, 0)
    with pytest.raises(cc.ColorcoreError, match="no entry to take back"):
        tracker.undo()


@pytest.mark.parametrize(
    ("entries", "call", "words"),
    [
        ((), ("play", "BBY@1,1/0"), "does not hold; expected player 0 to lay RRG or GBY$"),
        ((), ("play", "RRG"), "is not a move.*; expected player 0 to lay"),
        ((), ("draw", "RRG"), "no tile is due; expected player 0 to lay"),
        (FIRST_TURN[:2], ("play", 0), "no move is due; expected the 2 tiles drawn by player 0"),
        (FIRST_TURN[:2], ("draw", "RRB"), "2 tiles are due, not 1"),
        (FIRST_TURN[:2], ("deal", "R>Y:G"), "no card is due"),
        ((*FIRST_TURN, "BBY@2,-1/5"), ("play", "R>B:G"), "among your own cards.*or play a card"),
    ],
)
def test_a_slip_says_what_was_expected(entries, call, words):
    with pytest.raises(cc.ColorcoreError, match=words):
        getattr(opened(*entries), call[0])(call[1])


def test_an_illegal_move_keeps_its_reason():
    with pytest.raises(cc.IllegalMoveError) as refusal:
        opened().play("RRG@0,0/0")
    assert refusal.value.reason is cc.Reason.OVERLAPS
    with pytest.raises(cc.IllegalMoveError, match="after the end"):
        tracked(GAME).play("x0,0")


def test_there_is_no_view_with_made_up_tiles():
    with pytest.raises(cc.ColorcoreError, match="enter the 2 tiles drawn by player 0"):
        _ = opened(*FIRST_TURN[:2]).view


def test_a_box_with_another_mix_is_told_how_to_go_on():
    tracker = opened(*FIRST_TURN[:2])
    with pytest.raises(cc.SetupError, match=r"the mix has 1.*inferred.*Rules\(tiles=") as refusal:
        tracker.draw("GBR", "RRB")
    assert type(refusal.value) is cc.SetupError
    box = [tile for tile in BOX if tile != "GYB"] + ["RGB"]
    tracker.replace("rules", cc.Rules(tiles=box))
    tracker.draw("GBR", "RRB")
    assert (len(tracker.view.bag_tiles), tracker.view.rules) == (25, cc.Rules(tiles=box))
    with pytest.raises(cc.SetupError, match=r"entry 2 \(RRB RGB\) would no longer fit"):
        tracker.replace("rules", None)


@pytest.mark.parametrize("index", [2, -2])
def test_a_correction_keeps_the_later_entries(index):
    tracker = opened(*FIRST_TURN, "BBY@2,-1/5")
    tracker.replace(index, ["ygg", "YYG"])
    assert tracker == opened(*FIRST_TURN[:2], ("GGY", "GYY"), "BBY@2,-1/5")
    assert tracker.view.tiles(0) == (cc.Tile("GGY"), cc.Tile("GYY"))


def test_every_entry_can_be_put_back_in_its_place():
    tracker = tracked(GAME)
    for index, entry in list(enumerate(tracker.entries))[::5]:
        tracker.replace(index, entry)
    assert tracker.view == GAME.view(0)


def test_the_set_up_can_be_corrected():
    tracker, hand = opened(*FIRST_TURN), ["R>Y:B", *SET_UP["hand"][1:]]
    tracker.replace("hand", hand)
    tracker.replace("start", "RBG")
    tracker.replace("tiles", [["RRG", "GBY"], ["BBY", "BYY"]])
    view = tracker.view
    assert ({*map(str, view.hand)}, view.board.placements[0].tile.name) == ({*hand}, "RBG")
    assert view.tiles(1) == (cc.Tile("BBY"), cc.Tile("BYY"))


@pytest.mark.parametrize(
    ("index", "entry", "words"),
    [
        (0, "RRG@-1,0/2", r"entry 1 \(GBY@-1,0/2\) would no longer fit: .* would overlap"),
        (1, "R>G:B", r"entry 2 \(RRB GGY\) would no longer fit: 1 tile is due, not 2"),
        ("tiles", [["RRY", "GBY"], ["BBY", "RYY"]], r"entry 0 \(RRG@1,1/0\) would no longer"),
        (2, "RRG@5,5/0", "^no move is due; expected the 2 tiles"),
        (3, "RRG", "index must be -3 to 2"),
        ("board", "RRG", "index must be 'hand' or"),
    ],
)
def test_a_correction_that_does_not_fit_names_the_entry_and_changes_nothing(index, entry, words):
    tracker = opened(*FIRST_TURN)
    with pytest.raises(cc.ColorcoreError, match=words):
        tracker.replace(index, entry)
    assert (tracker, tracker.view) == (opened(*FIRST_TURN), opened(*FIRST_TURN).view)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"hand": CARDS[:4]}, "5 cards are due, not 4; expected the 5 cards dealt to player 0"),
        ({"hand": CARDS[:1] * 5}, "given twice"),
        ({"tiles": [["RRG", "GBY"]]}, "a pair for each of the 2 players"),
        ({"tiles": [["RRG", "GBY"], ["RRB"]]}, "expected the 2 tiles drawn by player 1"),
        ({"start": "GBY"}, "one GBY too many"),
        ({"rules": cc.Rules(tiles=["RRG"] * 9)}, "the mix has 0. If GBY is right"),
    ],
)
def test_a_set_up_that_cannot_be_is_refused(changes, words):
    with pytest.raises(cc.SetupError, match=words):
        cc.Tracker(2, 0, **{**SET_UP, **changes})


def saved(tmp_path, **changes):
    path = tmp_path / "game.json"
    opened(*FIRST_TURN).save(path)
    path.write_text(json.dumps({**json.loads(path.read_bytes()), **changes}))
    return path


def test_the_file_has_what_was_entered_and_keeps_a_users_keys(tmp_path):
    path = saved(tmp_path, place="Café")
    cc.Tracker.load(path).save(path)
    assert json.loads(path.read_bytes()) == {
        "format": "colorcore-tracker",
        "version": 1,
        "players": 2,
        "rules": {"removal": "slide"},
        "player": 0,
        **SET_UP,
        "entries": ["RRG@1,1/0", "GBY@-1,0/2", ["RRB", "GGY"]],
        "place": "Café",
    }


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"format": "colorcore-game"}, '"format" must be "colorcore-tracker"'),
        ({"version": 2}, "upgrade"),
        ({"player": 2}, '"player": it must be 0 to 1'),
        ({"hand": None}, '"hand": .* not null'),
        ({"start": 3}, '"start": .* not a number'),
        ({"entries": ["RRG@1,1/0", "x0,0"]}, "entry 1: x0,0 belongs to the other phase"),
        ({"entries": [0]}, "entry 0: it must be a move's notation"),
    ],
)
def test_a_wrong_file_is_refused_with_the_place_and_the_cause(tmp_path, changes, words):
    with pytest.raises(cc.RecordError, match=f"game.json: .*{words}"):
        cc.Tracker.load(saved(tmp_path, **changes))


def test_it_prints_what_it_expects():
    assert repr(opened(*FIRST_TURN[:2])).endswith("expects the 2 tiles drawn by player 0>")
    assert ">-1,0<" in opened()._repr_svg_()
