import json

import pytest

import colorcore as cc
from colorcore import reference
from tests.games import BOX, DATA, advanced, dismantling, played


def endgame(seed, tiles, **settings):
    game = played(0, seed=seed, **settings)
    while game.phase == "build" or len(game.board.placements) > tiles:
        advanced(game, 1, seed + len(game.history))
    return game


def in_reference(game):
    field = reference.Field.of([reference.parse_move(str(laid)) for laid in game.board.placements])
    hands = tuple(tuple(map(str, game.cards(player))) for player in (0, 1))
    return reference.Position(
        field,
        ((), ()),
        hands,
        game.scores,
        (),
        (),
        game.rules.removal,
        "dismantle",
        game.current_player,
        game.actions_left,
    )


def minimax(position, known=None):
    """Every move is tried, with no bounds and no ordering. `known` only saves repeats."""
    known = {} if known is None else known
    margin = position.scores[0] - position.scores[1]
    key = tuple(position.field.tiles), position.cards, position.mover, position.actions_left
    if position.phase != "over" and key not in known:
        best = min if position.mover else max
        ends = [minimax(position.after(move), known) for move in position.legal_moves()]
        known[key] = best(ends) - margin
    return margin + known.get(key, 0)


@pytest.mark.parametrize("removal", ["slide", "edge"])
@pytest.mark.parametrize(
    "seed", [1, 3, *(pytest.param(seed, marks=pytest.mark.long) for seed in (0, 2, *range(4, 12)))]
)
def test_it_agrees_with_minimax_on_the_reference(seed, removal):
    # Small mixes leave many cards for few tiles, and the whole box leaves few for many.
    mix, tiles = (BOX[::2], 4) if seed % 2 else (None, 6)
    game = endgame(seed, tiles, rules=cc.Rules(removal, mix))
    before, position = game.copy(), in_reference(game)
    solution = cc.solve(game)
    assert game == before
    assert solution.margin == minimax(position)
    assert minimax(position.after(reference.parse_move(str(solution.move)))) == solution.margin


def test_it_agrees_with_minimax_in_a_jam():
    fields = map(json.loads, (DATA / "fields.jsonl").read_text().splitlines())
    tiles = next(field["tiles"] for field in fields if "jam" in field["about"])
    rules = cc.Rules(tiles=[tile[:3] for tile in tiles])
    game = dismantling(tiles, cards=[["R>B:G"], ["G>R:Y"]], rules=rules)
    assert cc.solve(game).margin == minimax(in_reference(game))


@pytest.mark.parametrize("seed", range(4))
def test_best_play_reaches_the_margin_and_no_move_does_better(seed):
    game = endgame(seed, 12)
    margin = cc.solve(game).margin
    while not game.is_over:
        after = []
        for action in game.legal_actions():
            game.play(action)
            after.append(cc.solve(game).margin)
            game.undo()
        assert (min if game.current_player else max)(after) == margin
        game.play(cc.solve(game).move)
    assert game.scores[0] - game.scores[1] == margin == cc.solve(game).margin
    assert cc.solve(game).move is None


def test_it_says_when_the_time_is_up():
    with pytest.raises(TimeoutError, match="time limit"):
        cc.solve(endgame(1, 29), seconds=0.01)


@pytest.mark.parametrize(
    ("game", "seconds", "error", "cause"),
    [
        (played(3), None, cc.SetupError, "being removed"),
        (played(50, 3), None, cc.SetupError, "2 players"),
        (played(60).view(0), None, TypeError, "both hands"),
        (played(60), -1, cc.SetupError, "seconds"),
    ],
)
def test_what_it_cannot_solve_is_refused(game, seconds, error, cause):
    with pytest.raises(error, match=cause):
        cc.solve(game, seconds=seconds)
