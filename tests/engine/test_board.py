import itertools

import pytest

import colorcore as cc
from tests.games import ROW, building, copies, played


def test_the_queries():
    board = cc.Board(ROW)
    assert list(map(str, board.placements)) == ROW
    assert board.largest_regions() == (4, 2, 1, 1)
    assert board.regions("g") == board.regions(cc.Color.GREEN) == [{(4, 0), (5, 0)}, {(0, 1)}]
    assert len(board.cells) == 9
    assert board.cells[2, 1] is cc.Color.BLUE
    assert board.removable("slide") == [cc.Remove((0, 0)), cc.Remove((4, 0))]


def test_a_tile_fits_on_each_spot():
    spots = cc.Board(ROW[:1]).spots()
    assert len(set(map(frozenset, spots))) == 24
    ways = itertools.product(itertools.product(range(-3, 5), repeat=2), range(6))
    places = {place.cells: place for place in (cc.Place("RGB", *way) for way in ways)}
    for spot in spots:
        assert len(cc.Board([ROW[0], places[spot]]).cells) == 6


def test_any_order_gives_an_equal_board():
    boards = [cc.Board(map(cc.parse_move, order)) for order in itertools.permutations(ROW)]
    assert set(boards) == {cc.Board(ROW)}
    assert len({board.placements for board in boards}) == 6
    assert cc.Board(ROW) != cc.Board(ROW[:2])


@pytest.mark.parametrize("board", [cc.Board(ROW[::-1]), played(40).board, played(99).board])
def test_a_board_is_a_value(board):
    for other in (*copies(board), eval(repr(board), vars(cc))):
        assert (other, hash(other), other.placements) == (board, hash(board), board.placements)
    with pytest.raises(AttributeError):
        board.placements = ()
    with pytest.raises(TypeError):
        board.cells[99, 99] = cc.Color.RED
    match board:
        case cc.Board(placements):
            assert placements == board.placements


def test_a_board_stays_as_it_was_when_its_game_goes_on():
    game = played(0)
    board = game.board
    game.play(game.legal_actions()[0])
    assert (len(board.placements), len(game.board.placements)) == (1, 2)


def test_the_empty_board():
    board = played(99).board
    assert board == cc.Board([])
    assert board.largest_regions() == (0, 0, 0, 0)
    assert board.spots() == board.removable("edge") == board.regions("R") == []


@pytest.mark.parametrize("corner", list(itertools.product([-1000, 1000], repeat=2)))
def test_a_field_may_lie_at_the_limit_and_grow_past_it(corner):
    game = building([cc.Place("RRG", corner, 0)])
    game.play(max(game.legal_moves(), key=lambda move: abs(move.cell[0])))
    assert abs(game.board.placements[1].cell[0]) > 1000
    assert copies(game.board)[-1] == copies(game)[-1].board == game.board


def test_the_widest_field():
    board = cc.Board([f"RRG@{2 * n},0/0" for n in range(32)])
    assert board.largest_regions() == (64, 1, 0, 0)
    assert list(map(str, board.removable())) == ["x0,0", "x62,0"]


@pytest.mark.parametrize(
    ("placements", "error", "cause"),
    [
        ([*ROW, "RGB@1,0/0"], cc.SetupError, "RGB@1,0/0 overlaps"),
        ([ROW[0], ROW[0]], cc.SetupError, "overlaps"),
        ([ROW[0], ROW[2]], cc.SetupError, "GGY@4,0/0 is not connected"),
        ([ROW[0], "RGB@258,0/0"], cc.SetupError, "not connected"),
        ([ROW[0], "RGB@65538,0/0"], cc.SetupError, "outside -1000 to 1000"),
        (["RGB@0,-1001/0"], cc.SetupError, "outside -1000 to 1000"),
        ([f"RGB@{2 * n},0/0" for n in range(33)], cc.SetupError, "at most 32"),
        (["x0,0"], cc.NotationError, "not a placement"),
        ([cc.Remove((0, 0))], TypeError, "Place"),
        (ROW[0], TypeError, "sequence"),
    ],
)
def test_a_field_that_cannot_be_is_refused(placements, error, cause):
    with pytest.raises(error, match=cause):
        cc.Board(placements)


def test_bad_arguments_are_refused():
    with pytest.raises(cc.SetupError, match="purple"):
        cc.Board(ROW).regions("purple")
    with pytest.raises(TypeError):
        cc.Board(ROW).regions(0)
    with pytest.raises(cc.SetupError, match="lift"):
        cc.Board(ROW).removable("lift")
