"""The native vector environment, against plain games row by row."""
# ruff: noqa: E402

import copy
import pickle

import numpy as np
import pytest

import colorcore as cc
from tests.positions import NINE_TILES

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import data_equivalence

from colorcore.adapters.gymnasium import CamposVectorEnv


def make(size=4, **settings):
    return gymnasium.make_vec("colorcore/Campos-v0", size, **settings)


def last_actions(envs):
    return cc.NUM_ACTIONS - 1 - envs.unwrapped.action_masks()[:, ::-1].argmax(1)


def run(envs, steps):
    return [envs.step(last_actions(envs)) for _ in range(steps)]


class Last:
    def choose(self, view):
        return str(view.move_of(view.legal_actions()[-1]))


def test_make_vec_is_native_and_declares_its_resets():
    envs = make()
    assert type(envs) is CamposVectorEnv
    assert envs.metadata["autoreset_mode"] is gymnasium.vector.AutoresetMode.NEXT_STEP
    assert envs.reset(seed=1)[0] in envs.observation_space


@pytest.mark.parametrize("reward", ["win", "points"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_each_row_is_a_series_of_games(players, reward):
    envs = make(players=players, reward=reward, opponents=Last())
    deals, chooser = cc.GameBatch(4, players, seed=2), np.random.default_rng(1)
    games, ends, illegal = list(deals), 0, 0

    def answer(game, seat):
        while not game.is_over and game.current_player != seat:
            game.play(game.legal_actions()[-1])

    seen, info = envs.reset(seed=2)
    for game, seat in zip(games, info["seat"], strict=True):
        answer(game, seat)
    terminated = np.zeros(4, bool)
    for count in range(130):
        actions = [chooser.choice(np.flatnonzero(mask)) for mask in info["action_mask"]]
        if count % 17 == 16:
            actions[0] = [-1, 4639, 4664][count % 3]
        ended = terminated
        seen, rewards, terminated, truncated, info = envs.step(actions)
        deals.reset(ended)
        for row, seat in enumerate(info["seat"]):
            game, expected, reason = games[row], 0, None
            if ended[row]:
                game = games[row] = deals[row]
                answer(game, seat)
            elif reason := game.why_illegal(actions[row]):
                expected, illegal = -1, illegal + 1
            else:
                before = game.scores[seat]
                game.play(actions[row])
                answer(game, seat)
                ends += game.is_over
                if reward == "points":
                    expected = game.scores[seat] - before
                elif game.is_over:
                    share = (seat in game.winners) / len(game.winners)
                    expected = (players * share - 1) / (players - 1)
            assert info.get("illegal_action", [None] * 4)[row] == reason
            assert rewards[row] == pytest.approx(expected)
            assert (terminated[row], truncated[row]) == (game.is_over or bool(reason), False)
            assert np.array_equal(seen[row], game.view(seat).observation())
            assert tuple(info["scores"][row]) == game.scores
            assert np.array_equal(info["action_mask"][row], game.action_mask() | terminated[row])
    assert ends > 5
    assert illegal > 2


@pytest.mark.parametrize("vectorization_mode", ["vector_entry_point", "sync"])
def test_an_opponent_may_be_a_policy(vectorization_mode):
    weights = np.random.default_rng(1).normal(size=cc.NUM_FEATURES)
    opponents = [cc.Policy.linear(weights), "fast"]
    envs = make(1, vectorization_mode=vectorization_mode, players=3, seat=2, opponents=opponents)
    envs.reset(seed=1)
    game = envs.envs[0].unwrapped._game if vectorization_mode == "sync" else envs._seated.batch[0]
    for count in 0, 1:
        before = game.at(count)
        found = before.outcomes()
        scores = found.features @ weights
        assert before.action_of(game.history[count]) in found.actions[scores > scores.max() - 1e-3]


def test_the_opponents_may_come_in_an_array():
    names = ["fast", "greedy"]
    first, second = (make(players=3, opponents=given) for given in (names, np.array(names)))
    assert data_equivalence(first.reset(seed=1), second.reset(seed=1))


def test_native_opponents_play_their_own_seats():
    envs = make(32, players=3, opponents=[cc.bots.GreedyBot(), "random"])
    envs.reset(seed=1)
    totals = np.zeros(3)
    for seen, _, terminated, _, _ in run(envs, 50):
        assert seen in envs.observation_space
        assert seen[terminated, 42, 6].all()
        totals += seen[terminated, 38:41, 22].sum(0)
    assert totals[1] > 3 * totals[2] > 0


def test_games_that_end_before_the_agent_moves_are_dealt_again():
    envs = make(32, players=4, seat=3, rules=NINE_TILES, opponents="greedy")
    envs.reset(seed=1)
    for seen, _, terminated, _, info in run(envs, 20):
        assert seen[~terminated, 38, 21].all()
        assert np.array_equal(seen[:, 38, 22] * 256, info["scores"][:, 3])


def test_a_seed_repeats_and_a_copy_goes_on_alike():
    envs, again = make(opponents="greedy"), make(opponents="greedy", threads=1)
    assert data_equivalence(envs.reset(seed=1), again.reset(seed=1), exact=True)
    assert data_equivalence(run(envs, 38), run(again, 38), exact=True)
    twins = pickle.loads(pickle.dumps(envs)), copy.deepcopy(envs)
    expected = run(envs, 50), envs.reset()
    for twin in twins:
        assert data_equivalence((run(twin, 50), twin.reset()), expected, exact=True)


def test_returned_arrays_are_the_callers_unless_reuse_is_asked_for():
    envs = make()
    envs.reset(seed=1)
    earlier = run(envs, 1)
    kept = copy.deepcopy(earlier)
    envs.action_masks().fill(False)
    assert not any("illegal_action" in step[-1] for step in run(envs, 50))
    assert data_equivalence(earlier, kept, exact=True)
    reusing = make(copy=False)
    assert reusing.reset(seed=1)[0] is run(reusing, 1)[0][0]


def test_it_has_the_form_of_the_generic_vector_environment():
    def form(envs):
        envs.reset(seed=1)
        *results, info = envs.step([4639] * 4)
        arrays = dict(enumerate(results)) | info
        return {key: (array.shape, array.dtype) for key, array in arrays.items()}

    assert form(make()) == form(make(vectorization_mode="sync"))


def test_gymnasiums_wrappers_work():
    envs = gymnasium.wrappers.vector.RecordEpisodeStatistics(make(reward="points"))
    envs = gymnasium.wrappers.vector.FlattenObservation(envs)
    envs.reset(seed=1)
    ends = [(info, np.flatnonzero(done)) for _, _, done, _, info in run(envs, 90) if done.any()]
    assert ends
    for info, rows in ends:
        assert np.array_equal(info["episode"]["r"][rows], info["scores"][rows, info["seat"][rows]])


def test_frames_show_each_agents_view():
    envs = make(2, seat=0, render_mode="ansi")
    envs.reset(seed=1)
    assert envs.render() == tuple(str(game.view(0)) for game in cc.GameBatch(2, seed=1))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda envs: envs.step([0]), cc.SetupError),
        (lambda envs: envs.step(np.zeros(4)), TypeError),
        (lambda envs: envs.reset(seed=[1, 2, 3, 4]), TypeError),
        (lambda envs: envs.reset(options={"game": cc.Game()}), cc.SetupError),
        (lambda envs: envs.reset(options={"reset_mask": np.ones(3, bool)}), cc.SetupError),
        (lambda envs: envs.reset(options={"reset_mask": np.ones(4, int)}), TypeError),
        (lambda envs: envs.reset(seed=1, options={"reset_mask": np.arange(4) < 2}), cc.SetupError),
        (lambda _: make(autoreset_mode="never"), cc.SetupError),
        (lambda _: make(0), cc.SetupError),
        (lambda _: make(10**12), cc.SetupError),
        (lambda _: make().step([0] * 4), gymnasium.error.ResetNeeded),
    ],
)
def test_a_bad_call_changes_nothing(call, error):
    envs, twin = make(), make()
    envs.reset(seed=1)
    twin.reset(seed=1)
    with pytest.raises(error):
        call(envs)
    assert data_equivalence(run(envs, 3), run(twin, 3), exact=True)


def test_after_a_bot_fails_only_a_reset_goes_on():
    class Cheat:
        def choose(self, view):
            return "x0,0"

    envs = make(seat=0, opponents=Cheat())
    envs.reset(seed=1)
    with pytest.raises(cc.IllegalMoveError, match="x0,0"):
        run(envs, 2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0] * 4)
    assert envs.reset()[0] in envs.observation_space


class Remembering(Last):
    """It fails unless it sees one seat of one game, from that game's beginning."""

    def __init__(self):
        self.seen = None

    def identity(self):
        return cc.bots.Identity("Remembering")

    def for_game(self, seed):
        return Remembering()

    def choose(self, view):
        seat, history = self.seen or (view.player, ())
        assert (view.player, view.history[: len(history)]) == (seat, history)
        assert len(view.history) - len(history) <= 2 * view.players
        self.seen = seat, view.history
        return super().choose(view)


def test_a_repeatable_bot_has_a_copy_for_each_seat_of_each_game():
    envs = make(players=3, opponents=Remembering())
    envs.reset(seed=1)
    assert sum(terminated.sum() for _, _, terminated, _, _ in run(envs, 60)) >= 8
