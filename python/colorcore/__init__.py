"""A fast, exact engine for Campos, a tile game for 2 to 4 players."""

from colorcore import _native, bots
from colorcore.batch import GameBatch
from colorcore.board import Board
from colorcore.bots.endgame import solve
from colorcore.errors import (
    ColorcoreError,
    IllegalMoveError,
    NotationError,
    Reason,
    RecordError,
    SetupError,
)
from colorcore.game import Game, View
from colorcore.matches.arena import arena
from colorcore.matches.errors import BotError
from colorcore.matches.selfplay import selfplay
from colorcore.moves import Move, Place, Remove, Score, parse_move
from colorcore.pieces import Card, Color, Tile
from colorcore.rules import Phase, Rules

__version__: str = _native.VERSION
NUM_ACTIONS: int = _native.NUM_ACTIONS
OBSERVATION_SHAPE: tuple[int, int] = _native.OBSERVATION_SHAPE

__all__ = [
    "NUM_ACTIONS",
    "OBSERVATION_SHAPE",
    "Board",
    "BotError",
    "Card",
    "Color",
    "ColorcoreError",
    "Game",
    "GameBatch",
    "IllegalMoveError",
    "Move",
    "NotationError",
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
