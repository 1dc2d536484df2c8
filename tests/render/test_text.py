"""The drawing that `str()` gives."""

import colorcore as cc
from tests.games import ROW, building, dismantling


def test_a_field_joins_the_hexagons_of_each_tile():
    assert str(cc.Board(ROW)).splitlines() == [
        "    0,0  R - R   R - R   G - G",
        "          \\ /     \\ /     \\ /",
        "    0,1    G       B       Y",
    ]


def test_a_view_counts_the_cards_that_it_cannot_see():
    lines = str(building().view(0)).splitlines()
    assert lines[0] == "build: player 0 to move, first action"
    assert lines[-2:] == [
        "player 0:   3 points   tiles RGB BBY   cards R>G:B R>Y:G B>R:G",
        "player 1:   5 points   tiles RYY RYY   cards 4 hidden",
    ]


def test_the_end_names_the_winners():
    for scores, verdict in (
        ([3, 5], "player 1 wins"),
        ([5, 5], "player 0 and player 1 share the win"),
    ):
        game = dismantling(ROW[:1], scores=scores)
        game.play("x0,0")
        assert str(game).splitlines()[:3] == [f"over: {verdict}", "", "(no tiles)"]
