"""A fast, exact engine for Campos, a tile game for 2 to 4 players."""

from colorcore import _moved, _native, bots
from colorcore._native import LegalActions
from colorcore.base.errors import (
    ColorcoreError,
    IllegalMoveError,
    NotationError,
    Reason,
    RecordError,
    SetupError,
)
from colorcore.bots.endgame import solve
from colorcore.engine.batch import GameBatch
from colorcore.engine.board import Board
from colorcore.engine.game import Game, View
from colorcore.engine.moves import Move, Place, Remove, Score, parse_move
from colorcore.engine.outcomes import Outcomes
from colorcore.engine.pieces import Card, Color, Tile
from colorcore.engine.rules import Phase, Rules
from colorcore.matches.arena import arena
from colorcore.matches.errors import BotError
from colorcore.matches.selfplay import selfplay

_moved.register()

__version__: str = _native.VERSION
NUM_ACTIONS: int = _native.NUM_ACTIONS
NUM_FEATURES: int = _native.NUM_FEATURES
OBSERVATION_SHAPE: tuple[int, int] = _native.OBSERVATION_SHAPE

__all__ = [
    "NUM_ACTIONS",
    "NUM_FEATURES",
    "OBSERVATION_SHAPE",
    "Board",
    "BotError",
    "Card",
    "Color",
    "ColorcoreError",
    "Game",
    "GameBatch",
    "IllegalMoveError",
    "LegalActions",
    "Move",
    "NotationError",
    "Outcomes",
    "Phase",
    "Place",
    "Reason",
    "RecordError",
    "Remove",
    "Rules",
    "Score",
    "SetupError",
    "Tile",
    "View",
    "arena",
    "bots",
    "parse_move",
    "selfplay",
    "solve",
]
