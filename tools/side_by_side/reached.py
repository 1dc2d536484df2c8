"""Names the rare things that a game has reached, so that a run can show what it covered."""

from collections.abc import Callable
from itertools import pairwise

from colorcore import reference
from colorcore.reference import Field, Position
from colorcore.reference.grid import Cell, groups, neighbors, rim


def width(field: Field) -> int:
    """In hexagons, along the axis on which the field is widest."""
    axes = [[a * q + b * r for q, r in field.owners] for a, b in ((1, 0), (0, 1), (1, 1))]
    return max(max(axis) - min(axis) + 1 for axis in axes)


class Survey:
    """A finished game, and its field at the fullest."""

    def __init__(self, game: reference.Game) -> None:
        self.positions = game.positions
        self.first, self.last = game.positions[0], game.positions[-1]
        self.peak = next(p for p in game.positions if p.phase == "dismantle")
        self.field = field = self.peak.field
        self.shore = {cell for spot in field.covered.values() for cell in rim(spot)}
        self.shore -= field.owners.keys()
        pools = groups(self.shore, neighbors)
        self.holes = [pool for pool in pools if not field.is_outside(min(pool))]

    def is_strait(self, cell: Cell) -> bool:
        """Whether an empty cell has tiles on two opposite sides."""
        taken = [near in self.field.owners for near in neighbors(cell)]
        return any(taken[turn] and taken[turn + 3] for turn in range(3))

    def has_channel(self) -> bool:
        """Four cells or more of open water, one cell wide."""
        straits = filter(self.is_strait, self.shore.difference(*self.holes))
        return any(len(run) >= 4 for run in groups(straits, neighbors))

    def filled_a_hole(self) -> bool:
        """Whether the last tile was laid where the outside did not reach."""
        return any(
            not before.field.is_outside(after.field.tiles[max(after.field.tiles)].cell)
            for before, after in pairwise(self.positions)
            if len(before.field.tiles) < len(after.field.tiles) == len(self.field.tiles)
        )


def _is_jammed(position: Position) -> bool:
    if position.phase != "dismantle":
        return False
    index = position.field.owners[position.removals[0].cell]
    return not position.field.can_be_taken(index, position.removal)


def _buried(field: Field) -> int:
    return sum(rim(spot) <= field.owners.keys() for spot in field.covered.values())


def _ended_by_a_card(survey: Survey) -> bool:
    return any(
        before.phase != after.phase == "dismantle"
        and len(before.cards[before.mover]) == 1
        and before.played_cards != after.played_cards
        for before, after in pairwise(survey.positions)
    )


def _tiles_in_play(position: Position) -> list[str]:
    laid = [place.tile for place in position.field.tiles.values()]
    return [*laid, *position.bag, *(tile for hand in position.tiles for tile in hand)]


FEATURES: dict[str, Callable[[Survey], bool]] = {
    "2 players": lambda s: s.first.players == 2,
    "3 players": lambda s: s.first.players == 3,
    "4 players": lambda s: s.first.players == 4,
    "removal by slide": lambda s: s.first.removal == "slide",
    "removal by edge": lambda s: s.first.removal == "edge",
    "a packed field (5 tiles with no free side)": lambda s: _buried(s.field) >= 5,
    "a hole": lambda s: bool(s.holes),
    "a ring (a hole of 10 cells or more)": lambda s: any(len(hole) >= 10 for hole in s.holes),
    "a tile laid in a hole": Survey.filled_a_hole,
    "a channel": Survey.has_channel,
    "a chain 40 hexagons long": lambda s: width(s.field) >= 40,
    "a field 64 hexagons wide": lambda s: width(s.field) == 64,
    "a field of 32 tiles": lambda s: len(s.field.tiles) == 32,
    "a field 900 steps from the origin": lambda s: max(map(abs, min(s.field.owners))) >= 900,
    "a region of 30": lambda s: max(s.field.sizes.values()) >= 30,
    "a tile that only one reading frees": lambda s: (
        s.field.removable("slide") != s.field.removable("edge")
    ),
    "a jam": lambda s: any(map(_is_jammed, s.positions)),
    "building ended by a last card": _ended_by_a_card,
    "a mix of 12 tiles or fewer": lambda s: (
        s.first.phase == "build" and len(_tiles_in_play(s.first)) <= 12
    ),
    "32 equal tiles": lambda s: (tiles := _tiles_in_play(s.first)) == tiles[:1] * 32,
    "a shared win": lambda s: len(s.last.winners) > 1,
}


def reached(game: reference.Game) -> set[str]:
    """The `FEATURES` of a finished game."""
    survey = Survey(game)
    return {name for name, has in FEATURES.items() if has(survey)}
