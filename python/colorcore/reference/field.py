"""The tiles on the table: their regions, where one more fits, and which may leave."""

from collections.abc import Iterable
from dataclasses import dataclass

from .cached import cached_property
from .escape import Fence, is_outside, slide_fence, slides_out
from .grid import Cell, Spot, groups, neighbors, rim, spots_around
from .moves import Place, Remove
from .pieces import COLORS


@dataclass(frozen=True)
class Field:
    """A field never changes, so each question is worked out once.

    A tile goes by its index in the laying order, which it keeps when others leave.
    """

    tiles: dict[int, Place]

    @classmethod
    def of(cls, placements: Iterable[Place]) -> "Field":
        """A field laid in this order."""
        return cls(dict(enumerate(placements)))

    def with_tile(self, place: Place) -> "Field":
        """The field with one more tile."""
        return Field({**self.tiles, max(self.tiles) + 1: place})

    def without_tile(self, index: int) -> "Field":
        """The field with one tile fewer."""
        return Field({other: place for other, place in self.tiles.items() if other != index})

    @cached_property
    def covered(self) -> dict[int, Spot]:
        """The cells under each tile."""
        return {index: place.spot for index, place in self.tiles.items()}

    @cached_property
    def owners(self) -> dict[Cell, int]:
        """The tile on each cell."""
        return {cell: index for index, spot in self.covered.items() for cell in spot}

    @cached_property
    def colors(self) -> dict[Cell, str]:
        """The colour on each cell."""
        return {
            cell: place.tile[corner]
            for place in self.tiles.values()
            for corner, cell in enumerate(place.cells)
        }

    # Regions

    def regions(self, color: str) -> list[set[Cell]]:
        """The regions of one colour, largest first."""
        cells = [cell for cell, shown in self.colors.items() if shown == color]
        return sorted(groups(cells, neighbors), key=len, reverse=True)

    @cached_property
    def sizes(self) -> dict[str, int]:
        """Each colour's largest region, in hexagons."""
        return {color: max(map(len, self.regions(color)), default=0) for color in COLORS}

    # Laying

    def touching(self, spot: Spot) -> set[int]:
        """The tiles that share a side with `spot`."""
        return {self.owners[cell] for cell in rim(spot) if cell in self.owners}

    @cached_property
    def spots(self) -> dict[Spot, tuple[int, int]]:
        """Where a tile fits, each with the earliest tile that it touches and its rank there."""
        taken = set(self.colors)
        found: dict[Spot, tuple[int, int]] = {}
        for anchor, covered in self.covered.items():
            for rank, spot in enumerate(spots_around(covered)):
                if spot not in found and taken.isdisjoint(spot):
                    found[spot] = anchor, rank
        return found

    # Removing

    @cached_property
    def splitting(self) -> set[int]:
        """The tiles without which the field would fall apart."""
        touches = {index: self.touching(spot) for index, spot in self.covered.items()}
        return {
            index
            for index in touches
            if len(touches[index]) > 1
            and len(groups(touches.keys() - {index}, touches.__getitem__)) > 1
        }

    @cached_property
    def _fence(self) -> Fence:
        return Fence(self.owners)

    @cached_property
    def _slide_fence(self) -> Fence:
        return slide_fence(self.owners)

    def is_outside(self, cell: Cell) -> bool:
        """Whether `cell` is empty and not in a closed hole."""
        return cell not in self.owners and is_outside(cell, self.owners, self._fence)

    def can_be_taken(self, index: int, removal: str) -> bool:
        """Whether a tile can be reached from the side of the field, under that reading."""
        spot = self.covered[index]
        if removal == "edge":
            return any(map(self.is_outside, rim(spot)))
        others = [cells for other, cells in self.covered.items() if other != index]
        return slides_out(spot, others, self._slide_fence)

    def removable(self, removal: str = "slide") -> list[Remove]:
        """The legal removals, in laying order."""
        loose = [index for index in self.tiles if index not in self.splitting]
        free = [index for index in loose if self.can_be_taken(index, removal)]
        # With none free the field is jammed, and any loose tile may go.
        return [Remove(self.tiles[index].cell) for index in free or loose]
