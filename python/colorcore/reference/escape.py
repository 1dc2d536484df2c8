"""Whether something can get away from the field: an empty cell, or a whole tile that slides."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from .grid import STEPS, Cell, Spot

# A point is counted in thirds of an axial step, so that corners have whole coordinates too.
Point = tuple[int, int]

# From the centre of a hexagon to its corners. Each is also one side long and parallel to a side.
SIDE_STEPS = ((1, 1), (-1, 2), (-2, 1), (-1, -1), (1, -2), (2, -1))


class Fence:
    """Six straight lines round some cells. What is past one of them can go on for ever."""

    def __init__(self, cells: Collection[Cell], scale: int = 1, room: int = 0) -> None:
        axes = zip(*((q, r, q + r) for q, r in cells), strict=True)
        self._limits: list[tuple[int, int]] = [
            (min(axis) * scale - room, max(axis) * scale + room) for axis in axes
        ]

    def depth(self, x: int, y: int) -> int:
        """The distance to the nearest line, negative outside."""
        (left, right), (top, bottom), (low, high) = self._limits
        return min(x - left, right - x, y - top, bottom - y, x + y - low, high - x - y)


def escapes(
    start: Point, steps: Sequence[Point], is_free: Callable[[int, int], bool], fence: Fence
) -> bool:
    """Whether `steps` over free points lead from `start` past the fence."""
    x, y = start
    # Any order gives the same answer. Trying the outward step first gives it sooner.
    outward_last = sorted(steps, key=lambda step: -fence.depth(x + step[0], y + step[1]))
    to_try = [start]
    seen = set()
    while to_try:
        x, y = point = to_try.pop()
        if point not in seen and is_free(x, y):
            if fence.depth(x, y) < 0:
                return True
            seen.add(point)
            to_try += [(x + dx, y + dy) for dx, dy in outward_last]
    return False


def is_outside(cell: Cell, taken: Collection[Cell], fence: Fence) -> bool:
    """Whether `cell` is empty, and joined by empty cells to those far away."""
    return escapes(cell, STEPS, lambda q, r: (q, r) not in taken, fence)


def slide_fence(cells: Collection[Cell]) -> Fence:
    """A fence in thirds, with a whole tile clear of `cells` once one hexagon of it is past."""
    # Corners reach 2 beyond a centre, and the tile's other hexagons trail by up to 3.
    return Fence(cells, scale=3, room=2 + 3)


@lru_cache(maxsize=4096)
def shadow(spot: Spot) -> frozenset[Point]:
    """Where the centre of a moving hexagon must not be: on a centre or a corner of `spot`."""
    return frozenset((3 * q + dx, 3 * r + dy) for q, r in spot for dx, dy in ((0, 0), *SIDE_STEPS))


def slides_out(spot: Spot, others: Collection[Spot], fence: Fence) -> bool:
    """Whether the tile on `spot` can be pushed away, unturned, between the `others`."""
    barred = set[Point]().union(*map(shadow, others))
    (ax, ay), (bx, by), (cx, cy) = ((3 * q, 3 * r) for q, r in spot)

    def is_free(x: int, y: int) -> bool:
        dx, dy = x - ax, y - ay
        return barred.isdisjoint(((x, y), (bx + dx, by + dy), (cx + dx, cy + dy)))

    return escapes((ax, ay), SIDE_STEPS, is_free, fence)
