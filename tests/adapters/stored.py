"""How the stored environments go on. Each release ran this to write what it expects.

Their pickles name `Last`, so it stays in this module.
"""

import zlib

import numpy as np


class Last:
    """Unlike a built-in bot, it plays alike in every release."""

    def choose(self, view):
        return view.legal_actions()[-1]


def digest(*values):
    return zlib.crc32(b"".join(np.asarray(value, np.float64).tobytes() for value in values))


def single(env):
    seen, reward, ended, cut, info = env.step(env.unwrapped.action_masks().argmax())
    return digest(seen, reward, ended, cut, info["scores"], env.reset()[0] if ended else 0)


def vector(envs):
    *results, info = envs.step(envs.action_masks().argmax(1))
    return digest(*results, info["seat"], info["scores"], info["action_mask"])


def sb3(env):
    *results, infos = env.step(env.action_masks().argmax(1))
    return digest(*results, *(info.get("terminal_observation", 0) for info in infos))


def pettingzoo(env):
    if not env.agents:
        env.reset()
    seen, reward, ended, _, _ = env.last()
    env.step(None if ended else seen["action_mask"].argmax())
    return digest(seen["observation"], reward, ended)


def openspiel(state):
    if not state.is_terminal():
        state.apply_action(state.legal_actions()[-1])
    return digest(state.history(), state.returns(), state.observation_tensor(0))


def course(name, env):
    """A checksum of all that each step shows, for long enough to reach a new deal."""
    step = globals()[name.partition("_")[0]]
    return [step(env) for _ in range(70)]
