"""What the table says that a move would do is what it then does."""

import pytest

import colorcore as cc
from colorcore.table import previews
from tests.games import assorted, building, dismantling, played, view_of


@pytest.mark.parametrize("game", [*assorted().values(), played(8), played(40)])
def test_outcomes_cover_each_tile_move_and_foretell_it(game):
    outcomes = previews.outcomes(view_of(game))
    listed = [move for outcome in outcomes for move in outcome.moves]
    tile_moves = [move for move in game.legal_moves() if not isinstance(move, cc.Score)]
    assert sorted(map(str, listed)) == sorted(map(str, tile_moves))
    for outcome in outcomes:
        after = game.copy()
        after.play(outcome.moves[-1])
        assert after.board.largest_regions() == outcome.sizes
        size = dict(zip(cc.Color, outcome.sizes, strict=True))
        assert outcome.card_points == {
            card: size[card.scored]
            for card in game.cards(game.current_player)
            if size[card.larger] > size[card.smaller]
        }


def test_cards_are_valued_on_a_field_that_has_grown_past_the_limit_of_a_new_one():
    game = building(["RRG@999,0/0"])
    game.play("RGB@1001,0/0")
    assert previews.card_points(game.view(0)) == {cc.Card("R>G:B"): 1, cc.Card("R>Y:G"): 1}


def test_a_refusal_is_in_the_words_of_the_engine():
    game = dismantling()
    assert previews.refusal(view_of(game), cc.Remove((2, 0))) == "would split the field"
    assert previews.refusal(view_of(game), cc.Remove((0, 0))) is None
