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
    """The result of best play.

    Attributes:
        margin: Player 0's final score less player 1's.
        move: A move that reaches it, or `None` if the game is over.
    """

    margin: int
    move: Move | None


@public("colorcore")
def solve(game: Game, *, seconds: SupportsFloat | None = None) -> Solution:
    """Finds the best play in the second phase of a two-player game, with both hands open.

    It raises `TimeoutError` if that takes longer than `seconds`.

    Examples:
        >>> game, bot = cc.Game(seed=7), cc.bots.GreedyBot(seed=1)
        >>> while game.phase == "build" or len(game.board.placements) > 10:
        ...     game.play(bot.choose(game.view(game.current_player)))
        >>> solution = cc.solve(game, seconds=10)
        >>> game.is_legal(solution.move)
        True
    """
    if not isinstance(game, Game):
        raise checks.wrong_type("game", "a Game, since both hands must be known", game)
    margin, move = _native.solve(game, None if seconds is None else checks.seconds(seconds))
    return Solution(margin, None if move is None else move_named(move))
