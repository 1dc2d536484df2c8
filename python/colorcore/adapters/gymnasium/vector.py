"""Many games at a time, on a `GameBatch`."""

import math
from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.adapters import episodes
from colorcore.adapters.gymnasium.seated import Flags, Ids, SeatedBatch
from colorcore.adapters.gymnasium.settings import ILLEGAL_REWARD, Opponents, Settings, id_spaces
from colorcore.base import arrays, checks
from colorcore.base.arrays import Scalar
from colorcore.base.errors import Reason, SetupError
from colorcore.engine import columns
from colorcore.engine.game import Game
from colorcore.engine.rules import Rules

Observations: TypeAlias = NDArray[np.float32]

# The games, their arrays and the bounds of the batched space, with room to spare.
_BYTES_PER_GAME = 40_000


class CamposVectorEnv(VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """What `gymnasium.make_vec` builds. It takes the arguments of `CamposEnv`, and of `make`.

    `max_episode_steps` truncates an episode, unless it is -1. There is no checker to disable.
    `threads` is as for `GameBatch`.
    The step after the end of an episode ignores its action and begins the next one.
    """

    metadata = {  # noqa: RUF012
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_modes": list(episodes.RENDER_MODES),
        "render_fps": episodes.RENDER_FPS,
    }

    _spaces = staticmethod(id_spaces)

    def __init__(
        self,
        num_envs: int = 1,
        players: int = 2,
        *,
        opponents: Opponents = "random",
        seat: int | None = None,
        reward: str = "win",
        rules: Rules | None = None,
        render_mode: str | None = None,
        copy: bool = True,
        threads: int | None = None,
        max_episode_steps: int | None = None,
        disable_env_checker: bool | None = None,
    ) -> None:
        self.num_envs = size = checks.integer("num_envs", num_envs, 1, checks.MAX_GAMES)
        self._settings = Settings(players, opponents, seat, reward, rules, copy)
        self._threads = checks.threads(threads)
        self.render_mode = episodes.checked_mode(render_mode)
        arrays.check_memory(f"an environment of {size} games", size * _BYTES_PER_GAME)
        if disable_env_checker is not None:
            checks.flag("disable_env_checker", disable_env_checker)
        self._most_steps = math.inf
        limit = -1 if max_episode_steps is None else max_episode_steps
        if checks.index("max_episode_steps", limit) != -1:
            self._most_steps = checks.integer("max_episode_steps", limit, 1, 2**63 - 1)
        self.single_observation_space, self.single_action_space = seen, actions = self._spaces()
        self._shape = seen.shape
        self._mask_shape = (int(actions.n),)
        # By type, the arrays that every step overwrites unless it is to copy.
        self._kept: dict[type, NDArray[Any]] = {}
        self.observation_space = batch_space(self.single_observation_space, size)
        self.action_space = batch_space(self.single_action_space, size)
        self._seated: SeatedBatch | None = None
        self._terminated = np.zeros(size, np.bool_)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, dict[str, Any]]:
        """Deals the games of `GameBatch(num_envs, seed=seed)`."""
        if episodes.checked_options(options):
            raise SetupError('reset() takes options only with vectorization_mode="sync" or "async"')
        super().reset(seed=None if seed is None else checks.seed(seed))
        deals = episodes.next_seed(self.np_random) if seed is None else seed
        self._seated = SeatedBatch(
            self.num_envs, self._settings, deals, self._threads, self.np_random
        )
        return self._report(self._seated)

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, dict[str, Any]]:
        """An illegal action ends its episode with -1, and its reason in `info`."""
        rewards, terminated, truncated, reasons = self._play(actions)
        observations, info = self._report(self._dealt())
        if reasons:
            named, illegal = np.full(self.num_envs, None, object), np.zeros_like(terminated)
            for row, reason in reasons.items():
                named[row], illegal[row] = reason, True
            info.update(illegal_action=named, _illegal_action=illegal)
        return observations, rewards, terminated, truncated, info

    def action_masks(self) -> Flags:
        """The legal actions. Where an episode has just terminated, any action will do."""
        seated, masks = self._dealt(), self._next(self._mask_shape, np.bool_)
        self._write_masks(seated, masks)
        masks[seated.ended & self._terminated] = True
        return masks

    def render(self) -> Any:
        """Each game as its agent sees it."""
        seated = self._dealt()
        views = (seated.batch[row].view(seat) for row, seat in enumerate(seated.seats.tolist()))
        return tuple(episodes.frame(view, self.render_mode, "gymnasium") for view in views)

    def _dealt(self) -> SeatedBatch:
        if self._seated is None:
            raise gymnasium.error.ResetNeeded("no games are under way: call reset()")
        return self._seated

    def _next(self, row: tuple[int, ...], kind: type[Scalar]) -> NDArray[Scalar]:
        if (array := self._kept.get(kind)) is None:
            array = np.empty((self.num_envs, *row), kind)
            if not self._settings.copy:
                self._kept[kind] = array
        return array

    def _play(
        self, actions: ArrayLike
    ) -> tuple[NDArray[np.float64], Flags, Flags, dict[int, Reason | None]]:
        """The rewards, terminations and truncations, and by row why an action was illegal."""
        seated, settings = self._dealt(), self._settings
        ids = self._moves(columns.action_ids(actions, self.num_envs))
        playing, before = ~seated.ended, seated.scores
        illegal = playing & ~seated.batch._allows(ids)
        reasons = {
            row: seated.batch[row].why_illegal(ids[row]) for row in np.flatnonzero(illegal).tolist()
        }

        # If a bot fails, the games are left between turns, and only a reset can go on.
        self._seated = None
        wins = seated.play(ids, illegal)
        self._seated, seats = seated, seated.seats

        if settings.reward == "win":
            rewards = wins[np.arange(self.num_envs), seats].astype(np.float64)
        else:
            gains = settings.earned(seated.scores, seats) - settings.earned(before, seats)
            rewards = (gains * playing).astype(np.float64)
        rewards[illegal] = ILLEGAL_REWARD
        terminated, truncated = seated.ended, seated.steps >= self._most_steps
        self._terminated, seated.ended = terminated.copy(), terminated | truncated
        return rewards, terminated, truncated, reasons

    def _restart(self) -> None:
        """Begins the next episodes now, rather than in the next step."""
        seated, self._seated = self._dealt(), None
        seated.restart()
        self._seated = seated

    def _report(self, seated: SeatedBatch) -> tuple[Observations, dict[str, Any]]:
        observations = self._next(self._shape, np.float32)
        more = self._observe(seated, observations)
        if self.render_mode == "human":
            self.render()
        info = {
            "action_mask": self.action_masks().view(np.int8),
            "seat": seated.seats.copy(),
            "scores": seated.scores.copy(),
            **more,
        }
        # Gymnasium pairs each key with the rows that have it.
        present = {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
        return observations, info | present

    # The environment over outcomes replaces `_spaces` and these four.

    def _observe(self, seated: SeatedBatch, out: Observations) -> dict[str, Any]:
        """Writes the observations, and returns more entries for `info`."""
        seated.batch._observations(out, seated.seats)
        return {}

    def _observe_one(self, game: Game, seat: int, out: Observations) -> None:
        _native.observe(game, seat, out)

    def _write_masks(self, seated: SeatedBatch, out: Flags) -> None:
        seated.batch.action_masks(out)

    def _moves(self, actions: Ids) -> Ids:
        return actions
