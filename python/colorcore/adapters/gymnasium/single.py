"""One game at a time."""

from collections.abc import Collection
from copy import deepcopy
from typing import Any, ClassVar, SupportsIndex, TypeAlias

import gymnasium
import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore.adapters import episodes
from colorcore.adapters.gymnasium import migration
from colorcore.adapters.gymnasium.settings import (
    ILLEGAL_REWARD,
    MOST_DEALS,
    Opponents,
    Settings,
    id_spaces,
    never_to_move,
)
from colorcore.base import checks
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.bots import Bot
from colorcore.engine.game import Game, View
from colorcore.engine.moves import MoveLike
from colorcore.engine.rules import Rules

Observation: TypeAlias = NDArray[np.float32]


def _let_others_play(game: Game, seat: int, bots: list[Bot]) -> None:
    while not game.is_over and (mover := game.current_player) != seat:
        # On its own line: Gymnasium formats a worker's traceback, and fails on a percent sign.
        bot = bots[(mover - seat) % game.players - 1]
        game.play(bot.choose(game.view(mover)))


@public("colorcore.adapters.gymnasium")
class CamposEnv(Versioned, gymnasium.Env[Observation, MoveLike]):
    """One seat against bots. `gymnasium.make("colorcore/Campos-v0")` builds it.

    A step is one action, and whatever the bots do before the next.

    Args:
        players: 2 to 4.
        opponents: A `Policy`, its name or any bot; or one of these for each seat after the agent's.
        seat: The agent's seat. `None` draws one for each episode.
        reward: `"win"` gives the reward at the end. `"points"` gives the agent's points as it
            scores them, and `"lead"` the change in its lead over the best opponent.
        rules: Another removal rule or mix of tiles.
        render_mode: `"ansi"`, `"human"` or `"rgb_array"`.
        copy: With `False`, each step overwrites the arrays of the last.
    """

    metadata = episodes.metadata()
    _OWN: ClassVar[Collection[str]] = (
        "_settings",
        "_game",
        "_seat",
        "_ended",
        "_bots",
        "_observation",
        "_mask",
    )

    _spaces = staticmethod(id_spaces)

    def __init__(
        self,
        players: SupportsIndex = 2,
        *,
        opponents: Opponents = "random",
        seat: SupportsIndex | None = None,
        reward: str = "win",
        rules: Rules | None = None,
        render_mode: str | None = None,
        copy: bool = True,
    ) -> None:
        self._settings = Settings(players, opponents, seat, reward, rules, copy)
        self.metadata = deepcopy(self.metadata)
        self.render_mode = episodes.checked_mode(render_mode)
        self.observation_space, self.action_space = seen, actions = self._spaces()
        self._game: Game | None = None
        self._seat, self._ended = 0, True
        self._bots: list[Bot] = []
        self._observation = np.empty(seen.shape, np.float32)
        self._mask = np.empty(actions.n, np.bool_)

    def reset(
        self, *, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deals `Game(seed=seed)`, or goes on from a copy of `options["game"]`."""
        settings = self._settings
        given = episodes.given_game(options, settings.players)
        super().reset(seed=None if seed is None else checks.seed(seed))
        for _ in range(MOST_DEALS):
            deal = episodes.next_seed(self.np_random) if seed is None else seed
            game = (
                given.copy() if given else Game(settings.players, seed=deal, rules=settings.rules)
            )
            seat, bots = int(settings.seats(1, self.np_random)[0]), settings.bots(self.np_random)
            _let_others_play(game, seat, bots)
            if not game.is_over:
                self._game, self._seat, self._bots, self._ended = game, seat, bots, False
                return self._report(game)
            seed = None
        raise never_to_move()

    def step(self, action: MoveLike) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """An illegal action ends the episode with -1, and its reason in `info`."""
        before, seat = self._dealt(), self._seat
        if self._ended:
            raise gymnasium.error.ResetNeeded("the episode is over: call reset()")
        action = self._move(action)
        reason = before.why_illegal(action)
        if reason is not None:
            self._ended = True
            observation, info = self._report(before)
            return observation, ILLEGAL_REWARD, True, False, {**info, "illegal_action": reason}

        # On a copy, so that a bot that fails leaves the episode as it was.
        game = before.copy()
        game.play(action)
        _let_others_play(game, seat, self._bots)
        self._game, self._ended = game, game.is_over
        if self._settings.reward == "win":
            reward = _native.rewards(game)[seat]
        else:
            scores = np.array([before.scores, game.scores], np.int32)
            earlier, now = self._settings.earned(scores, np.array([seat, seat]))
            reward = float(now - earlier)
        observation, info = self._report(game)
        return observation, reward, self._ended, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib looks for.

        Once the episode has ended they are all true, since a vector environment asks for one more.
        """
        return self._masked(self._dealt(), np.empty_like(self._mask))

    def view(self) -> View:
        """What the agent can know, for a bot or for `preview()`."""
        return self._dealt().view(self._seat)

    def render(self) -> Any:
        """The table as the agent sees it."""
        return episodes.frame(self.view(), self.render_mode, "gymnasium")

    def _state(self) -> State:
        return {
            "settings": self._settings.arguments(),
            "game": self._game,
            "seat": self._seat,
            "ended": self._ended,
            "bots": self._bots,
        }

    def _restore(self, state: State, version: int) -> None:
        state = state if version else migration.single(state)
        CamposEnv.__init__(self, **state["settings"])
        self._game, self._seat = state["game"], state["seat"]
        self._ended, self._bots = state["ended"], state["bots"]
        if self._game is not None:
            self._observe(self._game, self._observation)

    def _dealt(self) -> Game:
        if self._game is None:
            raise gymnasium.error.ResetNeeded("no game has been dealt: call reset()")
        return self._game

    def _report(self, game: Game) -> tuple[Observation, dict[str, Any]]:
        if self._settings.copy:
            self._observation = np.empty_like(self._observation)
            self._mask = np.empty_like(self._mask)
        more = self._observe(game, self._observation)
        if self.render_mode == "human":
            self.render()
        return self._observation, {
            "action_mask": self._masked(game, self._mask).view(np.int8),
            "seat": self._seat,
            "scores": np.array(game.scores, np.int32),
            **more,
        }

    def _masked(self, game: Game, out: NDArray[np.bool_]) -> NDArray[np.bool_]:
        if self._ended:
            out.fill(True)
        else:
            self._write_mask(game, out)
        return out

    # The environment over outcomes replaces `_spaces` and these three.

    def _observe(self, game: Game, out: Observation) -> dict[str, Any]:
        """Writes the observation, and returns more entries for `info`."""
        _native.observe(game, self._seat, out)
        return {}

    def _write_mask(self, game: Game, out: NDArray[np.bool_]) -> None:
        game.action_mask(out)

    def _move(self, action: MoveLike) -> MoveLike:
        return action
