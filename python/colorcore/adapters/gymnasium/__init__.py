"""Importing this registers `colorcore/Campos-v0` with Gymnasium: one seat against bots."""

from colorcore.base.extras import require

require("gymnasium", "gymnasium")

import gymnasium

from colorcore.adapters.gymnasium.single import CamposEnv
from colorcore.adapters.gymnasium.vector import CamposVectorEnv

__all__ = ["CamposEnv", "CamposVectorEnv"]

gymnasium.register(
    "colorcore/Campos-v0",
    entry_point=f"{__name__}:CamposEnv",
    vector_entry_point=f"{__name__}:CamposVectorEnv",
)
