"""A move of a game's history, with what came of it."""

from dataclasses import dataclass
from typing import cast

from colorcore import _native
from colorcore.base.pickling import Fields
from colorcore.base.public import public
from colorcore.engine.moves import Move, Place, Remove, move_named
from colorcore.engine.rules import Phase


@public("colorcore")
@dataclass(frozen=True, repr=False)
class PlayedMove(Fields):
    """Who played a move, for how many points, and in which phase.

    `placement` is the tile that it laid or removed, as it lay on the field, and `None` for a card.
    """

    player: int
    move: Move
    points: int
    phase: Phase
    placement: Place | None

    @property
    def _words(self) -> str:
        """What follows the player's name in a sentence."""
        if isinstance(self.move, Place):
            return f"laid {self.move}"
        if isinstance(self.move, Remove):
            return f"removed {self.move}"
        return f"played {self.move} for {self.points}"

    def __repr__(self) -> str:
        return f"<player {self.player} {self._words}>"


def steps_of(source: _native.GameOrView) -> tuple[PlayedMove, ...]:
    return tuple(
        PlayedMove(
            player,
            move_named(move),
            points,
            Phase(phase),
            None if laid is None else cast("Place", move_named(laid)),
        )
        for player, move, points, phase, laid in _native.steps(source)
    )
