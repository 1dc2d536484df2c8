"""Campos as a PettingZoo environment, in which the agents take turns."""

from copy import deepcopy
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore._native import NUM_ACTIONS, OBSERVATION_SHAPE
from colorcore.adapters import episodes
from colorcore.adapters.bounds import observation_bounds
from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, SetupError
from colorcore.base.extras import require
from colorcore.base.pickling import Versioned
from colorcore.engine.game import Game, View
from colorcore.engine.moves import MoveLike
from colorcore.engine.rules import Rules, checked_players

require("pettingzoo", "pettingzoo")

import pettingzoo
from gymnasium import spaces
from pettingzoo import AECEnv

__all__ = ["CamposEnv", "env"]


class CamposEnv(Versioned, AECEnv):
    """PettingZoo's AEC environment, with the agents `player_0`, `player_1` and so on.

    Each agent acts twice running. The environment checks its own calls, so it needs none of
    PettingZoo's wrappers, which are slow.
    """

    metadata = episodes.metadata(name="campos_v0", is_parallelizable=False)
    _OWN = ("_seats", "_rules", "_seeds", "_game")

    def __init__(
        self,
        players: SupportsIndex = 2,
        *,
        rules: Rules | None = None,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        players = checked_players(players, rules)
        self.metadata = deepcopy(self.metadata)
        self.render_mode = episodes.checked_mode(render_mode)
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: spaces.Discrete(NUM_ACTIONS) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(*observation_bounds()),
                action_mask=spaces.Box(0, 1, (NUM_ACTIONS,), np.int8),
            )
            for agent in self._seats
        }
        self._rules = rules
        # Made at the first reset, so that copies of a new environment deal different games.
        self._seeds: np.random.Generator | None = None
        self._game: Game | None = None

    def observation_space(self, agent: str) -> spaces.Dict:
        """The observation, and the mask of legal actions."""
        self._seat(agent)
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        """The action ids."""
        self._seat(agent)
        return self.action_spaces[agent]

    def reset(
        self, seed: SupportsIndex | None = None, options: dict[str, Any] | None = None
    ) -> None:
        """Deals `Game(seed=seed)`, or goes on from a copy of `options["game"]`."""
        players = len(self._seats)
        game = episodes.given_game(options, players)
        if seed is None:
            self._seeds = self._seeds or np.random.default_rng()
            seed = episodes.next_seed(self._seeds)
        else:
            self._seeds = np.random.default_rng(checks.seed(seed))
        self._game = game or Game(players, seed=seed, rules=self._rules)
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[self._game.current_player]
        self._skip_agent_selection = None
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def step(self, action: MoveLike | None) -> None:
        """Plays for the selected agent. An illegal move raises, and changes nothing."""
        if not self.agents or self._game is None:
            raise ColorcoreError("no game is under way: call reset()")
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            if action is not None:
                raise ColorcoreError(f"the game is over for {agent}, whose only action is None")
            self._was_dead_step(action)
            return
        game = self._game
        game.play(action)  # type: ignore[arg-type]
        self._cumulative_rewards[agent] = 0.0
        if game.actions_left:
            self.agent_selection = self.possible_agents[game.current_player]
        else:
            self.rewards = dict(zip(self.agents, _native.rewards(game), strict=True))
            self._accumulate_rewards()
            self.terminations = dict.fromkeys(self.agents, True)
            self.infos = {agent: {"scores": self._game.scores} for agent in self.agents}
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """New arrays each time. The mask is empty unless the agent is to move."""
        game, seat = self._dealt(), self._seat(agent)
        observation = np.empty(OBSERVATION_SHAPE, np.float32)
        _native.observe(game, seat, observation)
        mask = np.zeros(NUM_ACTIONS, np.uint8)
        if seat == game.current_player:
            _native.write_mask(game, mask)
        return {"observation": observation, "action_mask": mask.view(np.int8)}

    def last(self, observe: bool = True) -> Any:
        """The selected agent's observation, reward, termination, truncation and info."""
        if not self.agents:
            raise ColorcoreError("no game is under way: call reset()")
        return AECEnv.last(self, observe)

    def agent_iter(self, max_iter: SupportsIndex = 2**63) -> Any:
        """The agent to move, again and again, until all have left."""
        self._dealt()
        return super().agent_iter(checks.index("max_iter", max_iter))

    def view(self, agent: str) -> View:
        """What the agent can know, for a bot or for `preview()`."""
        return self._dealt().view(self._seat(agent))

    def render(self) -> episodes.Frame:
        """The table as the selected agent sees it."""
        view = self._dealt().view(self._seats[self.agent_selection])
        return episodes.frame(view, self.render_mode, "pettingzoo")

    def close(self) -> None:
        """There is nothing to release."""

    def _dealt(self) -> Game:
        if self._game is None:
            raise ColorcoreError("no game is under way: call reset()")
        return self._game

    def _seat(self, agent: str) -> int:
        try:
            return self._seats[agent]
        except KeyError:
            known = ", ".join(self._seats)
            raise SetupError(f"the agents are {known}, not {checks.shown(agent)}") from None


def env(
    players: SupportsIndex = 2, *, rules: Rules | None = None, render_mode: str | None = None
) -> CamposEnv:
    """A new environment. `render_mode` is `"ansi"`, `"human"` or `"rgb_array"`."""
    return CamposEnv(players, rules=rules, render_mode=render_mode)


# Older releases of PettingZoo have no registry.
if hasattr(pettingzoo, "register"):
    # A second import replaces the entry. PettingZoo would warn, and would cache a name's function.
    pettingzoo.aec_registry.pop("colorcore/Campos-v0", None)
    pettingzoo.register("aec", "colorcore/Campos-v0", entry_point=env)
