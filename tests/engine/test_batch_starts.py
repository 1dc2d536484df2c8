"""Batches that start from given games, and a batch's outcomes."""

import copy
import itertools
import pickle

import numpy as np
import pytest

import colorcore as cc
from tests.games import played
from tests.positions import NINE_TILES


def by_hand():
    return cc.Game.from_position(
        ["RRG@0,0/0", "RRB@2,0/0"],
        tiles=[[], []],
        cards=[["R>Y:G"], 2],
        scores=[12, 13],
        phase="dismantle",
        current_player=1,
    )


def given():
    return [played(0), played(20), played(45), by_hand()]


def test_it_starts_from_copies():
    games = given()
    before = [game.copy() for game in games]
    batch = cc.GameBatch.from_games(iter(games), seed=1)
    assert (list(batch), batch.players) == (games, 2)
    assert np.array_equal(batch.action_masks(), [game.action_mask() for game in games])
    actions = batch.policy_actions("greedy")
    batch.step(actions)
    assert games == before
    for game, action in zip(games, actions, strict=True):
        game.play(action)
    assert list(batch) == games


def test_a_row_goes_on_with_the_seeds_second_deal_under_the_games_rules():
    rules = cc.Rules("edge", NINE_TILES.tiles)
    games = [cc.Game(3, seed=seed, rules=rules) for seed in range(2)]
    while not games[1].is_over:
        games[1].play(games[1].actions[0])
    batch, dealt = cc.GameBatch.from_games(games, seed=5), cc.GameBatch(2, 3, seed=5, rules=rules)
    dealt.reset()
    assert list(batch) == [games[0], dealt[1]]
    while not batch.step(batch.policy_actions(), where=[True, False]).done[0]:
        pass
    assert list(batch) == list(dealt)


@pytest.mark.parametrize("steps", [0, 1, 10, 90])
def test_a_copy_goes_on_alike(steps):
    batch = cc.GameBatch.from_games(given(), seed=1)
    for _ in range(steps):
        batch.step(batch.policy_actions())
    twins = [pickle.loads(pickle.dumps(copy.copy(batch))), copy.deepcopy(batch)]
    for _ in range(70):
        assert [list(twin) for twin in twins] == [list(batch)] * 2
        for one in batch, *twins:
            one.step(one.policy_actions())


@pytest.mark.parametrize(
    ("games", "error", "cause"),
    [
        ([], cc.SetupError, "at least one game"),
        ([cc.Game(), cc.Game(3)], cc.SetupError, "game 1 has 3 players"),
        ([cc.Game(), cc.Game(rules=cc.Rules("edge"))], cc.SetupError, "game 1 has other rules"),
        ([cc.Game().view(0)], TypeError, "a Game, not View"),
        (cc.Game(), TypeError, "games must be a sequence"),
        ("games", TypeError, "games must be a sequence"),
        (itertools.repeat(cc.Game()), cc.SetupError, "more than"),
    ],
)
def test_games_that_make_no_batch_are_refused(games, error, cause):
    with pytest.raises(error, match=cause):
        cc.GameBatch.from_games(games)


class Slotted(cc.GameBatch):
    __slots__ = ("note",)


def test_a_subclass_keeps_its_slots_in_a_copy():
    batch = Slotted.from_games(given())
    batch.note = "mine"
    for twin in copy.copy(batch), copy.deepcopy(batch), pickle.loads(pickle.dumps(batch)):
        assert (type(twin), twin.note) == (Slotted, "mine")


@pytest.mark.parametrize("grouped", [True, False])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_batchs_outcomes_are_its_games_end_to_end(grouped, threads):
    games = [played(moves) for moves in range(0, 56, 4)]
    batch = cc.GameBatch.from_games(games, threads=threads)
    found, each = (
        batch.outcomes(grouped=grouped),
        [game.outcomes(grouped=grouped) for game in games],
    )
    assert found.offsets.tolist() == [0, *np.cumsum([len(one.actions) for one in each])]
    for name in "actions", "sizes", "points", "counts", "features":
        joined = np.concatenate([getattr(one, name) for one in each])
        assert np.array_equal(getattr(found, name), joined)
        assert getattr(found, name).dtype == joined.dtype
    rows = [one.groups + first for one, first in zip(each, found.offsets, strict=False)]
    assert np.array_equal(found.groups, np.concatenate(rows))
    assert np.array_equal(found.sizes[found.groups], batch.preview().sizes)


@pytest.mark.parametrize("threads", [1, 2])
def test_scribbles_on_out_leave_no_trace(threads):
    batch = cc.GameBatch(100, seed=1, threads=threads)
    seen, masks = batch.observations(), batch.action_masks()
    for _ in range(70):
        batch.step(batch.policy_actions())
        seen[:], masks[:] = np.nan, True
        game = batch[99]
        assert np.array_equal(
            batch.observations(seen)[99], game.view(game.current_player).observation()
        )
        assert np.array_equal(batch.action_masks(masks)[99], game.action_mask())
        assert not np.isnan(seen).any()


@pytest.mark.parametrize(("players", "every"), [(2, 1), (3, 5), (4, 47)])
def test_a_batchs_features_follow_its_games_however_often_it_is_asked(players, every):
    batch = cc.GameBatch(3, players, seed=1)
    for step in range(1, 190):
        batch.step(batch.policy_actions("greedy"))
        if step % every == 0:
            expected = np.concatenate([game.outcomes().features for game in batch])
            assert np.array_equal(batch.outcomes().features, expected)
