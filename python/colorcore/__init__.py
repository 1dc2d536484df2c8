"""A fast, exact engine for Campos, a tile game for 2 to 4 players.

Begin with `Game`. A `View` is what one player knows of it, and `rollout` plays either to the end by
a `Policy`. `GameBatch` steps many games at once. The players are in `colorcore.bots`, and `arena`
compares them.
"""
# ruff: noqa: E402

from importlib import import_module
from typing import TYPE_CHECKING

from colorcore import _reimport

_reimport.restore()

from colorcore import _moved, _native, bots
from colorcore._native import LegalActions
from colorcore.base.errors import (
    BotError,
    ColorcoreError,
    IllegalMoveError,
    NotationError,
    Reason,
    RecordError,
    SetupError,
)
from colorcore.bots.endgame import Solution, solve
from colorcore.engine import pieces as _pieces
from colorcore.engine.batch import GameBatch
from colorcore.engine.board import Board
from colorcore.engine.game import Game, View
from colorcore.engine.moves import Move, Place, Remove, Score, parse_move
from colorcore.engine.network import Network
from colorcore.engine.outcomes import BatchOutcomes, Outcomes
from colorcore.engine.pieces import Card, Color, Tile
from colorcore.engine.policy import Policy
from colorcore.engine.results import BatchPreview, Evaluation, Preview, Rollouts, Step
from colorcore.engine.rollouts import rollouts
from colorcore.engine.rules import Phase, Rules
from colorcore.engine.steps import PlayedMove

# Loaded when first asked for, so that `import colorcore` does not pay for executors and archives.
_LATER = {
    "Dataset": "data.dataset",
    "OpenTable": "web.serving",
    "Ratings": "competition.results",
    "Review": "reviews.result",
    "Standings": "competition.results",
    "Tracker": "tracking.tracker",
    "arena": "competition.arena",
    "review": "reviews.judging",
    "selfplay": "data.selfplay",
    "serve": "web.serving",
    "tournament": "competition.arena",
}

if TYPE_CHECKING:
    from colorcore.competition.arena import arena, tournament
    from colorcore.competition.results import Ratings, Standings
    from colorcore.data.dataset import Dataset
    from colorcore.data.selfplay import selfplay
    from colorcore.reviews.judging import review
    from colorcore.reviews.result import Review
    from colorcore.tracking.tracker import Tracker
    from colorcore.web.serving import OpenTable, serve
else:

    def __getattr__(name: str) -> object:
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"colorcore.{_LATER[name]}"), name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *_LATER})


_reimport.keep()
_moved.register()

__version__: str = _native.VERSION
NUM_ACTIONS: int = _native.NUM_ACTIONS
"""How many action ids there are: 4,664."""
NUM_FEATURES: int = _native.NUM_FEATURES
"""How many features a row of `outcomes()` has: 82."""
OBSERVATION_SHAPE: tuple[int, int] = _native.OBSERVATION_SHAPE
"""The shape of `view.observation()`: (43, 24)."""
FEATURE_NAMES: tuple[str, ...] = tuple(_native.FEATURE_NAMES)
"""The name of each column of `outcomes().features`."""
CARDS: tuple[Card, ...] = tuple(_pieces.CARDS.values())
"""The 24 cards, in the order of their action ids."""
TILES: tuple[Tile, ...] = tuple(_pieces.TILES.values())
"""The 20 kinds of tile, in the order that the observation uses."""

__all__ = [
    "CARDS",
    "FEATURE_NAMES",
    "NUM_ACTIONS",
    "NUM_FEATURES",
    "OBSERVATION_SHAPE",
    "TILES",
    "BatchOutcomes",
    "BatchPreview",
    "Board",
    "BotError",
    "Card",
    "Color",
    "ColorcoreError",
    "Dataset",
    "Evaluation",
    "Game",
    "GameBatch",
    "IllegalMoveError",
    "LegalActions",
    "Move",
    "Network",
    "NotationError",
    "OpenTable",
    "Outcomes",
    "Phase",
    "Place",
    "PlayedMove",
    "Policy",
    "Preview",
    "Ratings",
    "Reason",
    "RecordError",
    "Remove",
    "Review",
    "Rollouts",
    "Rules",
    "Score",
    "SetupError",
    "Solution",
    "Standings",
    "Step",
    "Tile",
    "Tracker",
    "View",
    "arena",
    "bots",
    "parse_move",
    "review",
    "rollouts",
    "selfplay",
    "serve",
    "solve",
    "tournament",
]
