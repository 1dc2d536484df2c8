"""The OpenSpiel game, under OpenSpiel's own tests and algorithms, and against a plain game."""
# ruff: noqa: E402

import copy
import json
import pickle
from collections import Counter
from random import Random

import numpy as np
import pytest

import colorcore as cc
from colorcore.reference import BOX, CARDS, TILES

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import ismcts, mcts

import colorcore.adapters.openspiel

DRAWS = [*TILES, *CARDS]


def load(players=2, **parameters):
    return pyspiel.load_game("colorcore", {"players": players, **parameters})


def stages(game, seed=0):
    """One state, before each draw and each random move and at the end."""
    state, chooser = game.new_initial_state(), Random(seed)
    yield state
    while not state.is_terminal():
        state.apply_action(chooser.choice(state.legal_actions()))
        yield state


def after(game, steps, seed=0):
    return next(state for state in stages(game, seed) if len(state.history()) == steps)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_sim(players):
    pyspiel.random_sim_test(load(players), num_sims=2, serialize=True, verbose=False)


def test_python_ismcts_plays_a_whole_game():
    game, numbers = load(), np.random.RandomState(1)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, numbers), 2, 5, -1, numbers)
    state = game.new_initial_state()
    while not state.is_terminal():
        chance = state.is_chance_node()
        state.apply_action(numbers.choice(state.legal_actions()) if chance else bot.step(state))
    assert state.view(0).is_over
    assert sum(state.returns()) == 0


def test_the_native_tree_search_runs():
    game = load()
    state = after(game, 16)
    bot = pyspiel.MCTSBot(game, pyspiel.RandomRolloutEvaluator(1, 1), 2, 10, 100, False, 1, False)
    assert bot.mcts_search(state).best_child().action in state.legal_actions()


def test_the_reinforcement_learning_environment_runs_on_observations():
    kind = rl_environment.ObservationType.OBSERVATION
    environment = rl_environment.Environment(load(3), observation_type=kind)
    step = environment.reset()
    while not step.last():
        seen = step.observations
        assert len(seen["info_state"][0]) == 43 * 24
        step = environment.step([seen["legal_actions"][seen["current_player"]][-1]])
    assert sum(step.rewards) == pytest.approx(0)


@pytest.mark.parametrize(
    ("players", "removal", "tiles"), [(2, "slide", None), (3, "edge", BOX[:14]), (4, "slide", None)]
)
def test_a_state_follows_the_game_with_the_same_draws(players, removal, tiles):
    game = cc.Game(players, seed=5, rules=cc.Rules(removal, tiles))
    record, bot = json.loads(game.to_json()), cc.bots.GreedyBot(1)
    spiel = load(players, removal=removal, tiles=" ".join(tiles or ["default"]))
    state = spiel.new_initial_state()
    while not game.is_over:
        while state.is_chance_node():
            outcomes = {DRAWS[draw]: chance for draw, chance in state.chance_outcomes()}
            pile = record["deck" if set(outcomes) <= set(CARDS) else "bag"]
            assert outcomes == {name: pile.count(name) / len(pile) for name in pile}
            assert state.action_to_string(DRAWS.index(pile[0])) == f"draw {pile[0]}"
            state.apply_action(DRAWS.index(pile.pop(0)))
        assert state.current_player() == game.current_player
        for player in range(players):
            view = game.view(player)
            assert state.view(player) == view
            assert state.legal_actions(player) == view.legal_actions()
            assert state.observation_tensor(player) == view.observation().ravel().tolist()
        action = bot.choose(game.view(game.current_player))
        assert state.action_to_string(action) == str(game.move_of(action))
        assert state.returns() == [0] * players
        state.apply_action(action)
        game.play(action)
    [winner] = game.winners
    assert (state.is_terminal(), state.legal_actions()) == (True, [])
    assert state.returns()[winner] == spiel.max_utility()
    assert min(state.returns()) == pytest.approx(spiel.min_utility())


def test_the_information_state_forgets_nothing():
    earlier = ""
    for state in stages(load(3)):
        now = state.information_state_string(1)
        assert now.startswith(earlier)
        assert len(now.splitlines()) == 1 + len(state.history())
        earlier = now


def test_while_a_draw_is_due_the_observation_is_the_last_complete_one():
    last = [0] * 43 * 24
    for state in stages(load()):
        if state.is_chance_node():
            assert state.observation_tensor(0) == last
            with pytest.raises(cc.ColorcoreError, match="draw is due"):
                state.view(0)
        last = state.observation_tensor(0)


@pytest.mark.parametrize("players", [2, 3, 4])
def test_a_resample_looks_the_same_to_its_player_at_every_node(players):
    differed = 0
    for count, state in enumerate(stages(load(players))):
        player = count % players
        other = state.resample_from_infostate(player, Random(count).random)
        assert other.information_state_string(player) == state.information_state_string(player)
        assert other.observation_tensor(player) == state.observation_tensor(player)
        assert other.observation_string(player) == state.observation_string(player)
        differed += other.history() != state.history()
    assert differed > count - 8


def test_resampled_hands_are_uniform():
    state, sampler = after(load(), 15), pyspiel.UniformProbabilitySampler(1, 0, 1)
    hands = [state.resample_from_infostate(0, sampler).view(1).hand for _ in range(950)]
    counts = Counter(card for hand in hands for card in hand)
    assert set(counts) == set(map(cc.Card, CARDS)) - set(state.view(0).hand)
    # 250 are expected of each, with a standard deviation of 14.
    assert 195 < min(counts.values()) <= max(counts.values()) < 305


@pytest.mark.parametrize("steps", [0, 3, 17, 60])
@pytest.mark.parametrize(
    "clone",
    [
        lambda state: state.clone(),
        copy.deepcopy,
        lambda state: pickle.loads(pickle.dumps(state)),
        lambda state: pyspiel.deserialize_game_and_state(
            pyspiel.serialize_game_and_state(state.get_game(), state)
        )[1],
    ],
)
def test_a_copy_is_equal_and_independent(clone, steps):
    state = after(load(3, removal="edge", tiles=" ".join(BOX[:30])), steps)
    twin, text = clone(state), str(state)
    assert (str(twin), twin.history()) == (text, state.history())
    action = twin.legal_actions()[-1]
    twin.apply_action(action)
    assert str(state) == text
    assert str(twin) == str(state.child(action))
    sample = twin.resample_from_infostate(0, Random(1).random)
    assert sample.information_state_string(0) == twin.information_state_string(0)


def test_an_unpickled_game_keeps_its_parameters():
    game = pickle.loads(pickle.dumps(load(4, removal="edge")))
    view = after(game, 21).view(3)
    assert (view.players, view.rules) == (4, cc.Rules("edge"))


def test_observers():
    game = load()
    state = after(game, 15)
    for observer in observation.make_observation(game), game.make_py_observer({}):
        observer.set_from(state, 1)
        assert np.array_equal(observer.dict["observation"], state.view(1).observation())
    recall = observation.make_observation(game, observation.INFO_STATE_OBS_TYPE)
    assert recall.string_from(state, 1) == state.information_state_string(1)
    public = pyspiel.IIGObservationType(True, False, pyspiel.PrivateInfoType.NONE)
    assert observation.make_observation(game, public) is None
    with pytest.raises(cc.SetupError, match="no parameters"):
        observation.make_observation(game, params={"shape": 1})


@pytest.mark.parametrize(
    ("steps", "action"), [(0, 0), (0, 44), (0, -2), (10, 20), (15, 4608), (15, 4664), (15, -2)]
)
def test_an_illegal_action_or_draw_changes_nothing(steps, action):
    state = after(load(), steps)
    with pytest.raises(cc.ColorcoreError):
        state.apply_action(action)
    assert (str(state), len(state.history())) == (str(after(load(), steps)), steps)


@pytest.mark.parametrize("parameters", [{"players": 5}, {"removal": "lift"}, {"tiles": "RGB RRR"}])
def test_bad_parameters(parameters):
    with pytest.raises(cc.ColorcoreError):
        load(**parameters)
