"""Exact play with open hands."""

from dataclasses import dataclass
from typing import SupportsFloat

from colorcore import _native
from colorcore.base import checks
from colorcore.base.pickling import Fields
from colorcore.base.public import public
from colorcore.engine.game import Game
from colorcore.engine.moves import Move, move_named


@public("colorcore")
@dataclass(frozen=True)
class Solution(Fields):
    """Player 0's final score less player 1's under best play, and a move that reaches it.

    `move` is `None` if the game is over.
    """

    margin: int
    move: Move | None


@public("colorcore")
def solve(game: Game, *, seconds: SupportsFloat | None = None) -> Solution:
    """Solves the second phase of a two-player game in which both see all cards.

    Raises `TimeoutError` if that takes longer than `seconds`.
    """
    if not isinstance(game, Game):
        raise checks.wrong_type("game", "a Game, since both hands must be known", game)
    margin, move = _native.solve(game, None if seconds is None else checks.seconds(seconds))
    return Solution(margin, None if move is None else move_named(move))
