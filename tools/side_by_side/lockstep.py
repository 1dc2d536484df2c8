"""One game on both implementations, to the end and all the way back."""

from random import Random

import colorcore as cc
from colorcore import reference

from .checks import check_all, check_turn, same
from .recipe import Recipe
from .starts import start
from .styles import Style


class Lockstep:
    """Compares after every move and every undo, and raises `DifferenceError` at the first.

    The turn, hands, scores, sizes and legal ids are compared each time. All the rest is compared
    at a `share` of the positions, with up to `moves` legal moves tried one by one.
    """

    def __init__(self, recipe: Recipe, *, share: float = 1, moves: int = 4) -> None:
        self.share, self.moves = share, moves
        # The checks have their own generator, so that the game does not depend on their depth.
        self.rng, self.checks_rng = Random(recipe.seed), Random(f"checks/{recipe.seed}")
        self.core, self.game = start(recipe, self.rng)
        self.style = Style(recipe, self.rng)
        self.keys: list[int] = []
        self.compared = self.compared_in_full = 0

    def compare(self) -> None:
        """Compare the position that both stand in."""
        check_turn(self.core, self.game.position)
        self.compared += 1
        if self.checks_rng.random() < self.share:
            check_all(self.core, self.game, self.checks_rng, self.moves)
            self.compared_in_full += 1

    def play(self, move: reference.Move) -> None:
        """Make a move on both. The core gets it as an id, as text or as a value."""
        action = reference.action_of(self.game.position, move)
        self.keys.append(self.core.key())
        self.game.play(move)
        self.core.play((action, str(move), cc.parse_move(str(move)))[self.rng.randrange(3)])
        self.compare()

    def undo(self) -> None:
        """Take back a move on both."""
        same("undo()", str(self.core.undo()), str(self.game.undo()))
        same("key() after undo", self.core.key(), self.keys.pop())
        self.compare()

    def play_out(self) -> None:
        """Play to the end, now and then taking a few moves back to go another way."""
        self.compare()
        while self.game.position.phase != "over":
            self.play(self.style.choose(self.game.position))
            if self.rng.random() < 0.02:
                for _ in range(min(self.rng.randint(1, 3), len(self.keys))):
                    self.undo()

    def unwind(self) -> None:
        """Take back every move."""
        while self.keys:
            self.undo()
