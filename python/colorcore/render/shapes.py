"""Where cells and tiles lie in a drawing, and their outlines."""

from collections.abc import Iterable, Sequence
from functools import cache

from colorcore.engine.moves import Place
from colorcore.engine.pieces import Cell
from colorcore.render.markup import Box, number

Point = tuple[float, float]

RADIUS = 30
# Corner `k` lies between the neighbours in the directions `k` and `k + 1`.
CORNERS = ((26, 15), (0, 30), (-26, 15), (-26, -15), (0, -30), (26, -15))
# From the middle of a tile to its farthest point.
REACH = 2 * RADIUS


def centre(cell: Cell) -> tuple[int, int]:
    q, r = cell
    return 52 * q + 26 * r, 45 * r


def middle(laid: Place) -> tuple[int, int]:
    """The point where a tile's three hexagons meet."""
    x, y = centre(laid.cell)
    right, down = CORNERS[laid.turn]
    return x + right, y + down


def bounds(placements: Iterable[Place], margin: float = 0, cells: Iterable[Cell] = ()) -> Box:
    """The box around some tiles and cells, or around the origin if there are none."""
    covered = (cell for laid in placements for cell in laid.cells)
    centres = list(map(centre, [*covered, *cells])) or [(0, 0)]
    xs, ys = zip(*centres, strict=True)
    room = RADIUS + margin
    width = max(xs) - min(xs) + 2 * room
    height = max(ys) - min(ys) + 2 * room
    return min(xs) - room, min(ys) - room, width, height


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _spelt(point: Point) -> str:
    return f"{number(round(point[0], 1))} {number(round(point[1], 1))}"


def _rounded(points: Sequence[Point]) -> str:
    """A line through the points, less the first, with every corner on the way rounded."""
    steps = [
        f"L{_spelt(_between(corner, before, 0.2))}"
        f"Q{_spelt(corner)} {_spelt(_between(corner, after, 0.2))}"
        for before, corner, after in zip(points, points[1:], points[2:], strict=False)
    ]
    return f"{''.join(steps)}L{_spelt(points[-1])}"


def hexagon(radius: float = RADIUS) -> str:
    """The path of one hexagon around the origin."""
    corners = [_between((0, 0), corner, radius / RADIUS) for corner in CORNERS]
    start = _between(corners[-1], corners[0], 0.5)
    return f"M{_spelt(start)}{_rounded([corners[-1], *corners, corners[0]]).rpartition('L')[0]}Z"


def lobe_centres(turn: int) -> list[Point]:
    """The centres of a tile's hexagons, in the order of its colours, from its middle."""
    return [CORNERS[(turn + 2 * lobe + 3) % 6] for lobe in range(3)]


def _rim(turn: int, lobe: int, inset: float) -> list[Point]:
    """One hexagon's part of a tile's outline, clockwise from notch to notch."""
    x, y = hub = lobe_centres(turn)[lobe]
    corners = [CORNERS[(turn + 2 * lobe + step) % 6] for step in range(1, 6)]
    aims = [(0, 0), hub, hub, hub, (0, 0)]
    return [
        _between((x + right, y + down), aim, inset / 26)
        for (right, down), aim in zip(corners, aims, strict=True)
    ]


def lobes(turn: int, inset: float) -> list[str]:
    """The path of each hexagon of a tile, with the tile's outline drawn in by `inset`."""
    rims = [_rim(turn, lobe, inset) for lobe in range(3)]
    return [f"M0 0L{_spelt(rim[0])}{_rounded(rim)}Z" for rim in rims]


@cache
def outline(turn: int, inset: float) -> str:
    """The path around a tile whose middle is the origin."""
    rims = [_rim(turn, lobe, inset) for lobe in range(3)]
    return f"M{_spelt(rims[0][0])}{''.join(map(_rounded, rims))}Z"
