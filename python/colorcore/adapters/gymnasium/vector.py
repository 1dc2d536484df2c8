"""Many games at a time, on a `GameBatch`."""

from typing import Any, TypeAlias

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from colorcore._native import NUM_ACTIONS, OBSERVATION_SHAPE
from colorcore.adapters import episodes
from colorcore.adapters.bounds import observation_bounds
from colorcore.adapters.gymnasium.seated import Flags, SeatedBatch
from colorcore.adapters.gymnasium.settings import ILLEGAL_REWARD, Opponents, Settings
from colorcore.base import arrays, checks
from colorcore.base.errors import SetupError
from colorcore.engine import columns
from colorcore.engine.rules import Rules

Observations: TypeAlias = NDArray[np.float32]

# The games, their arrays and the bounds of the batched space, with room to spare.
_BYTES_PER_GAME = 40_000


class CamposVectorEnv(VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """What `gymnasium.make_vec` builds. It takes the arguments of `CamposEnv`, and `threads`.

    The step after the end of an episode ignores its action and begins the next one.
    """

    metadata = {  # noqa: RUF012
        "autoreset_mode": AutoresetMode.NEXT_STEP,
        "render_modes": list(episodes.RENDER_MODES),
        "render_fps": episodes.RENDER_FPS,
    }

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
    ) -> None:
        self.num_envs = size = checks.integer("num_envs", num_envs, 1, checks.MAX_GAMES)
        self._settings = Settings(players, opponents, seat, reward, rules, copy)
        self._threads = checks.threads(threads)
        self.render_mode = episodes.checked_mode(render_mode)
        arrays.check_memory(f"an environment of {size} games", size * _BYTES_PER_GAME)
        self._observations: Observations | None = None
        self._masks: Flags | None = None
        if not self._settings.copy:
            self._observations = arrays.empty((size, *OBSERVATION_SHAPE), np.float32)
            self._masks = arrays.empty((size, NUM_ACTIONS), np.bool_)
        self.single_observation_space = gymnasium.spaces.Box(*observation_bounds())
        self.single_action_space = gymnasium.spaces.Discrete(NUM_ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, size)
        self.action_space = batch_space(self.single_action_space, size)
        self._seated: SeatedBatch | None = None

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
        seated, rows = self._dealt(), np.arange(self.num_envs)
        ids = columns.action_ids(actions, self.num_envs)
        playing, before = ~seated.ended, seated.scores
        illegal = playing & ~seated.batch._allows(ids)

        # If a bot fails, the games are left between turns, and only a reset can go on.
        self._seated = None
        wins = seated.play(ids, illegal)
        self._seated = seated

        gains = (seated.scores - before) * playing[:, None] if self._settings.dense else wins
        rewards = np.where(illegal, ILLEGAL_REWARD, gains[rows, seated.seats].astype(np.float64))
        observations, info = self._report(seated)
        if illegal.any():
            reasons = np.full(self.num_envs, None, object)
            for row in np.flatnonzero(illegal).tolist():
                reasons[row] = seated.batch[row].why_illegal(ids[row])
            info.update(illegal_action=reasons, _illegal_action=illegal)
        return observations, rewards, seated.ended.copy(), np.zeros_like(illegal), info

    def action_masks(self) -> Flags:
        """The legal actions. Where an episode has just ended, any action will do."""
        seated = self._dealt()
        masks = seated.batch.action_masks(self._masks)
        masks[seated.ended] = True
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

    def _report(self, seated: SeatedBatch) -> tuple[Observations, dict[str, Any]]:
        observations = seated.batch._observations(self._observations, seated.seats)
        if self.render_mode == "human":
            self.render()
        info = {
            "action_mask": self.action_masks().view(np.int8),
            "seat": seated.seats.copy(),
            "scores": seated.scores.copy(),
        }
        # Gymnasium pairs each key with the rows that have it.
        present = {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}
        return observations, info | present
