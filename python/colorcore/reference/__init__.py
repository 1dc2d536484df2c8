"""The rules of Campos once more, in plain Python and plain sets, written to be read.

It shares no code and no tables with the Rust core, which is tested against it. Read it in this
order: `grid`, `pieces`, `moves`, `escape`, `field`, `position`, `actions`, `game`.

It checks every move but trusts its set-up. Its interface is unstable.
"""

from .actions import NUM_ACTIONS, action_of, legal_actions, move_of, why_illegal_action
from .field import Field
from .game import Game
from .moves import Move, Place, Remove, Score, parse_move
from .pieces import BOX, CARDS, COLORS, TILES
from .position import Position

__all__ = [
    "BOX",
    "CARDS",
    "COLORS",
    "NUM_ACTIONS",
    "TILES",
    "Field",
    "Game",
    "Move",
    "Place",
    "Position",
    "Remove",
    "Score",
    "action_of",
    "legal_actions",
    "move_of",
    "parse_move",
    "why_illegal_action",
]
