"""Hexagons in axial coordinates, and the triples of them that a tile can cover."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")
Cell = tuple[int, int]
Spot = frozenset[Cell]

# Clockwise from east. A turn is an index into this.
STEPS = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


@lru_cache(maxsize=4096)
def neighbors(cell: Cell) -> tuple[Cell, ...]:
    """The six cells that share a side with `cell`, by turn."""
    q, r = cell
    return tuple((q + dq, r + dr) for dq, dr in STEPS)


def triple(cell: Cell, turn: int) -> tuple[Cell, Cell, Cell]:
    """Three cells that meet in a point, clockwise from `cell`."""
    around = neighbors(cell)
    return cell, around[turn], around[(turn + 1) % 6]


@lru_cache(maxsize=4096)
def rim(spot: Spot) -> frozenset[Cell]:
    """The nine cells that touch a tile on `spot`."""
    return frozenset(near for cell in spot for near in neighbors(cell)) - spot


@lru_cache(maxsize=2048)
def spots_around(spot: Spot) -> tuple[Spot, ...]:
    """The 24 spots that touch a lone tile on `spot`, from top to bottom, then left to right."""
    touching = {frozenset(triple(cell, turn)) for cell in rim(spot) for turn in range(6)}
    return tuple(sorted(filter(spot.isdisjoint, touching), key=_reading_order))


def _reading_order(spot: Spot) -> tuple[int, int]:
    return sum(r for _, r in spot), sum(q for q, _ in spot)


@lru_cache(maxsize=4096)
def ways_to_lay(spot: Spot) -> tuple[tuple[Cell, int], ...]:
    """The three pairs of first hexagon and turn that cover `spot`, by rising turn."""
    return tuple(
        (cell, turn) for turn in range(6) for cell in spot if spot == set(triple(cell, turn))
    )


def groups(items: Iterable[T], adjacent: Callable[[T], Iterable[T]]) -> list[set[T]]:
    """Split `items` into the groups that hang together."""
    left = set(items)
    found = []
    while left:
        group = [left.pop()]
        for item in group:  # the group grows as it is walked
            for near in adjacent(item):
                if near in left:
                    left.remove(near)
                    group.append(near)
        found.append(set(group))
    return found
