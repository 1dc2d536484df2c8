"""The field, in the coordinates of `shapes`."""

from itertools import combinations
from math import dist

from colorcore.moves import Place
from colorcore.pieces import Cell, Color
from colorcore.render import art, palette, shapes
from colorcore.render.markup import at, tag
from colorcore.render.scene import Field


def tile(laid: Place) -> str:
    return at(*shapes.middle(laid), art.tile(laid.tile, laid.turn))


def _string_of_beads(color: Color, region: frozenset[Cell]) -> str:
    centres = sorted(map(shapes.centre, region))
    links = "".join(
        f"M{start[0]} {start[1]}L{end[0]} {end[1]}"
        for start, end in combinations(centres, 2)
        if dist(start, end) < 2 * shapes.RADIUS
    )
    string = tag("path", d=links, stroke=palette.PAPER, stroke_width=4) if links else ""
    return string + "".join(at(x, y, art.bead(color)) for x, y in centres)


def largest_regions(field: Field) -> str:
    """Beads on the largest region of each colour, and on any that ties with it."""
    return "".join(
        _string_of_beads(color, region)
        for color, regions in field.regions.items()
        for region in sorted(regions, key=min)
        if len(region) == len(regions[0])
    )


def last_move(field: Field, changed: Place | None) -> str:
    """A bright line around the tile just laid, or a dashed one where a tile was removed."""
    if changed is None:
        return ""
    if changed in field.placements:
        line = art.ring(changed.turn, "#fff", 4)
    else:
        line = art.ring(changed.turn, palette.MUTED, 2.5, stroke_dasharray="6 6")
    return at(*shapes.middle(changed), line)


def whole(field: Field, changed: Place | None = None) -> str:
    tiles = "".join(map(tile, field.placements))
    return tiles + last_move(field, changed) + largest_regions(field)
