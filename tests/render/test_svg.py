"""Pictures are read back, and compared with the position that they should show."""

import re
from collections import Counter
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import colorcore as cc
from colorcore.render import art, markup, palette, shapes
from colorcore.render.svg import HEIGHT, WIDTH, scene_svg
from tests.games import BOX, CARDS, ROW, assorted, dismantling, played

SVG = "{http://www.w3.org/2000/svg}"
SYMBOLS = {paint.symbol: color for color, paint in palette.PAINTS.items()}
GAMES = assorted()


def texts(picture):
    return [node.text for node in ElementTree.fromstring(picture).iter(f"{SVG}text")]


def leaves(node, x=0.0, y=0.0, scale=1.0):
    """Each shape, with the place of its origin in the picture and its scale."""
    right, down, zoom = [*map(float, re.findall(r"-?[\d.]+", node.get("transform", "0 0"))), 1][:3]
    x, y, scale = x + scale * right, y + scale * down, scale * zoom
    if not len(node):
        yield node, x, y, scale
    for child in node:
        yield from leaves(child, x, y, scale)


def field_of(picture):
    """The colour symbols and the beads of a board's picture, by cell."""
    symbols, beads = {}, set()
    for tile in ElementTree.fromstring(picture)[1]:
        for node, x, y, _ in leaves(tile):
            cell = ((x - 26 * y / 45) / 52, y / 45)
            if node.get("d") in SYMBOLS:
                symbols[cell] = SYMBOLS[node.get("d")]
            elif node.tag == f"{SVG}circle":
                beads.add(cell)
    return symbols, beads


def cards_in(picture):
    return Counter({name: picture.count(art.card(cc.Card(name))) for name in CARDS}) + Counter()


@pytest.mark.parametrize("seed", range(4))
def test_a_board_shows_each_colour_on_its_cell_and_marks_the_largest_regions(seed):
    board = played(24, seed=seed).board
    symbols, beads = field_of(board.to_svg())
    assert symbols == board.cells
    assert beads == {
        cell
        for color, size in zip(cc.Color, board.largest_regions(), strict=True)
        for region in board.regions(color)
        for cell in region
        if len(region) == size
    }
    assert texts(board.to_svg()) == list(map(str, board.largest_regions()))


def test_each_colour_has_a_symbol_of_its_own():
    assert set(SYMBOLS.values()) == set(cc.Color)


@pytest.mark.parametrize("name", GAMES)
def test_a_game_shows_every_hand_and_score(name):
    game = GAMES[name]
    picture = game.to_svg()
    shown = [card for player in range(game.players) for card in game.cards(player)]
    shown += [move.card for move in game.history[-1:] if isinstance(move, cc.Score)]
    assert cards_in(picture) == Counter(map(str, shown))
    seats = [(f"player {player}", str(score)) for player, score in enumerate(game.scores)]
    assert texts(picture)[-2 * game.players :] == [words for seat in seats for words in seat]
    for player in range(game.players):
        assert all(art.tile(tile, 0) in picture for tile in game.tiles(player))


@pytest.mark.parametrize("name", GAMES)
def test_a_view_shows_no_hidden_card(name):
    view = GAMES[name].view(1)
    picture = view.to_svg()
    last = [move.card for move in view.history[-1:] if isinstance(move, cc.Score)]
    assert cards_in(picture) == Counter(map(str, [*view.hand, *last]))
    assert picture.count(art.card_back()) == sum(view.card_counts) - len(view.hand)
    assert {view.sample(seed).view(1).to_svg() for seed in range(3)} == {picture}


def test_the_tile_just_laid_is_marked():
    game = played(1)
    laid = game.history[-1]
    assert markup.at(*shapes.middle(laid), art.ring(laid.turn, "#fff", 4)) in game.to_svg()
    assert f"last move  {laid}" in texts(game.to_svg())


def test_the_place_of_the_tile_just_removed_is_marked_in_a_game_and_a_view():
    game = dismantling()
    game.play("x5,0")
    for position in (game, game.view(1), cc.View.from_json(game.view(0).to_json())):
        [mark] = re.findall(r'translate\(([^)]*)\)"><path[^>]*dasharray', position.to_svg())
        assert mark == "234 15"
    assert game.history == (cc.Remove((4, 0)),)


@pytest.mark.parametrize(
    "position",
    [
        *GAMES.values(),
        dismantling(cards=[CARDS[:10], CARDS[10:20]], played_cards=[]),
        dismantling([f"{tile}@{2 * n + 900},-1000/0" for n, tile in enumerate(BOX)]),
    ],
)
def test_everything_lies_inside_the_picture(position):
    root = ElementTree.fromstring(position.to_svg())
    assert (root.get("width"), root.get("height")) == (str(WIDTH), str(HEIGHT))
    for node, x, y, scale in leaves(root):
        if node.get("d") in SYMBOLS:
            assert 16 * scale <= x <= WIDTH - 16 * scale
            assert 16 * scale <= y <= HEIGHT - 16 * scale


def test_an_empty_field_can_be_drawn():
    assert texts(played(99).board.to_svg()) == ["0"] * 4


def test_a_notebook_gets_a_picture_that_cannot_disturb_its_neighbours():
    for drawable in (played(5), played(5).view(0), cc.Board(ROW)):
        assert drawable._repr_svg_() == drawable.to_svg()
        assert not re.search(r"<style|<script| id=| class=|href", drawable.to_svg())


@pytest.mark.long
@given(st.text(st.characters() | st.sampled_from("<>&\"'\0\ud800\uffff"), max_size=12))
def test_a_name_stays_text(name):
    scene = played(0)._scene()
    renamed = replace(scene, players=(replace(scene.players[0], name=name), scene.players[1]))
    plain, named = (ElementTree.fromstring(scene_svg(shown)) for shown in (scene, renamed))
    assert [(n.tag, n.keys()) for n in named.iter()] == [(n.tag, n.keys()) for n in plain.iter()]
    if name.isprintable():
        assert f"{name} to move, first action" in texts(scene_svg(renamed))


@pytest.mark.parametrize("position", [played(5), played(5).view(1), played(99)], ids=repr)
def test_names_stay_text(position):
    names = ['</text><script>&amp;"', "雪\0"]
    picture = ElementTree.fromstring(position.to_svg(names=names))
    assert {names[0], "雪\ufffd"} <= set(picture.itertext())
    assert "player" not in position.to_svg(names=names)


@pytest.mark.parametrize(
    ("names", "error"), [("ab", TypeError), (["a", 1], TypeError), (["a"], cc.SetupError)]
)
def test_bad_names_are_refused(names, error):
    with pytest.raises(error, match="name"):
        played(0).to_svg(names=names)
