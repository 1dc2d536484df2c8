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
    """What `gymnasium.make_vec` builds. It takes the arguments of `CamposEnv`, and two more.

    `threads` is as for `GameBatch`, and `max_episode_steps` truncates an episode.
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
    ) -> None:
        self.num_envs = size = checks.integer("num_envs", num_envs, 1, checks.MAX_GAMES)
        self._settings = Settings(players, opponents, seat, reward, rules, copy)
        self._threads = checks.threads(threads)
        self.render_mode = episodes.checked_mode(render_mode)
        arrays.check_memory(f"an environment of {size} games", size * _BYTES_PER_GAME)
        self._most_steps = math.inf
        if max_episode_steps is not None:
            self._most_steps = checks.integer("max_episode_steps", max_episode_steps, 1, 2**63 - 1)
        self.single_observation_space, self.single_action_space = seen, actions = self._spaces()
        self._shape = seen.shape
        self._observations = arrays.empty((size, *seen.shape), np.float32)
        self._masks = arrays.empty((size, int(actions.n)), np.bool_)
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
        rewards, terminated, truncated, reasons = self._play(actions)
        observations, info = self._report(self._dealt())
        if reasons:
            named, illegal = np.full(self.num_envs, None, object), np.zeros_like(terminated)
            for row, reason in reasons.items():
                named[row], illegal[row] = reason, True
            info.update(illegal_action=named, _illegal_action=illegal)
        return observations, rewards, terminated, truncated, info

    def action_masks(self) -> Flags:
        """The legal actions. Where an episode has just ended, any action will do."""
        seated, masks = self._dealt(), self._next(self._masks)
        self._write_masks(seated, masks)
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

    def _next(self, kept: NDArray[Scalar]) -> NDArray[Scalar]:
        return np.empty_like(kept) if self._settings.copy else kept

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
        seated.ended = terminated | truncated
        return rewards, terminated, truncated, reasons

    def _restart(self) -> None:
        """Begins the next episodes now, rather than in the next step."""
        seated, self._seated = self._dealt(), None
        seated.restart()
        self._seated = seated

    def _report(self, seated: SeatedBatch) -> tuple[Observations, dict[str, Any]]:
        observations = self._next(self._observations)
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
