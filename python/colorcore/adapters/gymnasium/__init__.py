"""Importing this registers colorcore's environments with Gymnasium: one seat against bots."""

from colorcore.base.extras import require

require("gymnasium", "gymnasium")

import gymnasium

from colorcore.adapters.gymnasium.outcomes import CamposOutcomesEnv, CamposOutcomesVectorEnv
from colorcore.adapters.gymnasium.single import CamposEnv
from colorcore.adapters.gymnasium.vector import CamposVectorEnv

__all__ = ["CamposEnv", "CamposOutcomesEnv", "CamposOutcomesVectorEnv", "CamposVectorEnv"]

for _name in ("Campos", "CamposOutcomes"):
    # A second import finds them there, and Gymnasium would warn.
    if f"colorcore/{_name}-v0" not in gymnasium.registry:
        gymnasium.register(
            f"colorcore/{_name}-v0",
            entry_point=f"{__name__}:{_name}Env",
            vector_entry_point=f"{__name__}:{_name}VectorEnv",
        )
