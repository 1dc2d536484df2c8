"""What a drawing shows, as plain data. A card that is not here cannot be drawn."""

from collections.abc import Mapping
from dataclasses import dataclass

from colorcore.base.cached import cached_property
from colorcore.engine.moves import Move, Place
from colorcore.engine.pieces import Card, Cell, Color, Tile
from colorcore.engine.rules import Phase


@dataclass(frozen=True)
class Field:
    """The tiles, and each colour's regions, largest first."""

    placements: tuple[Place, ...]
    regions: Mapping[Color, list[frozenset[Cell]]]
    sizes: tuple[int, int, int, int]

    @cached_property
    def leading(self) -> frozenset[Cell]:
        """The cells of the regions that no other of their colour outgrows."""
        largest = (one for own in self.regions.values() for one in own if len(one) == len(own[0]))
        return frozenset().union(*largest)


@dataclass(frozen=True)
class Player:
    """`cards` is `None` for a hidden hand."""

    name: str
    score: int
    tiles: tuple[Tile, ...]
    cards: tuple[Card, ...] | None
    card_count: int


@dataclass(frozen=True)
class Scene:
    """A position. `last_tile` is the tile that `last_move` laid or removed.

    A review adds the move that would have been better, with its tile.
    """

    field: Field
    players: tuple[Player, ...]
    phase: Phase
    current_player: int
    actions_left: int
    winners: tuple[int, ...]
    bag: int
    last_move: Move | None
    last_tile: Place | None
    better_move: Move | None = None
    better_tile: Place | None = None

    @property
    def status(self) -> str:
        """Who is to move, or who has won."""
        if self.winners:
            *others, last = (self.players[winner].name for winner in self.winners)
            return f"{', '.join(others)} and {last} share the win" if others else f"{last} wins"
        action = "first" if self.actions_left == 2 else "second"
        return f"{self.players[self.current_player].name} to move, {action} action"
