"""Uses each extra but `sb3` and `web` for a moment, and prints what came of it as JSON."""

import json

import gymnasium
import numba
import pyspiel

import colorcore as cc
import colorcore.adapters.gymnasium
import colorcore.adapters.numba
import colorcore.adapters.openspiel
from colorcore.adapters import pettingzoo
from colorcore.adapters.ray import RayExecutor


def gymnasium_ends():
    env = gymnasium.make("colorcore/Campos-v0", opponents="greedy")
    (_, info), ended = env.reset(seed=7), False
    while not ended:
        _, _, ended, _, info = env.step(info["action_mask"].argmax())
    envs, endings = gymnasium.make_vec("colorcore/Campos-v0", num_envs=4), 0
    _, infos = envs.reset(seed=7)
    for _ in range(60):
        _, _, ended, _, infos = envs.step(infos["action_mask"].argmax(1))
        endings += ended.sum()
    return bool(endings >= 4)


def pettingzoo_ends():
    env = pettingzoo.env(players=3)
    env.reset(seed=7)
    for _ in env.agent_iter(200):
        seen, _, ended, _, _ = env.last()
        env.step(None if ended else seen["action_mask"].argmax())
    return not env.agents


def openspiel_ends():
    state = pyspiel.load_game("colorcore").new_initial_state()
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[0])
    return sum(state.returns()) == 0


@numba.njit
def _play_out(game):
    while not game.is_over:
        game.play(game.outcomes(features=False).actions[0])
    return game.view(0).rollout(1).done[0]


def numba_ends():
    return _play_out(cc.Game(seed=1))


def ray_wants_a_cluster():
    # The client's messages are generated code, which a newer protobuf may refuse.
    import ray.util.client.worker  # noqa: F401

    try:
        RayExecutor()
    except cc.SetupError as error:
        return "not connected" in str(error)


def png_is_drawn():
    return cc.Game(seed=1).to_png().startswith(b"\x89PNG")


if __name__ == "__main__":
    uses = [gymnasium_ends, pettingzoo_ends, openspiel_ends, numba_ends]
    uses += [ray_wants_a_cluster, png_is_drawn]
    print(json.dumps({use.__name__: use() for use in uses}))
