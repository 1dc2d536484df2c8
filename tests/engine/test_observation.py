"""The observation's layout is a contract: trained models depend on every entry."""

from collections import Counter
from random import Random

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import colorcore as cc
from colorcore.adapters.bounds import observation_bounds
from colorcore.reference import CARDS, TILES
from tests.games import advanced
from tests.positions import chain, extremes, positions, with_full_hands
from tests.profiles import mostly_long

# By column 3: a tile's hexagons in the order of its columns, as steps from the first of them.
PLACES = [((0, 0), (1, 0), (0, 1)), ((0, 0), (0, 1), (-1, 1))]
LOW, HIGH = observation_bounds()


def whole(values, scale):
    numbers = np.asarray(values, np.float64) * scale
    assert (numbers == numbers.round()).all()
    return numbers.astype(int).tolist()


def named(names, counts):
    return [name for name, count in zip(names, counts, strict=True) for _ in range(count)]


def color(flags):
    [name] = named("RGBY", whole(flags, 1))
    return name


def decode(seen, origin):
    """Reads an observation as the docs describe it. `origin` sums the first tile's cells."""
    field = {}
    for index in np.flatnonzero(seen[:32, 0]).tolist():
        row = seen[index]
        steps = PLACES[int(row[3])]
        thirds = np.array(whole(row[1:3], 32)) + origin - np.sum(steps, 0)
        q, r = whole(thirds / 3, 1)
        colors = [color(flags) for flags in row[4:16].reshape(3, 4)]
        field[index] = {(q + dq, r + dr): c for (dq, dr), c in zip(steps, colors, strict=True)}
    seats = [row for row in seen[38:42] if row[20]]
    [phase] = named(["build", "dismantle", "over"], whole(seen[42, 4:7], 1))
    return {
        "field": field,
        "hand": named(CARDS, whole(seen[32], 1)),
        "played": named(CARDS, whole(seen[33], 1)),
        "bag": named(TILES, whole(seen[37, :20], 4)),
        "tiles": [named(TILES, whole(row[:20], 2)) for row in seats],
        "mover": [bool(row[21]) for row in seats],
        "scores": [whole(row[22], 256) for row in seats],
        "counts": [whole(row[23], 8) for row in seats],
        "phase": phase,
        "actions_left": 2 * seen[42, 7] + seen[42, 8],
        "removal": "edge" if seen[42, 11] else "slide",
    }


def known(view, laid):
    """The same from the public members. `laid` is every tile that was ever on the field."""
    seats = [(view.player + step) % view.players for step in range(view.players)]
    present = view.board.placements if not view.is_over else ()
    return {
        "field": {
            laid.index(place): dict(zip(place.cells, place.tile.colors, strict=True))
            for place in present
        },
        "hand": list(map(str, view.hand)),
        "played": list(map(str, view.played_cards)),
        "bag": list(map(str, view.bag_tiles)),
        "tiles": [list(map(str, view.tiles(seat))) for seat in seats],
        "mover": [seat == view.current_player for seat in seats],
        "scores": [view.scores[seat] for seat in seats],
        "counts": [view.card_counts[seat] for seat in seats],
        "phase": view.phase,
        "actions_left": view.actions_left,
        "removal": view.rules.removal,
    }


def check_lossless(stages):
    laid = []
    for game in stages:
        laid += [place for place in game.board.placements if place not in laid]
        for player in range(game.players):
            view = game.view(player)
            seen = view.observation()
            assert decode(seen, np.sum(laid[0].cells, 0)) == known(view, laid)
            assert ((seen >= LOW) & (seen <= HIGH)).all()
    assert game.is_over


@pytest.mark.parametrize(("players", "removal"), [(2, "slide"), (3, "edge"), (4, "slide")])
def test_every_seat_decodes_to_its_view(players, removal):
    check_lossless(positions(cc.Game(players, seed=players, rules=cc.Rules(removal))))


@pytest.mark.parametrize("game", mostly_long(extremes(), 3))
def test_the_widest_fields_and_the_fullest_bag_are_lossless(game):
    check_lossless(positions(game.copy()))


def test_a_field_far_from_the_origin_is_lossless():
    check_lossless(positions(with_full_hands(["RGB@-990,990/3", "RYB@-989,990/5"])))


def test_the_longest_game_is_lossless():
    game, chooser = cc.Game(seed=60), Random(60)

    def stages():
        yield game
        while not game.is_over:
            actions = game.legal_actions()
            # Every card is played, but a last one would end the building early.
            spare = game.phase != "build" or game.card_counts[game.current_player] > 1
            tile_actions = [action for action in actions if action < 4640]
            game.play(
                actions[-1] if spare and actions[-1] >= 4640 else chooser.choice(tile_actions)
            )
            yield game

    check_lossless(stages())
    assert len(game.history) == 79


def test_the_limits_are_reached_and_held():
    seen = np.array([game.view(0).observation() for game in extremes()])
    assert_array_equal(seen[:, :32, 1:3].max((0, 1)), [186 / 32] * 2)
    assert_array_equal(seen[:, :32, 1:3].min((0, 1)), [-186 / 32] * 2)
    assert seen[:, :32, 16:19].max() == seen[:, 42, :4].max() == seen[:, 35].max() == 4
    assert seen[:, 37].max() == 27 / 4
    assert seen[:, 38, 23].max() == HIGH[38, 23]
    # Ten cards that each score the largest region there can be, on top of the highest start.
    assert HIGH[38, 22] * 256 >= 1000 + 10 * 64


def test_a_score_beyond_a_thousand_is_exact():
    game = chain((2, 0))
    game.play("x0,0")
    game.play("G>B:R")
    assert game.view(1).observation()[39, 22] * 256 == game.scores[0] == 1062


def test_the_ranges_hold_in_many_games():
    for players in (2, 3, 4):
        batch = cc.GameBatch(64, players, seed=1)
        for _ in range(80):
            seen = batch.observations()
            assert ((seen >= LOW) & (seen <= HIGH)).all()
            batch.step(batch.policy_actions("greedy"))


@pytest.mark.parametrize("players", [2, 4])
def test_the_derived_features(players):
    laid = []
    for game in positions(cc.Game(players, seed=9)):
        board, view = game.board, game.view(game.current_player)
        laid += [place for place in board.placements if place not in laid]
        seen, sizes = view.observation(), dict(zip("RGBY", board.largest_regions(), strict=True))
        field = decode(seen, np.sum(laid[0].cells, 0))["field"]
        region = {cell: len(cells) for c in "RGBY" for cells in board.regions(c) for cell in cells}
        anchors = Counter(a // 144 for a in view.legal_actions() if a < 4608 and a % 6 == 0)
        for index, cells in field.items():
            row = seen[index]
            assert whole(row[16:19], 16) == [region[cell] for cell in cells]
            assert row[19:22].tolist() == [region[cell] == sizes[c] for cell, c in cells.items()]
            steps = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
            rim = {(q + dq, r + dr) for q, r in cells for dq, dr in steps} - set(cells)
            assert row[22] * 8 == sum(not rim.isdisjoint(other) for other in field.values())
            assert row[23] * 32 == anchors[index]
        playable = [sizes[card[0]] > sizes[card[2]] for card in CARDS]
        assert seen[34].tolist() == playable
        assert whole(seen[35], 16) == [
            sizes[c[4]] * p for c, p in zip(CARDS, playable, strict=True)
        ]
        slots = [slot.reshape(3, 4) for slot in seen[36].reshape(2, 12) if slot.any()]
        assert ["".join(map(color, slot)) for slot in slots] == list(
            map(str, view.tiles(view.player))
        )
        assert whole(seen[42, :4], 16) == list(sizes.values())
        assert whole(seen[42, 9:11], 32) == [len(field), len(view.bag_tiles)]
        unused = [*(seen[row] for row in range(32) if row not in field), seen[38 + players : 42]]
        assert not any(part.any() for part in (*unused, seen[37, 20:], seen[42, 12:]))


def test_tile_rows_line_up_with_the_action_ids():
    for game in positions(cc.Game(seed=4)):
        field = decode(game.view(0).observation(), (1, 1))["field"]
        for action in game.legal_actions()[::7]:
            match game.move_of(action):
                case cc.Remove(cell):
                    assert cell in field[action - 4608]
                case cc.Score(card):
                    assert str(card) == CARDS[action - 4640]
                case place:
                    touched = [row for row, cells in field.items() if touch(cells, place.cells)]
                    assert action // 144 == min(touched)


def touch(these, those):
    return any(
        abs(q - a) + abs(r - b) + abs(q + r - a - b) == 2 for q, r in these for a, b in those
    )


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_same_position_looks_the_same_from_any_seat(players):
    def seen(shift):
        def turned(values):
            return [values[(seat - shift) % players] for seat in range(players)]

        game = cc.Game.from_position(
            ["RGB@0,0/0", "RRY@2,0/0"],
            tiles=turned([[TILES[seat + 11], TILES[seat + 12]] for seat in range(players)]),
            cards=turned([CARDS[4 * seat : 4 * seat + 1 + seat % 3] for seat in range(players)]),
            scores=turned([3, 14, 15, 92]),
            phase="build",
            current_player=(1 + shift) % players,
        )
        return game.view(shift).observation()

    for shift in range(1, players):
        assert_array_equal(seen(shift), seen(0))


def test_the_layout_entry_by_entry():
    game = cc.Game.from_position(
        ["RRG@0,0/0", "RBY@2,0/1"],
        tiles=[["GGB", "RGB"], ["BYY"]],
        cards=[["R>G:B", "Y>B:G"], 3],
        scores=[7, 64],
        phase="build",
        current_player=1,
        actions_left=1,
        played_cards=["R>G:Y"],
        rules=cc.Rules("edge", ["RRG", "RBY", "GGB", "RGB", "BYY", "RRB", "RRB", "GYY"]),
    )
    expected = np.zeros((43, 24), np.float32)
    expected[0, [0, 4, 8, 13, 19, 20, 21]] = 1
    expected[0, [16, 17, 18, 22, 23]] = 3 / 16, 3 / 16, 1 / 16, 1 / 8, 18 / 32
    expected[1, [0, 3, 4, 10, 15, 19, 20, 21]] = 1
    expected[1, [1, 2, 22, 23]] = 4 / 32, 1 / 32, 1 / 8, 12 / 32
    expected[1, 16:19] = 3 / 16, 1 / 16, 1 / 16
    expected[32, [0, 23]] = expected[33, 1] = expected[34, :6] = 1
    expected[35, :6] = 1 / 16
    expected[36, [0, 5, 10, 13, 17, 22]] = 1
    expected[37, [1, 17]] = 2 / 4, 1 / 4
    expected[38, [4, 12, 20, 22, 23]] = 1 / 2, 1 / 2, 1, 7 / 256, 2 / 8
    expected[39, 19:] = 1 / 2, 1, 1, 64 / 256, 3 / 8
    expected[42, :12] = 3 / 16, 1 / 16, 1 / 16, 1 / 16, 1, 0, 0, 0, 1, 2 / 32, 3 / 32, 1
    assert cc.OBSERVATION_SHAPE == (43, 24)
    assert_array_equal(game.view(0).observation(), expected, strict=True)


def test_out_is_filled_whole_and_earlier_arrays_are_left_alone():
    game = cc.Game(seed=1)
    first = game.view(0).observation()
    kept, out = first.copy(), np.full(cc.OBSERVATION_SHAPE, np.nan, np.float32)
    view = advanced(game, 5).view(0)
    assert view.observation(out) is out
    assert_array_equal(out, view.observation())
    assert_array_equal(first, kept)
