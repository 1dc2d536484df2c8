"""The information-state tensor, and the tools of OpenSpiel that read it."""
# ruff: noqa: E402

from random import Random

import numpy as np
import pytest

import colorcore as cc
from colorcore.reference import CARDS, TILES

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python import observation, rl_environment
from open_spiel.python.algorithms import generate_playthrough

import colorcore.adapters.openspiel


def read(tensor):
    """The lines of the information state, kind by kind, as in docs/reference/openspiel.md."""
    assert len(tensor) == 5429
    _, player, tiles, cards, moves = np.split(np.array(tensor), [1032, 1036, 1676, 2348])

    def named(flags, names):
        [name] = [names[place] for place in np.flatnonzero(flags == 1)] or ["?"]
        return name

    def spelt(row):
        cell = f"{32 * row[37]:.0f},{32 * row[38]:.0f}"
        match named(row[28:31], ["lay", "remove", "score"]):
            case "lay":
                return f"{named(row[4:24], TILES)}@{cell}/{named(row[31:37], range(6))}"
            case "remove":
                return f"x{cell}"
            case "score":
                return named(row[4:28], CARDS)

    tiles, cards, moves = tiles.reshape(32, 20), cards.reshape(24, 28), moves.reshape(79, 39)
    return [
        [f"player {named(player, range(4))}"],
        [f"tile {named(row, TILES)}" for row in tiles if row.any()],
        [f"{row[:4].argmax()} gets {named(row[4:], CARDS)}" for row in cards if row.any()],
        [f"{row[:4].argmax()} plays {spelt(row)}" for row in moves if row.any()],
    ]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_tensor_says_what_the_string_says_and_no_more(players):
    game, chooser = pyspiel.load_game("colorcore", {"players": players}), Random(players)
    state = game.new_initial_state()
    while not state.is_terminal():
        # Cards have the highest ids, and a game with many is a long one.
        state.apply_action(chooser.choice(state.legal_actions()[-2:]))
        player = chooser.randrange(players)
        tensor = state.information_state_tensor(player)
        lines = state.information_state_string(player).splitlines()
        kinds = "player ", "tile ", " gets ", " plays "
        assert read(tensor) == [[line for line in lines if kind in line] for kind in kinds]
        assert tensor[:1032] == state.observation_tensor(player)
        twin = state.resample_from_infostate(player, chooser.random)
        assert twin.information_state_tensor(player) == tensor


def test_an_observer_keeps_nothing_of_the_state_before():
    game = pyspiel.load_game("colorcore")
    observer = observation.make_observation(game, observation.INFO_STATE_OBS_TYPE)
    state = game.new_initial_state()
    observer.set_from(state.child(state.legal_actions()[0]), 0)
    observer.set_from(state, 1)
    assert np.flatnonzero(observer.tensor).tolist() == [1033]
    assert list(observer.dict) == ["observation", "player", "tiles", "cards", "moves"]
    with pytest.raises(cc.SetupError, match="player"):
        observer.set_from(state, 2)
    assert observer.dict["player"].tolist() == [0, 1, 0, 0]


def test_a_playthrough_is_written_to_the_end():
    game = "colorcore(tiles=RGB RRG GGB BBY RYY GBY RBG)"
    lines = generate_playthrough.playthrough_lines(game, seed=1)
    assert "InformationStateTensorSize() = 5429" in lines
    assert "IsTerminal() = True" in lines


def test_dqn_plays_and_learns_from_the_information_state():
    pytest.importorskip("torch")
    pytest.importorskip("tree")
    from open_spiel.python.pytorch.dqn import DQN

    environment = rl_environment.Environment("colorcore")
    environment.seed(1)
    [size] = environment.observation_spec()["info_state"]
    settings = {"batch_size": 8, "min_buffer_size_to_learn": 8, "replay_buffer_capacity": 64}
    agents = [DQN(seat, size, cc.NUM_ACTIONS, [8], learn_every=4, **settings) for seat in (0, 1)]
    step = environment.reset()
    while not step.last():
        step = environment.step([agents[step.current_player()].step(step).action])
    for agent in agents:
        agent.step(step)
        assert 0 < agent.loss < np.inf
        remembered = agent.replay_buffer.sample(1).info_state[0]
        assert read(remembered)[0] == [f"player {agent.player_id}"]
