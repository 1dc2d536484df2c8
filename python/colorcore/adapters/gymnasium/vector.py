"""Many games at a time, on a `GameBatch`."""

from collections.abc import Callable, Collection
from copy import deepcopy
from typing import Any, ClassVar, SupportsIndex, TypeAlias, TypeVar

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from colorcore import _native
from colorcore.adapters import episodes
from colorcore.adapters.gymnasium import migration
from colorcore.adapters.gymnasium.seated import Flags, Ids, SeatedBatch
from colorcore.adapters.gymnasium.settings import ILLEGAL_REWARD, Opponents, Settings, id_spaces
from colorcore.base import arrays, checks
from colorcore.base.arrays import Scalar
from colorcore.base.errors import Reason, SetupError
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.engine import columns
from colorcore.engine.game import Game
from colorcore.engine.rules import Rules

Observations: TypeAlias = NDArray[np.float32]
Info: TypeAlias = dict[str, Any]
Result = TypeVar("Result")

# The games, their arrays and the bounds of the batched space, with room to spare.
_BYTES_PER_GAME = 40_000


def _checked_autoreset(mode: object) -> AutoresetMode:
    names = [known.value for known in AutoresetMode]
    given = mode.value if isinstance(mode, AutoresetMode) else mode
    return AutoresetMode(checks.word("autoreset_mode", given, names))


@public("colorcore.adapters.gymnasium")
class CamposVectorEnv(Versioned, VectorEnv[Observations, ArrayLike, NDArray[Any]]):
    """Many `CamposEnv`s on one native batch. `gymnasium.make_vec` builds it.

    It takes the arguments of `CamposEnv`, and these.

    Args:
        num_envs: How many games.
        threads: As for `GameBatch`.
        max_episode_steps: Truncates an episode after that many steps, unless it is -1.
        disable_env_checker: Is ignored, since there is no checker.
        autoreset_mode: `"NextStep"`, `"SameStep"` or `"Disabled"`, as in Gymnasium.
    """

    metadata = episodes.metadata(autoreset_mode=AutoresetMode.NEXT_STEP)
    _OWN: ClassVar[Collection[str]] = (
        *("num_envs", "autoreset_mode", "_settings", "_threads", "_step_limit", "_seated"),
        *("_shape", "_mask_shape", "_kept"),
    )
    _FORMER = ("_tables", "_observations", "_masks", "_most_steps", "_terminated")

    _spaces = staticmethod(id_spaces)

    def __init__(
        self,
        num_envs: SupportsIndex = 1,
        players: SupportsIndex = 2,
        *,
        opponents: Opponents = "random",
        seat: SupportsIndex | None = None,
        reward: str = "win",
        rules: Rules | None = None,
        render_mode: str | None = None,
        copy: bool = True,
        threads: SupportsIndex | None = None,
        max_episode_steps: SupportsIndex | None = None,
        disable_env_checker: bool | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    ) -> None:
        self.num_envs = size = checks.integer("num_envs", num_envs, 1, checks.MAX_GAMES)
        self._settings = Settings(players, opponents, seat, reward, rules, copy)
        self._threads = checks.threads(threads)
        self.autoreset_mode = _checked_autoreset(autoreset_mode)
        self.metadata = deepcopy(self.metadata) | {"autoreset_mode": self.autoreset_mode}
        self.render_mode = episodes.checked_mode(render_mode)
        arrays.check_memory(f"an environment of {size} games", size * _BYTES_PER_GAME)
        if disable_env_checker is not None:
            checks.flag("disable_env_checker", disable_env_checker)
        self._step_limit = None
        limit = -1 if max_episode_steps is None else max_episode_steps
        if checks.index("max_episode_steps", limit) != -1:
            self._step_limit = checks.integer("max_episode_steps", limit, 1, 2**63 - 1)
        self.single_observation_space, self.single_action_space = seen, actions = self._spaces()
        self._shape = seen.shape
        self._mask_shape = (int(actions.n),)
        # By type, the arrays that every step overwrites unless it is to copy.
        self._kept: dict[type, NDArray[Any]] = {}
        self.observation_space = batch_space(self.single_observation_space, size)
        self.action_space = batch_space(self.single_action_space, size)
        self._seated: SeatedBatch | None = None

    def reset(
        self, *, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Info]:
        """Deals `GameBatch(num_envs, seed=seed)`, or only the rows of `options["reset_mask"]`."""
        options = dict(episodes.checked_options(options))
        mask = options.pop("reset_mask", None)
        rows = columns.picked(mask, self.num_envs, "reset_mask")
        if options:
            raise SetupError('the only option is "reset_mask", unless vectorization_mode is "sync"')
        if seed is not None and not rows.all():
            raise SetupError("a seed deals every game, so reset_mask cannot leave any out")
        if mask is not None and seed is None and (self._seated or not rows.all()):
            self._restart(rows)
            return self._report()
        super().reset(seed=None if seed is None else checks.seed(seed))
        deals = episodes.next_seed(self.np_random) if seed is None else seed
        self._seated = SeatedBatch(
            self.num_envs, self._settings, deals, self._threads, self.np_random
        )
        return self._report()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observations, NDArray[np.float64], Flags, Flags, Info]:
        """An illegal action ends its episode with -1, and its reason in `info`."""
        if self.autoreset_mode is AutoresetMode.DISABLED and self._dealt().ended.any():
            raise gymnasium.error.ResetNeeded(
                f"the episode in row {self._dealt().ended.argmax()} is over: "
                'call reset(options={"reset_mask": terminated | truncated})'
            )
        rewards, terminated, truncated, reasons = self._play(actions)
        if self.autoreset_mode is AutoresetMode.SAME_STEP:
            more = {
                row: {"final_obs": observation, "final_info": info}
                for row, (observation, info) in self._finish(reasons).items()
            }
        else:
            more = {row: {"illegal_action": reason} for row, reason in reasons.items()}
        observations, info = self._report()
        for row, entries in more.items():
            self._add_info(info, entries, row)
        return observations, rewards, terminated, truncated, info

    def action_masks(self) -> Flags:
        """The legal actions. Where an episode has just terminated, any action will do."""
        seated, masks = self._dealt(), self._next(self._mask_shape, np.bool_)
        self._write_masks(seated, masks)
        masks[seated.terminated] = True
        return masks

    def render(self) -> Any:
        """Each game as its agent sees it."""
        seated = self._dealt()
        views = (seated.batch[row].view(seat) for row, seat in enumerate(seated.seats.tolist()))
        return tuple(episodes.frame(view, self.render_mode, "gymnasium") for view in views)

    def _state(self) -> State:
        arguments = {
            "num_envs": self.num_envs,
            "threads": self._threads,
            "max_episode_steps": self._step_limit,
            "autoreset_mode": self.autoreset_mode.value,
        }
        return {
            "settings": self._settings.arguments() | arguments,
            "games": self._seated and self._seated.state(),
        }

    def _restore(self, state: State, version: int) -> None:
        state = state if version else migration.vector(state)
        CamposVectorEnv.__init__(self, **state["settings"])
        if state["games"]:
            self._seated = SeatedBatch.restored(self._settings, state["games"])
            self._observe(self._seated, self._next(self._shape, np.float32))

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

        wins, truncated = self._with_bots(lambda: seated.play(ids, illegal, self._step_limit))
        seats = seated.seats
        if settings.reward == "win":
            rewards = wins[np.arange(self.num_envs), seats].astype(np.float64)
        else:
            gains = settings.earned(seated.scores, seats) - settings.earned(before, seats)
            rewards = (gains * playing).astype(np.float64)
        rewards[illegal] = ILLEGAL_REWARD
        return rewards, seated.terminated.copy(), truncated, reasons

    def _with_bots(self, play: Callable[[], Result]) -> Result:
        """If a bot fails, the games are left between turns, and only a reset of all can go on."""
        seated, self._seated = self._seated, None
        result = play()
        self._seated = seated
        return result

    def _restart(self, rows: Flags) -> None:
        seated = self._dealt()
        self._with_bots(lambda: seated.restart(rows))

    def _finish(self, reasons: dict[int, Reason | None]) -> dict[int, tuple[Observations, Info]]:
        """Restarts the episodes that have ended. By row, gives their last observation and info."""
        seated, last = self._dealt(), {}
        for row in np.flatnonzero(seated.ended).tolist():
            seat, observation = int(seated.seats[row]), np.empty(self._shape, np.float32)
            info = self._observe_one(seated.batch[row], seat, observation)
            info["action_mask"] = (info["action_mask"] | seated.terminated[row]).view(np.int8)
            info.update(seat=seat, scores=seated.scores[row].copy())
            if row in reasons:
                info["illegal_action"] = reasons[row]
            last[row] = observation, info
        self._restart(seated.ended)
        return last

    def _report(self) -> tuple[Observations, Info]:
        seated = self._dealt()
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

    def _observe(self, seated: SeatedBatch, out: Observations) -> Info:
        """Writes the observations, and returns more entries for `info`."""
        seated.batch._observations(out, seated.seats)
        return {}

    def _observe_one(self, game: Game, seat: int, out: Observations) -> Info:
        """The same for one game, with its mask among the entries."""
        _native.observe(game, seat, out)
        return {"action_mask": game.action_mask()}

    def _write_masks(self, seated: SeatedBatch, out: Flags) -> None:
        seated.batch.action_masks(out)

    def _moves(self, actions: Ids) -> Ids:
        return actions
