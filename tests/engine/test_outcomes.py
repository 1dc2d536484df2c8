"""Groups of actions, and their features against the table in docs/outcomes.md."""

import pickle

import numpy as np
import pytest

import colorcore as cc
from tests.games import played_greedily, view_of

COLORS = "RGBY"
CARDS = [f"{a}>{b}:{c}" for a in COLORS for b in COLORS for c in COLORS if len({a, b, c}) == 3]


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


def prospects(cards, sizes):
    named = [[sizes[COLORS.index(card[n])] for n in (0, 2, 4)] for card in cards]
    larger, smaller, scored = np.array(named, float).reshape(-1, 3).T
    lead = larger - smaller
    sums = [(scored * np.clip(0.5 + (lead - 0.5) / width, 0, 1)).sum() for width in (1, 6, 24)]
    best = scored[lead > 0].max(initial=0)
    return np.array([*sums, scored.sum() / 2, 2 * best, 4 * (lead > 0).sum()])


def documented(game, action):
    """The columns up to 36 and from 44 to 48. The core's tests check the shapes."""
    mover, move, after = game.current_player, game.move_of(action), game.copy()
    after.play(action)
    sizes, later = (
        [len(next(iter(g.board.regions(c)), ())) for c in COLORS] for g in (game, after)
    )
    own = {str(card) for card in game.cards(mover)}
    kept = own - {str(move)}
    unseen = set(CARDS) - own - {str(card) for card in game.played_cards}
    held = (sum(game.card_counts) - len(own)) / (game.players - 1)
    chance = held / max(len(unseen), 1)
    chances = np.array([chance] * 4 + [1, chance])
    building, field = game.phase == "build", len(after.board.placements)
    others = [score for player, score in enumerate(game.scores) if player != mover]
    now = np.r_[prospects(own, sizes), chances * prospects(unseen, sizes)]
    then = np.r_[prospects(kept, later), chances * prospects(unseen, later)]

    def effect(tiles):
        grown = [np.eye(4)[COLORS.index(letter)] + sizes for tile in tiles for letter in str(tile)]
        return [
            weight * sum((prospects(cards, s) - prospects(cards, sizes))[1:3].mean() for s in grown)
            for cards, weight in [(own, 1 / 8), (unseen, chance / 8)]
        ]

    tiles = list(game.tiles(mover))
    if isinstance(move, cc.Place):
        tiles.remove(move.tile)
    return [
        *(building, game.actions_left == 2, building * len(game.bag_tiles) / 16, field / 16),
        2 / (2 + (len(game.bag_tiles) if building else field)),
        (after.scores[mover] - max(others)) / 32,
        *(len(kept) / 4, held / 4, (game.players - 2) / 2, game.rules.removal == "edge"),
        *(isinstance(move, cc.Score), (after.scores[mover] - game.scores[mover]) / 8),
        *then / 32,
        *(then - now) / 8,
        *effect(tiles),
        *effect(game.tiles((mover + 1) % game.players)),
    ]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_features_are_as_documented(players):
    for game in games(players, 7):
        found = game.outcomes()
        assert found.features.shape == (len(found.actions), cc.NUM_FEATURES)
        for action, row in zip(found.actions, found.features, strict=True):
            expected = list(map(float, documented(game, action)))
            assert np.r_[row[:36], row[44:48]].tolist() == pytest.approx(expected, abs=0.01)


def test_there_are_none_out_of_turn_or_after_the_end():
    for nobody in (cc.Game().view(1), played_greedily(moves=99)):
        found = pickle.loads(pickle.dumps(nobody.outcomes()))
        assert (found.features.shape, found.sizes.shape) == ((0, cc.NUM_FEATURES), (0, 4))
        assert len(found.actions) == len(found.groups) == 0
