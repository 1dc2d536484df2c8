"""Coordinates and marks in pictures, and the terminal's map."""

import re
from xml.etree import ElementTree

import pytest

import colorcore as cc
from colorcore.render import shapes
from colorcore.render.text import draw_map
from tests.games import ROW, building, dismantling, played
from tests.render.test_svg import SVG, cards_in, leaves, texts


def in_field(picture, index):
    """The texts of the field, with their places in its own coordinates."""
    nodes = (leaf for part in ElementTree.fromstring(picture)[index] for leaf in leaves(part))
    return [(node.text, (x, y)) for node, x, y, _ in nodes if node.tag == f"{SVG}text"]


def test_each_cell_and_each_that_a_tile_could_cover_has_its_coordinates():
    game = played(9)
    cells = {*game.board.cells, *(cell for move in game.legal_moves() for cell in cells_of(move))}
    wanted = sorted((f"{q},{r}", shapes.centre((q, r))) for q, r in cells)
    assert sorted(in_field(game.board.to_svg(coordinates=True), 1)) == wanted
    assert sorted(in_field(game.view(0).to_svg(coordinates=True), 3)) == wanted
    assert not in_field(game.to_svg(), 3)


def cells_of(move):
    return move.cells if isinstance(move, cc.Place) else ()


def test_no_free_cell_is_drawn_while_dismantling():
    assert len(in_field(dismantling().to_svg(coordinates=True), 3)) == 9


def test_a_label_is_where_its_move_would_be():
    game = building()
    move = game.legal_moves()[7]
    marks = {move: "best", "x1,0": "<b>&"}
    wanted = [("best", shapes.middle(move)), ("<b>&", shapes.middle(cc.parse_move(ROW[0])))]
    assert in_field(game.board.to_svg(marks=marks), 1) == wanted
    assert in_field(game.to_svg(marks=marks), 3) == wanted
    assert game.to_svg(marks={game.actions[7]: "best"}) == game.to_svg(marks={str(move): "best"})


def test_labels_of_one_spot_do_not_cover_each_other():
    game = building()
    labels = in_field(game.to_svg(marks=dict(zip(game.actions, "abc", strict=False))), 3)
    assert len({place for _, place in labels}) == 3


def test_a_marked_card_is_drawn_once_whether_or_not_a_hand_shows_it():
    game = building()
    for drawn in (game, game.view(0), game.view(1), game.board):
        picture = drawn.to_svg(marks={"R>G:B": "62%"})
        assert (cards_in(picture)["R>G:B"], texts(picture).count("62%")) == (1, 1)


@pytest.mark.parametrize(
    ("settings", "error", "words"),
    [
        ({"marks": ["x0,0"]}, TypeError, "marks must be a dict"),
        ({"marks": {"x0,0": 1}}, TypeError, "a label must be a string"),
        ({"marks": {None: "a"}}, TypeError, "a key of marks"),
        ({"marks": {"x9,9": "a"}}, cc.IllegalMoveError, "x9,9 cannot be marked"),
        ({"marks": {"RGB": "a"}}, cc.NotationError, "is not a move"),
        ({"coordinates": "yes"}, TypeError, "coordinates must be True or False"),
    ],
)
def test_what_cannot_be_drawn_is_refused(settings, error, words):
    for drawn in (building(), cc.Board(ROW)):
        with pytest.raises(error, match=words):
            drawn.to_svg(**settings)


def test_a_png_has_them_too():
    pytest.importorskip("resvg_py")
    for drawn in (building(), cc.Board(ROW)):
        pictures = drawn.to_png(), drawn.to_png(coordinates=True), drawn.to_png(marks={"x0,0": "a"})
        assert len({*pictures}) == 3


@pytest.mark.parametrize("board", [played(30).board, cc.Board(["RGB@-11,3/1", "RRG@-10,3/0"])])
def test_the_map_can_be_read_back(board):
    drawn, cells = draw_map(board.placements, [(20, 20)], board.placements[0]), {}
    for r, row in re.findall(r"^r=(\S+) *\|(.*)", drawn, re.MULTILINE):
        for word in row.split():
            color, q = re.fullmatch(r"([RGBY]?)(-?\d+)", word).groups()
            cells[int(q), int(r)] = color
    assert cells == {**board.cells, (20, 20): ""}
    assert (drawn.count("*"), drawn.count("/")) == (1, len(board.placements))
