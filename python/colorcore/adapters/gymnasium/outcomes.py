"""The environments whose actions are groups of moves, as in docs/reference/features.md."""

from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from colorcore import _native
from colorcore._native import FEATURE_LIMIT, NUM_FEATURES, NUM_SLOTS
from colorcore.adapters.gymnasium.seated import Flags, Ids, SeatedBatch
from colorcore.adapters.gymnasium.single import CamposEnv, Observation
from colorcore.adapters.gymnasium.vector import CamposVectorEnv
from colorcore.base import checks
from colorcore.base.public import public
from colorcore.engine.game import Game
from colorcore.engine.moves import MoveLike

# An id that names no move in any position.
_EMPTY = -1


def _spaces() -> tuple["gymnasium.spaces.Box[Any]", "gymnasium.spaces.Discrete[np.int64]"]:
    rows = gymnasium.spaces.Box(-FEATURE_LIMIT, FEATURE_LIMIT, (NUM_SLOTS, NUM_FEATURES))
    return rows, gymnasium.spaces.Discrete(NUM_SLOTS)


def _fill_slots(game: Game, out: Observation) -> Ids:
    ids = np.empty(NUM_SLOTS, np.int64)
    _native.write_padded_groups(game, out, ids)
    return ids


@public("colorcore.adapters.gymnasium")
class CamposOutcomesEnv(CamposEnv):
    """`CamposEnv` with a row of features for each group of moves, and a row's number as the action.

    `info["actions"]` has the id that each row plays, and -1 for an empty one.
    """

    _OWN = (*CamposEnv._OWN, "_ids")
    _spaces = staticmethod(_spaces)

    def _observe(self, game: Game, out: Observation) -> dict[str, Any]:
        self._ids = _fill_slots(game, out)
        return {"actions": self._ids.copy()}

    def _write_mask(self, game: Game, out: Flags) -> None:
        np.not_equal(self._ids, _EMPTY, out=out)

    def _move(self, action: MoveLike) -> MoveLike:
        slot = checks.index("action", action)
        return int(self._ids[slot]) if 0 <= slot < NUM_SLOTS else _EMPTY


@public("colorcore.adapters.gymnasium")
class CamposOutcomesVectorEnv(CamposVectorEnv):
    """What `gymnasium.make_vec` builds for `CamposOutcomesEnv`."""

    _OWN = (*CamposVectorEnv._OWN, "_ids")
    _spaces = staticmethod(_spaces)

    def _observe(self, seated: SeatedBatch, out: NDArray[np.float32]) -> dict[str, Any]:
        self._ids = seated.batch._write_padded_groups(out)
        return {"actions": self._ids.copy()}

    def _observe_one(self, game: Game, seat: int, out: Observation) -> dict[str, Any]:
        ids = _fill_slots(game, out)
        return {"action_mask": ids != _EMPTY, "actions": ids}

    def _write_masks(self, seated: SeatedBatch, out: Flags) -> None:
        np.not_equal(self._ids, _EMPTY, out=out)

    def _moves(self, actions: Ids) -> Ids:
        ids = self._ids[np.arange(self.num_envs), actions % NUM_SLOTS]
        return np.where((actions >= 0) & (actions < NUM_SLOTS), ids, _EMPTY)
