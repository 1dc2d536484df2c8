import enum
import itertools

import pytest

import colorcore as cc
from tests.games import BOX, CARDS, copies


def test_colours_and_phases_are_strings():
    assert list(cc.Color) == ["R", "G", "B", "Y"]
    assert [f"{phase}" for phase in cc.Phase] == ["build", "dismantle", "over"]


def test_a_tile_turns_but_does_not_flip():
    assert cc.Tile("GBR") == cc.Tile("brg") == cc.Tile(" R G B ") == cc.Tile(cc.Tile("RGB"))
    assert cc.Tile("RBG") != cc.Tile("RGB")
    assert cc.Tile("GRR").colors == (cc.Color.RED, cc.Color.RED, cc.Color.GREEN)


def test_there_are_twenty_kinds_sorted_by_colour():
    triples = [colors for colors in itertools.product("RGBY", repeat=3) if len(set(colors)) > 1]
    kinds = sorted({cc.Tile("".join(colors)) for colors in triples})
    assert [str(tile) for tile in kinds] == list(dict.fromkeys(BOX))
    assert len(kinds) == 20


def test_a_card_names_three_colours():
    card = cc.Card("r > b : g")
    assert (card.larger, card.smaller, card.scored) == ("R", "B", "G")
    assert (str(card), repr(card)) == ("R>B:G", "Card('R>B:G')")
    assert list(map(str, sorted(map(cc.Card, reversed(CARDS))))) == CARDS


@pytest.mark.parametrize("piece", [cc.Tile("RGB"), cc.Card("R>B:G")])
def test_a_piece_is_a_value(piece):
    assert {piece, *copies(piece), eval(repr(piece), vars(cc))} == {piece}
    for name in ("name", "colors", "larger", "other"):
        with pytest.raises(AttributeError):
            setattr(piece, name, "RRG")


def test_pieces_match():
    match cc.Tile("GBR"), cc.Card("R>B:G"):
        case cc.Tile("RGB", colors=(_, second, _)), cc.Card(scored=cc.Color.GREEN):
            assert second is cc.Color.GREEN
        case _:
            pytest.fail("no match")


def test_a_users_string_enum_counts_as_its_text():
    tiles = enum.Enum("Tiles", {"MIXED": "RGB"}, type=str)
    assert cc.Tile(tiles.MIXED) == cc.Tile("RGB")
    assert str(cc.Place(tiles.MIXED, (0, 0), 0)) == "RGB@0,0/0"
    assert cc.Rules(tiles=[tiles.MIXED] * 5) == cc.Rules(tiles=["RGB"] * 5)


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        (cc.Tile, "RRR", "single colour"),
        (cc.Tile, "RGX", "colours are"),
        (cc.Tile, "RG", "three colours"),
        (cc.Tile, "", "three colours"),
        (cc.Tile, "RG\ud800", "three colours"),
        (cc.Card, "R>R:G", "different colours"),
        (cc.Card, "R<B:G", "looks like R>B:G"),
    ],
)
def test_a_misspelt_piece_is_refused(kind, text, cause):
    with pytest.raises(cc.NotationError, match=cause):
        kind(text)


@pytest.mark.parametrize("wrong", [None, 3, b"RGB", ["R", "G", "B"], cc.Card("R>B:G")])
def test_a_wrong_type_is_refused(wrong):
    with pytest.raises(TypeError):
        cc.Tile(wrong)
    with pytest.raises(TypeError):
        sorted([cc.Tile("RGB"), wrong])
