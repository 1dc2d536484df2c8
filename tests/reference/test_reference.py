"""The reference by itself. The vectors and the core test it further."""

import ast
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from colorcore import reference
from colorcore.reference import BOX, CARDS, TILES, Field, Game, Position, parse_move
from tools.side_by_side.starts import JAMS


def field_of(*placements):
    return Field.of(map(parse_move, placements))


def played(position, *moves):
    for move in moves:
        position = position.after(parse_move(move))
    return position


START = Position.deal(2, BOX, CARDS)  # RRG RRG against RRB RRB, with RRY on the table
LINE = Position(
    field_of("RRG@0,0/0", "RRB@2,0/0", "GGB@4,0/0"),
    tiles=((), ()),
    cards=(("R>G:B", "G>R:B"), ()),
    scores=(0, 0),
    bag=(),
    deck=(),
    phase="dismantle",
)


def test_it_imports_only_itself_and_the_standard_library():
    imported = set()
    for path in Path(reference.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported.add("." * node.level + (node.module or ""))
    assert imported
    assert {name.split(".")[0] for name in imported} <= sys.stdlib_module_names


def test_the_pieces():
    assert (len(TILES), len(BOX), len(CARDS)) == (20, 32, 24)
    assert ["".join(BOX).count(color) for color in "RGBY"] == [24] * 4
    assert (CARDS[0], CARDS[-1]) == ("R>G:B", "Y>B:G")


@pytest.mark.parametrize("text", ["RGB@0,0/0", "GBR@1,0/2", " brg @ 0, 1 / 4"])
def test_a_placement_is_read_from_any_hexagon(text):
    assert str(parse_move(text)) == "RGB@0,0/0"


@pytest.mark.parametrize("text", ["", "RRR@0,0/0", "RGB@0,0/6", "R>R:G", "x1"])
def test_what_is_no_move_is_refused(text):
    with pytest.raises(ValueError, match="is not a move"):
        parse_move(text)


@pytest.mark.parametrize(
    ("position", "move", "reason"),
    [
        (START, "x0,0", "wrong_phase"),
        (START, "Y>B:G", "tile_action_first"),
        (START, "GGB@0,0/0", "tile_not_held"),
        (START, "RRG@0,0/0", "overlaps"),
        (START, "RRG@3,0/0", "not_touching"),
        (START, "RRG@2,0/0", None),
        (LINE, "RRG@6,0/0", "wrong_phase"),
        (LINE, "x9,9", "no_tile"),
        (LINE, "x3,0", "splits"),
        (replace(LINE, actions_left=1), "B>R:G", "card_not_held"),
        (replace(LINE, actions_left=1), "G>R:B", "not_larger"),
        (replace(LINE, actions_left=1), "R>G:B", None),
        (played(LINE, "x0,0", "x2,0", "x4,0"), "x4,0", "game_over"),
    ],
)
def test_reasons(position, move, reason):
    assert position.why_illegal(parse_move(move)) == reason


@pytest.mark.parametrize("jam", JAMS)
def test_in_a_jam_every_tile_that_does_not_split_may_go(jam):
    field = field_of(*("RGB@{},{}/{}".format(*text.split(",")) for text in jam.split()))
    loose = [index for index in field.tiles if index not in field.splitting]
    assert not any(field.can_be_taken(index, "slide") for index in loose)
    assert [field.owners[move.cell] for move in field.removable()] == loose != []


def test_a_last_card_ends_the_building_and_leaves_the_bag():
    position = played(replace(START, cards=(("R>G:B",), ("G>R:B",))), "RRG@2,0/0", "R>G:B")
    assert (position.phase, position.mover, position.tiles) == ("dismantle", 1, ((), ()))
    assert position.bag == START.bag
    assert list(map(len, position.cards)) == [5, 6]


def test_the_game_ends_in_mid_turn_and_equal_scores_share_the_win():
    position = played(LINE, "x0,0", "x2,0", "x4,0")
    assert (position.phase, position.mover, position.actions_left) == ("over", 1, 0)
    assert position.winners == (0, 1)
    assert position.legal_moves() == []


def test_undo_and_a_refused_move():
    game = Game(LINE)
    with pytest.raises(ValueError, match="x2,0 is illegal: splits"):
        game.play(parse_move("x2,0"))
    game.play(parse_move("x1,0"))
    assert str(game.undo()) == "x0,0"
    assert (game.position, game.history) == (LINE, [])
    with pytest.raises(ValueError, match="no move"):
        game.undo()


def test_ids_and_moves_match_one_to_one():
    position = played(START, "RRG@2,0/0")
    moves = position.legal_moves()
    actions = [reference.action_of(position, move) for move in moves]
    assert actions == reference.legal_actions(position) == sorted(set(actions))
    assert [reference.move_of(position, action) for action in actions] == moves
