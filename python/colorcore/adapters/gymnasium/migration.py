"""The pickles of 0.1.0, which hold an environment's attributes, as states of version 1."""

import numpy as np

from colorcore import _native
from colorcore.base.pickling import State


class Tables:
    """The first release's `SeatedBatch`."""


def _settings(settings: object) -> State:
    arguments = dict(vars(settings))
    if "dense" in arguments:
        arguments["reward"] = "points" if arguments.pop("dense") else "win"
    return arguments


def single(state: State) -> State:
    return state | {"settings": _settings(state["settings"])}


def vector(state: State) -> State:
    seated = state.get("seated") or state.get("tables")
    limit = state.get("most_steps", np.inf)
    arguments = {
        "num_envs": state["num_envs"],
        "threads": state["threads"],
        "max_episode_steps": None if limit == np.inf else limit,
    }
    return {
        "settings": _settings(state["settings"]) | arguments,
        "games": _games(seated, state.get("terminated")) if seated else None,
    }


def _games(seated: object, terminated: object) -> State:
    old = vars(seated)
    batch, ended = old["batch"], old["ended"]
    if old.get("_last"):
        # The first release had dealt these rows anew already, and kept their last games aside.
        state = batch._state()
        for row, game in old["_last"].items():
            state["progress"][row] = state["progress"][row][0] - 1, _native.played(game)
        batch._restore(state, batch._VERSION)
    return {
        "batch": batch,
        "seats": old["seats"],
        "scores": old["scores"],
        "steps": old.get("steps", np.zeros(len(batch), np.int64)),
        "ended": ended,
        "terminated": ended if terminated is None else ended & terminated,
        "bots": [old["_bots"]] * len(batch),
        "generator": old["_generator"],
    }
