"""A batch as the nodes of a search tree: finished games stay, and rows are copied in and out."""

import copy
import dataclasses
import json
import pickle
import threading

import numpy as np
import pytest

import colorcore as cc
from tests.games import BOX, advanced, assorted, dismantling, played


def finished(seed=1):
    game = cc.Game(seed=seed)
    while not game.is_over:
        game.play(game.actions[-1])
    return game


def mixed():
    return [played(0), played(21), finished(), played(45)]


def nodes(**settings):
    return cc.GameBatch.from_games(mixed(), seed=1, autoreset=False, **settings)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_without_autoreset_every_game_plays_to_its_end_and_stays(players):
    batch = cc.GameBatch(12, players, seed=1, autoreset=False)
    games = list(batch)
    assert games == list(cc.GameBatch(12, players, seed=1))
    for _ in range(90):
        actions = batch.policy_actions("greedy")
        step = batch.step(actions)
        for game, action in zip(games, actions, strict=True):
            assert (action == -1) == game.is_over
            if not game.is_over:
                game.play(action)
        assert batch.is_over.tolist() == step.done.tolist() == [game.is_over for game in games]
        assert batch.scores.tolist() == step.scores.tolist() == [list(g.scores) for g in games]
        assert batch.keys().tolist() == [game.key() for game in games]
    assert batch.is_over.all()
    assert list(batch) == games
    assert [tuple(np.flatnonzero(row == row.max())) for row in step.rewards] == [
        game.winners for game in games
    ]
    batch.reset()
    assert not batch.is_over.any()


@pytest.mark.parametrize("action", [-1, 0, 4608, 10**12])
def test_a_finished_game_ignores_any_action(action):
    batch = cc.GameBatch.from_games([finished()], autoreset=False)
    assert batch.step([action]).done.tolist() == [True]
    assert list(batch) == [finished()]


def test_a_finished_game_has_no_actions():
    batch = nodes()
    assert not batch.action_masks()[2].any()
    for offsets in batch.legal_actions()[1], batch.preview().offsets, batch.outcomes().offsets:
        assert (np.diff(offsets) == 0).tolist() == [False, False, True, False]
    last = finished()
    assert np.array_equal(batch.observations()[2], last.view(last.current_player).observation())


@pytest.mark.parametrize("kind", [list, tuple, np.array, np.int8])
def test_take_copies_rows_in_any_order(kind):
    batch, games = nodes(), mixed()
    taken = batch.take(kind([3, 0, -1, 2, 0]))
    assert list(taken) == [games[row] for row in (3, 0, 3, 2, 0)]
    taken.step(taken.policy_actions())
    assert list(batch) == games
    assert taken[3] == games[2]


def test_two_takes_choose_differently_and_repeat_with_the_seed():
    def choices(batch):
        return [batch.take([0] * 20).policy_actions().tolist() for _ in range(2)]

    batch = nodes()
    first, second = choices(batch)
    assert first != second
    assert len(set(first)) > 1
    assert choices(nodes()) == [first, second]
    assert np.array_equal(batch.policy_actions(), nodes().policy_actions())


def test_put_overwrites_with_copies_and_the_last_of_a_repeated_row():
    batch, games = cc.GameBatch(4, seed=2, autoreset=False), mixed()
    kept, other = batch[1], nodes()
    batch.put([3, 0, -2, 0], other)
    other.reset()
    assert list(batch) == [games[3], kept, games[2], games[0]]


def test_a_batch_can_be_put_into_itself():
    batch = nodes()
    batch.put(range(3, -1, -1), batch)
    assert list(batch) == mixed()[::-1]


def test_with_autoreset_a_row_keeps_its_later_deals():
    batch, twin = cc.GameBatch(4, seed=2), cc.GameBatch(4, seed=2)
    batch.put(range(4), nodes())
    twin.reset()
    assert list(batch) == [*mixed()[:2], twin[2], mixed()[3]]
    batch.reset([True, True, False, True])
    assert list(batch) == list(twin)
    taken = batch.take([0])
    while not taken.step(taken.policy_actions()).done[0]:
        pass
    assert not taken[0].history


@pytest.mark.parametrize(
    ("rows", "other", "error", "cause"),
    [
        ([0, 4], cc.GameBatch(2), IndexError, "4 games has no row 4"),
        ([0, -5], cc.GameBatch(2), IndexError, "no row -5"),
        ([0, 2**70], cc.GameBatch(2), IndexError, "no row"),
        (range(10**15), cc.GameBatch(2), IndexError, "no row 4"),
        ([0.0, 1.0], cc.GameBatch(2), TypeError, "an integer"),
        (np.ones(4, bool), cc.GameBatch(4), TypeError, "integers, not bool"),
        ([[0, 1]], cc.GameBatch(2), cc.SetupError, "flat"),
        (0, cc.GameBatch(1), TypeError, "a list or an array"),
        ([], cc.GameBatch(1), cc.SetupError, "at least one game|not 0"),
    ],
)
def test_rows_that_are_not_there_change_nothing(rows, other, error, cause):
    batch = nodes()
    with pytest.raises(error, match=cause):
        batch.take(rows)
    with pytest.raises(error, match=cause):
        batch.put(rows, other)
    assert list(batch) == mixed()


@pytest.mark.parametrize(
    ("other", "error", "cause"),
    [
        (cc.GameBatch(3), cc.SetupError, "each of the 3 games, not 2"),
        (cc.GameBatch(2, 3), cc.SetupError, "has 3 players"),
        (cc.GameBatch(2, rules=cc.Rules("edge")), cc.SetupError, "other rules"),
        ([cc.Game(), cc.Game()], TypeError, "a GameBatch, not list"),
    ],
)
def test_games_that_do_not_fit_are_not_put(other, error, cause):
    batch = nodes()
    with pytest.raises(error, match=cause):
        batch.put([0, 1], other)
    assert list(batch) == mixed()


def test_two_threads_can_put_into_each_other():
    def put(one, other):
        for _ in range(500):
            one.put(range(4), other)

    pair = nodes(), nodes()
    threads = [threading.Thread(target=put, args=two, daemon=True) for two in (pair, pair[::-1])]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(120)
        assert not thread.is_alive()
    assert [list(batch) for batch in pair] == [mixed()] * 2


@pytest.mark.parametrize("autoreset", [False, True])
def test_a_copy_of_a_batch_with_put_rows_goes_on_alike(autoreset):
    batch = cc.GameBatch(6, seed=3, autoreset=autoreset)
    batch.reset()
    batch.put([5, 1, 2, 0], nodes())
    batch.take([0])
    twins = [pickle.loads(pickle.dumps(batch)), copy.deepcopy(batch)]
    for step in range(80):
        assert [list(twin) for twin in twins] == [list(batch)] * 2
        for one in batch, *twins:
            one.step(one.policy_actions())
            if step % 50 == 10:
                taken = one.take([3, 3])
                taken.step(taken.policy_actions())
                one.put([3, 4], taken)
                one.reset(np.arange(6) == 1)


@pytest.mark.parametrize("policy", ["random", "greedy", "net"])
def test_where_picks_the_rows_that_a_policy_plays(policy):
    every = nodes().policy_actions(policy)
    some = nodes().policy_actions(policy, where=[False, True, True, True])
    assert some.tolist() == [-1, every[1], -1, every[3]]


@pytest.mark.parametrize("features", [True, False])
@pytest.mark.parametrize("where", [[False, True, True, True], [False] * 4])
def test_where_picks_the_rows_that_have_outcomes(where, features):
    found = nodes().outcomes(where=where, features=features)
    last = finished()
    rest = [game if picked else last for game, picked in zip(mixed(), where, strict=True)]
    assert found == cc.GameBatch.from_games(rest, autoreset=False).outcomes(features=features)
    assert found.features.shape == (len(found.actions), cc.NUM_FEATURES * features)


def test_features_stay_right_through_take_step_and_put():
    tree = cc.GameBatch.from_games([played(9)] * 8, seed=1, autoreset=False)
    chooser = np.random.default_rng(1)
    for _ in range(70):
        children = tree.take(chooser.integers(8, size=5))
        children.step(children.policy_actions("greedy"))
        expected = np.concatenate([game.outcomes().features for game in children])
        assert np.array_equal(children.outcomes().features, expected)
        tree.put(chooser.integers(8, size=5), children)


def at_every_stage(players):
    """With the highest scores and the furthest tiles that a position made by hand can have."""
    row = [f"{tile}@{2 * place},0/0" for place, tile in enumerate(BOX)]
    seats = {"tiles": [[]] * players, "cards": [3] * players, "scores": [999, 1000, 0, 1][:players]}
    widest = [advanced(dismantling(tiles, **seats), 9) for tiles in (row, row[::-1])]
    games = [played(moves, players, seed=moves) for moves in range(80)]
    return cc.GameBatch.from_games(games + widest, autoreset=False)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_float16_holds_the_same_observations(players):
    batch = at_every_stage(players)
    out = np.full((len(batch), *cc.OBSERVATION_SHAPE), np.nan, np.float16)
    assert batch.observations(out) is out
    assert np.array_equal(out.astype(np.float32), batch.observations())


@pytest.mark.parametrize("players", [2, 3, 4])
def test_packed_masks_are_the_masks_packed(players):
    batch = at_every_stage(players)
    expected = np.packbits(batch.action_masks(), axis=1, bitorder="little")
    out = np.full((len(batch), 583), 255, np.uint8)
    assert batch.action_masks(out, packed=True) is out
    for packed in out, batch.action_masks(packed=True):
        assert packed.dtype == np.uint8
        assert np.array_equal(packed, expected)


def test_an_out_of_the_other_form_is_refused():
    batch = nodes()
    with pytest.raises(TypeError, match="dtype uint8, not bool"):
        batch.action_masks(batch.action_masks(), packed=True)
    with pytest.raises(TypeError, match="dtype bool, not uint8"):
        batch.action_masks(batch.action_masks(packed=True))
    with pytest.raises(cc.SetupError, match="shape"):
        batch.observations(np.zeros((3, *cc.OBSERVATION_SHAPE), np.float16))


@pytest.mark.parametrize("grouped", [True, False])
def test_outcomes_without_features_are_the_same_groups(grouped):
    games = [played(moves) for moves in range(0, 80, 7)]
    views = [game.view(player) for game in games for player in (0, 1)]
    for asked in *games, *views, cc.GameBatch.from_games(games, autoreset=False):
        whole = asked.outcomes(grouped=grouped)
        bare = asked.outcomes(grouped=grouped, features=False)
        assert bare == dataclasses.replace(whole, features=whole.features[:, :0])
        assert bare.features.dtype == np.float32


@pytest.mark.parametrize("name", assorted())
def test_samples_keep_what_is_known_and_stay_finished(name):
    game = assorted()[name]
    seats = range(game.players)
    view = game.view(1)
    assert {sample.view(1) for sample in view.samples(20, seed=1)} == {view}
    batch = game.samples(20, seed=1)
    for seat in seats:
        assert {sample.view(seat) for sample in batch} == {game.view(seat)}
    assert list(batch) == list(game.samples(20, seed=1)) == list(pickle.loads(pickle.dumps(batch)))
    for _ in range(80):
        batch.step(batch.policy_actions())
    assert batch.is_over.all()


def test_each_sample_has_draws_of_its_own():
    game = played(6)
    records = [json.loads(sample.to_json()) for sample in game.samples(50)]
    assert len({str(record["bag"]) for record in records}) == 50
    assert len({str(record["deck"]) for record in records}) == 50
    assert len({sample.cards(1) for sample in game.view(0).samples(50, seed=1)}) > 45


def test_playing_samples_out_gives_the_odds_of_a_rollout():
    view = played(20).view(0)
    batch = view.samples(3000, seed=1)
    while not batch.is_over.all():
        batch.step(batch.policy_actions())
    expected = view.rollout(30_000, seed=2).scores
    errors = expected.std(0) / len(batch) ** 0.5
    assert (abs(batch.scores.mean(0) - expected.mean(0)) < 4 * errors).all()


def test_samples_follow_beliefs():
    game = played(0)
    beliefs = np.array([[card in game.cards(seat) for card in cc.CARDS] for seat in (0, 1)])
    batch = game.view(0).samples(20, beliefs=beliefs)
    assert {sample.cards(1) for sample in batch} == {game.cards(1)}
    with pytest.raises(TypeError, match="need a View"):
        game.samples(20, beliefs=beliefs)
