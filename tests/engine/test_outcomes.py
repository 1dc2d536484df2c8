"""Groups of actions, and their features against the table in docs/reference/features.md."""

import pickle

import numpy as np
import pytest

import colorcore as cc
from tests.games import played_greedily, view_of
from tests.profiles import long

COLORS = "RGBY"
CARDS = [f"{a}>{b}:{c}" for a in COLORS for b in COLORS for c in COLORS if len({a, b, c}) == 3]
CARD_COLORS = np.array([[COLORS.index(letter) for letter in card[::2]] for card in CARDS])


def games(players, step):
    game = cc.Game(players, seed=players, rules=cc.Rules("edge" if players == 3 else "slide"))
    bot = cc.bots.GreedyBot(seed=1)
    while not game.is_over:
        if len(game.history) % step == 0:
            yield game
        game.play(bot.choose(view_of(game)))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_groups_are_the_placements_of_one_tile_with_the_same_sizes(players):
    for game in games(players, 5):
        found, preview, rows = view_of(game).outcomes(), game.preview(), {}
        for move, sizes in zip(game.legal_moves(), preview.sizes.tolist(), strict=True):
            key = (move.tile, *sizes) if isinstance(move, cc.Place) else move
            rows.setdefault(key, []).append(game.action_of(move))
        assert [preview.actions[found.groups == n].tolist() for n in range(len(rows))] == [
            *rows.values()
        ]
        assert found.actions.tolist() == [group[0] for group in rows.values()]
        assert found.counts.tolist() == [len(group) for group in rows.values()]
        assert np.array_equal(found.sizes[found.groups], preview.sizes)
        assert np.array_equal(found.points[found.groups], preview.points)
        assert np.array_equal(found.features, game.outcomes().features)

        every = game.outcomes(grouped=False)
        assert np.array_equal(every.actions, preview.actions)
        assert np.array_equal(every.features[np.isin(every.actions, found.actions)], found.features)


def worth(sizes, width):
    larger, smaller, scored = np.array(sizes, float)[CARD_COLORS].T
    return scored * np.clip(0.5 + (larger - smaller - 0.5) / width, 0, 1)


def among(cards):
    return np.isin(CARDS, [str(card) for card in cards]).astype(float)


def prospects(chances, sizes, counted=1):
    """Each card counts by its chance, and for all but the best card `counted` times."""
    larger, smaller, scored = np.array(sizes, float)[CARD_COLORS].T
    sums = [worth(sizes, width) @ chances for width in (1, 6, 24)]
    best, playable = (worth(sizes, 1) * chances).max(), (larger > smaller) @ chances
    weights = [counted] * 4 + [1, counted]
    return np.array([*sums, scored @ chances / 2, 2 * best, 4 * playable]) * weights


def signs(game):
    """What each player's moves of this phase say of each card."""
    favour, passed, past = np.zeros((4, 24)), np.zeros((4, 24)), game.copy()
    for _ in game.history:
        past.undo()
    for move in game.history:
        mover, found, points = past.current_player, past.outcomes(), past.board.largest_regions()
        row = found.groups[past.legal_moves().index(move)]
        if past.phase == game.phase and past.actions_left == 1:
            patience = 3 * len(past.bag_tiles) // 2 * (past.phase == "build")
            bar = found.points[row] if isinstance(move, cc.Score) else patience
            passed[mover] = np.maximum(passed[mover], np.clip((worth(points, 1) - bar) / 4, 0, 1))
        if past.phase == game.phase and not isinstance(move, cc.Score):
            tiles = np.array([worth(sizes, 12) for sizes in found.sizes[found.actions < 4640]])
            gain = (tiles[row] - tiles.mean(0)) / (0.5 + np.sqrt(tiles.var(0).mean()))
            favour[mover] = 0.92 * favour[mover] + 0.3 * gain
        past.play(move)
    return favour - 1.5 * passed


def guessed(game, unseen):
    each = []
    for player, (held, sign) in enumerate(zip(game.card_counts, signs(game), strict=False)):
        if player != game.current_player:
            odds = held * unseen * np.exp(sign) / max(unseen @ np.exp(sign), 1e-9)
            chances = odds / (1 + odds)
            each.append(np.minimum(held * chances / max(chances.sum(), 1e-9), 1))
    return np.floor(64 * np.mean(each, 0) + 0.5) / 64


def documented(game, guess, action):
    """The columns up to 48 and from 60 to 66. The core's tests check the shapes."""
    mover, move, after = game.current_player, game.move_of(action), game.copy()
    after.play(action)
    sizes, later = game.board.largest_regions(), after.board.largest_regions()
    own = among(game.cards(mover))
    kept, unseen = own - among([move]), 1 - own - among(game.played_cards)
    held = (sum(game.card_counts) - own.sum()) / (game.players - 1)
    building, field = game.phase == "build", len(after.board.placements)
    others = [score for player, score in enumerate(game.scores) if player != mover]

    def of_all(own, sizes):
        chance = held / max(unseen.sum(), 1)
        return np.array(
            [prospects(own, sizes), prospects(unseen, sizes, chance), prospects(guess, sizes)]
        )

    def effect(tiles):
        grown = [np.eye(4)[COLORS.index(letter)] + sizes for tile in tiles for letter in str(tile)]
        return sum(((of_all(own, s) - now)[:, 1:3].mean(1) / 8 for s in grown), np.zeros(3))

    now, then = of_all(own, sizes), of_all(kept, later)
    tiles = list(game.tiles(mover))
    if isinstance(move, cc.Place):
        tiles.remove(move.tile)
    return [
        *(building, game.actions_left == 2, building * len(game.bag_tiles) / 16, field / 16),
        2 / (2 + (len(game.bag_tiles) if building else field)),
        (after.scores[mover] - max(others)) / 32,
        *(kept.sum() / 4, held / 4, (game.players - 2) / 2, game.rules.removal == "edge"),
        *(isinstance(move, cc.Score), (after.scores[mover] - game.scores[mover]) / 8),
        *then.ravel() / 32,
        *(then - now).ravel() / 8,
        *effect(tiles),
        *effect(game.tiles((mover + 1) % game.players)),
    ]


@pytest.mark.parametrize("players", [long(2), 3, long(4)])
def test_features_are_as_documented(players):
    for game in games(players, 7):
        found = game.outcomes()
        guess = guessed(game, 1 - among(game.cards(game.current_player)) - among(game.played_cards))
        assert found.features.shape == (len(found.actions), cc.NUM_FEATURES)
        for action, row in zip(found.actions, found.features, strict=True):
            expected = list(map(float, documented(game, guess, action)))
            assert np.r_[row[:48], row[60:66]].tolist() == pytest.approx(expected, abs=0.01)


def test_the_guess_finds_an_opponents_cards_better_than_chance():
    """Columns 19 and 25 are what column 13 would be for the opponent, unguessed and guessed."""
    errors = []
    for seed in range(12):
        game, bot = cc.Game(seed=seed), cc.bots.NetBot(seed=1)
        while not game.is_over:
            found, cards = game.outcomes(), among(game.cards(1 - game.current_player))
            errors.append(32 * found.features[0, [19, 25]] - worth(found.sizes[0], 6) @ cards)
            game.play(bot.choose(view_of(game)))
    unguessed, guess = np.square(errors).mean(0)
    assert guess < 0.9 * unguessed


def test_there_are_none_out_of_turn_or_after_the_end():
    for nobody in (cc.Game().view(1), played_greedily(moves=99)):
        found = pickle.loads(pickle.dumps(nobody.outcomes()))
        assert (found.features.shape, found.sizes.shape) == ((0, cc.NUM_FEATURES), (0, 4))
        assert len(found.actions) == len(found.groups) == 0
