"""Importing this registers the game `colorcore` with OpenSpiel."""

from colorcore.base.extras import require

require("pyspiel", "openspiel")

import pyspiel

from colorcore.adapters.openspiel.game import GAME_TYPE, CamposGame, Observer
from colorcore.adapters.openspiel.state import CamposState

__all__ = ["CamposGame", "CamposState", "Observer"]

pyspiel.register_game(GAME_TYPE, CamposGame)
