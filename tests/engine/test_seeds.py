"""What a seed deals is the same on every platform and in every release. Never update these."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import colorcore as cc
from colorcore.reference.pieces import in_order
from tests.games import BOX, CARDS, building


def deal_of(game):
    record = json.loads(game.to_json())
    return record["bag"], record["deck"]


def piles(text):
    names = text.split()
    return [name for name in names if ">" not in name], [name for name in names if ">" in name]


GOLDEN = {
    "game": """
        RYB RBB RBY GYY RRY RGB RRB BYY GGY RBB GBB GYY RGG RYY GGB RBG RYG BBY
        RGY GYB RRB BBY GBY RRG GGB RRY RGG RRG GBB GGY RYY BYY
        Y>R:B B>R:Y Y>B:G R>Y:B G>B:R R>G:Y B>G:R G>R:B G>B:Y Y>B:R B>Y:R B>R:G
        Y>R:G G>Y:B Y>G:R B>G:Y R>B:Y Y>G:B R>Y:G R>B:G R>G:B G>Y:R G>R:Y B>Y:G
    """,
    "largest seed": """
        GYY RYY RGB RBB BYY RRG GGB RRB RGY RBG RGG GBB RRY GGY GBY BBY RYB RRB
        BBY RBY GYY GBB RYY RGG RBB RYG BYY RRY GGY RRG GGB GYB
        Y>R:G B>Y:R Y>G:R R>Y:G Y>R:B B>G:Y G>R:Y R>G:Y B>Y:G G>Y:B G>R:B G>Y:R
        B>R:Y G>B:R Y>G:B R>B:G G>B:Y R>G:B B>G:R R>Y:B R>B:Y Y>B:R B>R:G Y>B:G
    """,
    "position": """
        RGG RYG GGB RBB RBG BBY RBY RRY GYB RBB GBB RGY GBY RRB GYY BYY GYY GGB
        RRY RGG RRG GBB GGY RYB BYY
        Y>B:R Y>G:R B>G:R B>G:Y Y>R:B B>R:Y B>Y:R G>B:R R>B:Y R>B:G R>G:Y G>B:Y
        G>R:Y B>Y:G
    """,
    "batch": """
        RRY RRB RYB GBB GYB GBB GGB GYY RRB GYY GGB BYY BYY RBB RYG BBY RGG RBG
        RGY RBY BBY GGY RGG GBY RRG RRG GGY RGB RYY RBB RYY RRY
        G>Y:B G>R:Y R>B:Y B>Y:R R>Y:B B>R:G R>B:G B>Y:G R>G:Y G>R:B R>Y:G B>G:Y
        G>B:R B>G:R R>G:B Y>B:G Y>R:G Y>R:B Y>G:B Y>G:R B>R:Y G>Y:R Y>B:R G>B:Y
    """,
    "batch, second deal": """
        RBB BBY RYY BBY BYY GBB RBB GBY RYB RRB RBY RYG RRG GGY RGY RGB GYY RBG
        RRB GYY RRG RGG RGG BYY GGY GGB RYY RRY GGB RRY GBB GYB
        G>B:Y R>B:G G>Y:B B>Y:G Y>B:G Y>R:B G>R:B B>R:G Y>G:B B>G:R G>R:Y Y>G:R
        Y>B:R Y>R:G B>Y:R G>Y:R B>R:Y R>Y:B R>G:B R>B:Y B>G:Y R>G:Y R>Y:G G>B:R
    """,
}


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_game(players):
    assert deal_of(cc.Game(players, seed=7)) == piles(GOLDEN["game"])
    assert deal_of(cc.Game(players, seed=2**64 - 1)) == piles(GOLDEN["largest seed"])


def test_a_position_made_by_hand():
    game = building(seed=7)
    assert deal_of(game) == piles(GOLDEN["position"])
    assert " ".join(map(str, game.cards(1))) == "R>Y:B G>R:B G>Y:B Y>G:B"


def test_a_batch():
    batch = cc.GameBatch(3, seed=7)
    assert deal_of(batch[2]) == piles(GOLDEN["batch"])
    batch.reset()
    assert deal_of(batch[2]) == piles(GOLDEN["batch, second deal"])


# The generator and the shuffle once more, which pins every other seed too.

WORD = 2**64
BAG, DECK, BATCH = 1, 2, 6


def split_mix(value):
    value = (value + 0x9E3779B97F4A7C15) % WORD
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        value = (value ^ value >> shift) * factor % WORD
    return value ^ value >> 31


def wyrand(seed, stream, *forks):
    state = split_mix(split_mix(seed) ^ stream)
    for index in forks:
        state = split_mix(state ^ split_mix(index))
    while True:
        state = (state + 0x2D358DCCAA6C78A5) % WORD
        high, low = divmod(state * (state ^ 0x8BB84B93962EACC9), WORD)
        yield high ^ low


def shuffled(names, numbers):
    pile = list(in_order(names))
    for last in range(len(pile) - 1, 0, -1):
        other = next(numbers) * (last + 1) // WORD
        pile[last], pile[other] = pile[other], pile[last]
    return pile


def dealt(seed, tiles=BOX, cards=CARDS):
    return shuffled(tiles, wyrand(seed, BAG)), shuffled(cards, wyrand(seed, DECK))


seeds = st.integers(0, WORD - 1)


@given(seeds, st.just(BOX) | st.lists(st.sampled_from(BOX), min_size=5, max_size=32))
def test_any_game(seed, mix):
    assert deal_of(cc.Game(seed=seed, rules=cc.Rules(tiles=mix))) == dealt(seed, mix)


@given(seeds)
def test_any_position_made_by_hand(seed):
    game = building(seed=seed)
    named = set(map(str, game.cards(0) + game.played_cards))
    bag, deck = dealt(seed, map(str, game.bag_tiles), set(CARDS) - named)
    assert deal_of(game) == (bag, deck[4:])
    assert tuple(map(str, game.cards(1))) == in_order(deck[:4])


@given(seeds, st.integers(0, 9))
def test_any_batch(seed, row):
    batch = cc.GameBatch(10, seed=seed)
    for deal in range(3):
        assert deal_of(batch[row]) == dealt(next(wyrand(seed, BATCH, row, deal)))
        batch.reset()
