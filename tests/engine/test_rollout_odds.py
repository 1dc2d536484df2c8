"""Rollouts take short cuts. Their outcomes must still have the odds of uniform play."""

import dataclasses
import itertools
import json
import random
from collections import Counter

import numpy as np
import pytest

import colorcore as cc
from colorcore import reference
from tests.games import CARDS, DATA, ROW, building, dismantling

GAMES = 60_000


def vector_field(about):
    """The smallest field among the vectors whose description begins so."""
    lines = (DATA / "fields.jsonl").read_text(encoding="utf-8").splitlines()
    fields = [field for field in map(json.loads, lines) if field["about"].startswith(about)]
    return min((field["tiles"] for field in fields), key=len)


def exact_odds(game):
    """The chance of each (scores, length), by trying every move of the second phase."""
    fields, known = {}, {}

    def odds(position):
        if position.phase == "over":
            return {(position.scores, 0): 1.0}
        tiles = frozenset(position.field.tiles)
        key = (tiles, position.cards, position.scores, position.mover, position.actions_left)
        if key not in known:
            # A field remembers its answers, so equal ones share them.
            field = fields.setdefault(tiles, position.field)
            position = dataclasses.replace(position, field=field)
            moves, known[key] = [*position.removals, *position.playable_cards], Counter()
            for move in moves:
                for (scores, length), chance in odds(position.after(move)).items():
                    known[key][scores, length + 1] += chance / len(moves)
        return known[key]

    start = reference.Position(
        reference.Field.of(reference.parse_move(str(place)) for place in game.board.placements),
        tiles=((),) * game.players,
        cards=tuple(tuple(map(str, game.cards(player))) for player in range(game.players)),
        scores=game.scores,
        bag=(),
        deck=(),
        removal=game.rules.removal,
        phase="dismantle",
        mover=game.current_player,
        actions_left=game.actions_left,
    )
    return odds(start)


def outcomes(result):
    return Counter(zip(map(tuple, result.scores.tolist()), result.lengths.tolist(), strict=True))


def fits(counts, odds):
    """Whether only possible outcomes came, each within five standard errors of its share."""
    games = counts.total()
    return counts.keys() <= odds.keys() and all(
        abs(counts[outcome] - games * chance) <= 5 * (games * chance * (1 - chance)) ** 0.5 + 3
        for outcome, chance in odds.items()
    )


def test_a_small_position_has_the_odds_worked_out_by_hand():
    game = dismantling(
        cards=[["R>Y:G", "Y>R:B"], []], scores=[0, 0], actions_left=1, played_cards=[]
    )
    # One card and two removals are legal. After a removal, the other player ends the game.
    odds = {((2, 0), 4): 1 / 3, ((0, 0), 3): 2 / 3}
    assert exact_odds(game) == pytest.approx(odds)
    assert fits(outcomes(game.rollout(GAMES, seed=1)), odds)


@pytest.mark.parametrize("removal", ["slide", "edge"])
def test_a_jam_with_playable_cards(removal):
    board, cards = vector_field("a jam"), [["G>B:R", "G>Y:B", "B>G:R"], ["R>B:G"]]
    game = dismantling(board, cards=cards, actions_left=1, rules=cc.Rules(removal))
    assert [type(move) for move in game.legal_moves()] == [cc.Remove] * 2 + [cc.Score] * 2
    assert fits(outcomes(game.rollout(GAMES, seed=1)), exact_odds(game))


@pytest.mark.parametrize(
    "about", ["a tile on the edge that cannot", "a tile on the edge that moves"]
)
def test_each_reading_has_its_own_odds(about):
    given = {"cards": [["B>Y:G", "G>R:B", "G>B:R"], ["G>Y:B"]], "actions_left": 1}
    slide, edge = (
        dismantling(vector_field(about), **given, rules=cc.Rules(removal))
        for removal in ("slide", "edge")
    )
    counts = [outcomes(game.rollout(GAMES, seed=1)) for game in (slide, edge)]
    odds = [exact_odds(game) for game in (slide, edge)]
    assert [fits(one, other) for one in counts for other in odds] == [True, False, False, True]


def test_three_players_round_a_closed_hole():
    game = dismantling(
        vector_field("a tile that borders on a closed hole"),
        tiles=[[]] * 3,
        cards=[["B>R:G"], [], ["B>Y:R"]],
        scores=[0, 1, 2],
        current_player=2,
        actions_left=1,
        rules=cc.Rules("edge"),
    )
    assert fits(outcomes(game.rollout(GAMES, seed=1)), exact_odds(game))


def test_a_view_redraws_the_other_hand():
    board, mine, unseen = [*ROW, "BYY@6,0/0"], ["R>Y:G"], ["R>G:B", "R>B:G", "B>R:Y", "G>B:R"]
    rest = [card for card in CARDS if card not in mine + unseen]
    games = [
        dismantling(board, cards=[mine, hand], played_cards=rest, actions_left=1)
        for hand in itertools.combinations(unseen, 2)
    ]
    view = games[0].view(0)

    def mixed_odds():
        odds = Counter()
        for game in games:
            odds.update({end: chance / len(games) for end, chance in exact_odds(game).items()})
        return odds

    assert fits(outcomes(view.rollout(GAMES, seed=1)), mixed_odds())
    assert not fits(outcomes(games[0].rollout(GAMES, seed=1)), mixed_odds())

    result = view.evaluate(GAMES, seed=1)
    assert len(result.actions) == 3
    for row, action in enumerate(result.actions):
        for game in games:
            game.play(action)
        odds = mixed_odds()
        scores, chances = np.array([scores for scores, _ in odds]), np.array(list(odds.values()))
        wins = (np.sign(scores[:, 0] - scores[:, 1]) + 1) / 2
        assert result.mean_scores[row] == pytest.approx(chances @ scores, abs=0.03)
        assert result.win_rates[row, 0] == pytest.approx(chances @ wins, abs=0.01)
        for game in games:
            game.undo()


@pytest.mark.parametrize("hand", [["RGB", "RGB"], ["RGB", "BBY"]])
def test_while_building_a_card_is_as_likely_as_each_placement(hand):
    game = building(
        ROW[:1],
        tiles=[hand, ["RYY", "RYY"]],
        cards=[["R>B:G"], 1],
        rules=cc.Rules(tiles=["RRG", "RYY", "RYY", *hand]),
    )
    chances = []
    for action in game.legal_actions():
        game.play(action)
        moves = game.legal_moves()
        chances.append(isinstance(moves[-1], cc.Score) / len(moves))
        game.undo()
    # The bag is empty, so this turn ends the phase. Player 0's next chance to score would be
    # the sixth action, so points in a shorter game came from this card.
    result = game.rollout(5 * GAMES, seed=1)
    early = (result.scores[:, 0] > game.scores[0]) & (result.lengths < 6)
    assert fits(Counter(early.tolist()), {True: np.mean(chances), False: 1 - np.mean(chances)})


def test_both_phases_match_a_plain_loop_over_the_legal_actions():
    rules = cc.Rules(tiles=["RRG", "RRB", "GGY", "RGB", "BBY", "RYY", "RYY", "RRY", "GBB", "GGB"])
    view, rng, rows = building(rules=rules).view(0), random.Random(1), []
    for seed in range(12_000):
        game, length = view.sample(seed), 0
        while not game.is_over:
            game.play(rng.choice(game.legal_actions()))
            length += 1
        rows.append((*game.scores, length))
    result = view.rollout(2 * GAMES, seed=1)
    fast = np.column_stack([result.scores, result.lengths])
    error = fast.std(axis=0) * (1 / len(rows) + 1 / len(fast)) ** 0.5
    assert (abs(np.mean(rows, axis=0) - fast.mean(axis=0)) < 4.5 * error).all()
