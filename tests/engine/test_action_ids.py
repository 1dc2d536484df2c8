"""Action ids are a contract: trained models depend on every one of them."""

from random import Random

import pytest

import colorcore as cc
from colorcore import reference
from tests.profiles import mostly_long
from tools.side_by_side.lockstep import Lockstep
from tools.side_by_side.recipe import Recipe


def opening(hand):
    """Both games, with RBY as the start tile and `hand` in front of player 0."""
    bag = [*hand, "BBY", "BBY", "RBY"]
    core = cc.Game(rules=cc.Rules(tiles=bag), bag=bag, deck=reference.CARDS)
    return core, reference.Game(reference.Position.deal(2, bag, reference.CARDS))


def play(core, game, *moves):
    for move in moves:
        core.play(move)
        game.play(reference.parse_move(move))


def assert_id(core, game, action, move):
    assert str(core.move_of(action)) == str(reference.move_of(game.position, action)) == move
    assert core.action_of(move) == action
    assert reference.action_of(game.position, reference.parse_move(move)) == action


def test_the_number_of_ids():
    assert cc.NUM_ACTIONS == reference.NUM_ACTIONS == 4664


# The first spot is (0,-2) (1,-2) (0,-1); the last is (0,2) (0,3) (-1,3).
@pytest.mark.parametrize(
    ("action", "move"),
    [
        (0, "RRG@0,-2/0"),
        (1, "RRG@1,-2/2"),
        (2, "RRG@0,-1/4"),
        (3, "GGB@0,-2/0"),
        (6, "RRG@1,-2/0"),
        (141, "GGB@0,2/1"),
        (143, "GGB@-1,3/5"),
    ],
)
def test_placements_beside_the_start_tile(action, move):
    assert_id(*opening(["GGB", "RRG"]), action, move)


def test_equal_tiles_use_the_first_slot_only():
    core, _ = opening(["GGB", "GGB"])
    assert core.legal_actions() == [action for action in range(144) if action % 6 < 3]
    assert core.why_illegal(3) == "no_such_action"


def test_a_single_tile_is_in_the_first_slot_and_the_anchor_is_the_earliest():
    core, game = opening(["GGB", "RRG"])
    play(core, game, "RRG@0,-2/0")
    assert_id(core, game, 144, "GGB@0,-4/0")
    # This one touches both tiles.
    assert core.action_of("GGB@2,-2/1") < 144


def test_removal_ids_do_not_shift_and_cards_come_last():
    core, game = opening(["GGB", "RRG"])
    play(core, game, "RRG@0,-2/0", "GGB@0,-4/0")
    assert_id(core, game, 4608, "x0,0")
    play(core, game, "x0,0")
    assert core.why_illegal(4608) == "no_such_action"
    assert_id(core, game, 4609, "x0,-2")
    assert_id(core, game, 4610, "x0,-4")
    # Green has 3 hexagons together and blue 1, and player 1 holds the cards of rank 5 to 9.
    assert_id(core, game, 4648, "G>B:R")


@pytest.mark.parametrize("number", mostly_long(range(12), 3))
def test_every_id_is_judged_alike(number):
    both = Lockstep(Recipe.mixed(1, number), share=0)
    both.play_out()
    every, rng = range(cc.NUM_ACTIONS), Random(number)
    while True:
        core, position = both.core, both.game.position
        legal = core.legal_actions()
        assert [action for action in every if core.is_legal(action)] == legal
        assert core.action_mask().nonzero()[0].tolist() == legal
        if rng.random() < 0.1:
            reasons = [reference.why_illegal_action(position, action) for action in every]
            assert [core.why_illegal(action) for action in every] == reasons
        if not both.keys:
            break
        both.undo()
