"""The core and the reference play the same games, and must show the same things."""

import json
from collections import Counter
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import colorcore as cc
from colorcore import reference
from colorcore.reference import BOX, Field, Place, Position
from tests.profiles import long, mostly_long
from tools import compare
from tools.side_by_side import checks, starts, styles
from tools.side_by_side.lockstep import Lockstep
from tools.side_by_side.reached import FEATURES, reached, width
from tools.side_by_side.recipe import CHOICES, Recipe

RECIPES = st.builds(
    Recipe,
    st.integers(0, 2**64 - 1),
    **{name: st.sampled_from(values) for name, values in CHOICES.items()},
)


@pytest.mark.parametrize("games", [3, long(30)])
def test_everything_agrees_after_every_move_and_undo(games):
    @settings(max_examples=games)
    @given(RECIPES)
    def agrees(recipe):
        both = Lockstep(recipe)
        both.play_out()
        both.unwind()
        assert both.compared_in_full == both.compared > 1

    agrees()


@settings(max_examples=15)
@given(RECIPES, st.integers(0, 40))
def test_every_legal_move_agrees_one_by_one(recipe, moves):
    both = Lockstep(recipe, share=0)
    while len(both.game.history) < moves and both.game.position.phase != "over":
        both.play(both.style.choose(both.game.position))
    legal = len(both.game.position.legal_moves())
    checks.check_all(both.core, both.game, Random(recipe.seed), moves=max(legal, 100))


@pytest.mark.long
def test_the_styles_reach_the_rare_things_and_agree_there():
    counts = Counter()
    for number in range(150):
        both = Lockstep(Recipe.mixed(0, number), share=0.02)
        both.play_out()
        counts.update(reached(both.game))
        # Rare shapes are at their best on the fullest field.
        while both.keys and both.game.positions[-2].phase != "build":
            both.undo()
        checks.check_all(both.core, both.game, Random(number), moves=10)
    assert [name for name in FEATURES if not counts[name]] == []


def test_plain_play_is_not_taken_for_a_rare_thing():
    both = Lockstep(Recipe(1, mix="small", cards="never"), share=0)
    both.play_out()
    plain = {"2 players", "removal by slide", "a mix of 12 tiles or fewer", "a shared win"}
    assert reached(both.game) == plain


@pytest.mark.parametrize("seed", range(8))
def test_jams_agree(seed):
    both = Lockstep(Recipe(seed, start="jam", order="newest"))
    both.play_out()
    assert both.core.is_over


@pytest.mark.parametrize("direction", mostly_long(styles.DIRECTIONS, 3))
@pytest.mark.parametrize("removal", ["slide", "edge"])
def test_the_widest_fields_agree(direction, removal):
    rng = Random(f"{direction}{removal}")
    first = Field.of([Place(BOX[0], (0, 0), rng.randrange(6))])
    field = starts.scatter(starts.grow(first, BOX[1:], styles.chain(direction), rng), rng)
    assert width(field) == 64
    core, game = starts.from_field(field, BOX, Recipe(0, removal=removal, start="full"), rng)
    while game.position.phase != "over":
        checks.check_turn(core, game.position)
        checks.check_all(core, game, rng, moves=2)
        move = rng.choice(game.position.legal_moves())
        game.play(move)
        core.play(str(move))
    assert core.is_over


@pytest.mark.long
def test_the_command_sums_up_the_same_with_any_number_of_jobs(capsys):
    assert compare.main(["--games", "12", "--seed", "3"]) == 0
    alone = capsys.readouterr().out
    assert alone.startswith("No difference in 12 games")
    assert compare.main(["--games", "12", "--seed", "3", "--jobs", "2"]) == 0
    assert capsys.readouterr().out == alone


@pytest.mark.parametrize("flags", [["--games", "0"], ["--jobs", "0"], ["--share", "2"]])
def test_the_command_refuses_bad_numbers(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        compare.main(flags)
    assert flags[0] in capsys.readouterr().err.splitlines()[-1]


def one_point_more(position, move, points=Position.points):
    return points(position, move) + 1


def bag_reversed(position, move, after=Position.after):
    return after(replace(position, bag=position.bag[::-1]), move)


@pytest.mark.parametrize(
    ("owner", "name", "fault"),
    [
        (Position, "points", one_point_more),
        (Position, "after", bag_reversed),
        (Field, "can_be_taken", lambda field, index, removal: True),
        (reference, "why_illegal_action", lambda position, action: None),
    ],
)
def test_the_command_reports_a_planted_fault_with_a_record(owner, name, fault, monkeypatch, capsys):
    monkeypatch.setattr(owner, name, fault)
    assert compare.main(["--games", "50"]) == 1
    first, *_, record = capsys.readouterr().err.split("\n", 2)
    assert "DifferenceError" in first
    assert len(cc.Game.from_json(record).history) == len(json.loads(record)["moves"])
