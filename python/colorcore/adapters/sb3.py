"""Stable-Baselines3's `VecEnv` over the native batch. That library refuses Gymnasium's own."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.base.extras import require
from colorcore.base.pickling import Versioned
from colorcore.base.public import public

require("stable_baselines3", "sb3")

import gymnasium
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from colorcore.adapters.gymnasium import CamposVectorEnv

__all__ = ["CamposVecEnv"]


@public("colorcore.adapters.sb3")
class CamposVecEnv(Versioned, VecEnv):
    """Wraps what `gymnasium.make_vec` builds for either of colorcore's environments.

    As this library expects, an episode that ends begins anew in the same step, and its last
    observation is in `info["terminal_observation"]`. `reset_infos` has each episode's first info.
    """

    _OWN = ("_envs", "_actions")

    def __init__(self, envs: gymnasium.vector.VectorEnv[Any, Any, Any]) -> None:
        if not isinstance(envs, CamposVectorEnv):
            raise checks.wrong_type("envs", "a native environment from gymnasium.make_vec", envs)
        if not envs._settings.copy:
            raise SetupError("Stable-Baselines3 keeps observations across a step: leave copy=True")
        self._envs = envs
        self._actions = np.zeros(envs.num_envs, np.int64)
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self) -> NDArray[np.float32]:
        """Deals every game anew, from the first seed that `seed()` gave."""
        if any(self._options):
            raise SetupError("the native games take no reset options; use make_vec_env for those")
        observations, first = self._envs.reset(seed=self._seeds[0])
        self._keep_reset_infos(first, range(self.num_envs))
        self._reset_seeds()
        return observations

    def step_async(self, actions: NDArray[Any]) -> None:
        """Keeps the actions for `step_wait`."""
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Plays. Only an episode that ended has an `info`, which is its last."""
        rewards, terminated, truncated, reasons = self._envs._play(self._actions)
        ended = self._envs._finish(reasons)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row, (observation, info) in ended.items():
            cut_short = not terminated[row]
            infos[row] = info | {
                "terminal_observation": observation,
                "TimeLimit.truncated": cut_short,
            }
        observations, first = self._envs._report()
        self._keep_reset_infos(first, ended)
        return observations, rewards.astype(np.float32), terminated | truncated, infos

    def _keep_reset_infos(self, info: dict[str, Any], rows: Iterable[int]) -> None:
        # Copies, or each row would keep the whole batch's arrays alive.
        keys = [key for key in info if not key.startswith("_")]
        for row in rows:
            self.reset_infos[row] = {key: info[key][row].copy() for key in keys}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions of every game, under the name that sb3-contrib looks for."""
        return self._envs.action_masks()

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Each game's part of `action_masks()` or `render()`, the methods that have such parts."""
        name = checks.word("method_name", method_name, ("action_masks", "render"))
        parts = getattr(self._envs, name)(*args, **kwargs)
        return [parts[row] for row in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """An attribute of the one environment behind all games, once for each."""
        return [getattr(self._envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Sets an attribute, which all games share."""
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise SetupError("the games share one environment, so an attribute is set for all")
        setattr(self._envs, attr_name, value)

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        """No game has a wrapper of its own."""
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        """Each game as its agent sees it."""
        return list(self._envs.render())

    def close(self) -> None:
        """Closes the environment."""
        self._envs.close()
