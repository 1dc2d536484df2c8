"""The game as OpenSpiel loads it, and its observers."""

from typing import Any, SupportsIndex

import pyspiel

from colorcore import _native
from colorcore.adapters.openspiel import tensors
from colorcore.adapters.openspiel.state import CamposState
from colorcore.adapters.openspiel.texts import DRAWS, describe, recall
from colorcore.base import checks
from colorcore.base.cached import cached_property
from colorcore.base.errors import SetupError
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.engine.rules import Rules, RulesPair, checked_players, rules_pair

# `tiles` is another mix, as names with spaces between them.
_DEFAULTS: dict[str, Any] = {"players": 2, "removal": "slide", "tiles": "default"}

GAME_TYPE = pyspiel.GameType(
    short_name="colorcore",
    long_name="Campos (colorcore)",
    dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
    chance_mode=pyspiel.GameType.ChanceMode.EXPLICIT_STOCHASTIC,
    information=pyspiel.GameType.Information.IMPERFECT_INFORMATION,
    utility=pyspiel.GameType.Utility.ZERO_SUM,
    reward_model=pyspiel.GameType.RewardModel.TERMINAL,
    max_num_players=4,
    min_num_players=2,
    provides_information_state_string=True,
    provides_information_state_tensor=True,
    provides_observation_string=True,
    provides_observation_tensor=True,
    parameter_specification=_DEFAULTS,
)


def _rules(parameters: dict[str, Any]) -> Rules:
    tiles = parameters["tiles"]
    if not isinstance(tiles, str):
        raise checks.wrong_type("tiles", "a string of names", tiles)
    return Rules(parameters["removal"], None if tiles == "default" else tiles.split())


@public("colorcore.adapters.openspiel")
class CamposGame(pyspiel.Game):
    """What `pyspiel.load_game("colorcore")` returns."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        parameters = _DEFAULTS | (params or {})
        players = checked_players(parameters["players"], _rules(parameters))
        info = pyspiel.GameInfo(
            num_distinct_actions=_native.NUM_ACTIONS,
            max_chance_outcomes=len(DRAWS),
            num_players=players,
            min_utility=-1 / (players - 1),
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=tensors.MOST_MOVES,
        )
        super().__init__(GAME_TYPE, info, parameters)

    @cached_property
    def _setup(self) -> tuple[int, RulesPair]:
        # Not set in `__init__`, which OpenSpiel skips when it unpickles a game.
        return self.num_players(), rules_pair(_rules(self.get_parameters()))

    def new_initial_state(self) -> CamposState:
        """A game before the deal."""
        return CamposState(self, _native.Chance(*self._setup))

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "Observer | None":
        """An observer of all that one player sees, with or without recall, or else `None`."""
        if isinstance(iig_obs_type, dict):
            iig_obs_type, params = None, iig_obs_type
        if params:
            raise SetupError(f"an observer takes no parameters, not {checks.shown(params)}")
        if iig_obs_type is None:
            return Observer(recall=False)
        one_hand = iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        if not (iig_obs_type.public_info and one_hand):
            return None
        return Observer(recall=iig_obs_type.perfect_recall)


@public("colorcore.adapters.openspiel")
class Observer(Versioned):
    """With `recall`, the information state. `dict` has the parts of `tensor`."""

    _OWN = ("_recall", "tensor", "dict")

    def __init__(self, *, recall: bool) -> None:
        self._recall = recall
        shapes = tensors.INFORMATION_STATE if recall else tensors.OBSERVATION
        self.tensor, self.dict = tensors.allocate(shapes)

    def _state(self) -> State:
        return {"recall": self._recall, "tensor": self.tensor}

    def _restore(self, state: State, version: int) -> None:
        # The parts must share the tensor's memory again.
        Observer.__init__(self, recall=state["recall"])
        self.tensor[:] = state["tensor"]

    def set_from(self, state: CamposState, player: SupportsIndex) -> None:
        """Fills the tensor."""
        seat = state._seat(player)
        if self._recall:
            self.tensor.fill(0)
            tensors.recall(state._chance, seat, self.dict)
        state._chance.observe(seat, self.dict["observation"])

    def string_from(self, state: CamposState, player: SupportsIndex) -> str:
        """The information state, or the table as the player sees it."""
        return (recall if self._recall else describe)(state._chance, state._seat(player))
