"""The field, in the coordinates of `shapes`."""

from functools import cache

from colorcore.engine.moves import Place
from colorcore.engine.pieces import Color
from colorcore.render import art, palette, shapes
from colorcore.render.markup import at, tag
from colorcore.render.scene import Field


@cache
def _bead(color: Color, turn: int, lobe: int) -> str:
    return at(*shapes.lobe_centres(turn)[lobe], art.bead(color))


def beads(field: Field, laid: Place) -> str:
    """Marks a tile's hexagons that lie in a largest region, or in one that ties with it."""
    return "".join(
        _bead(color, laid.turn, lobe)
        for lobe, (cell, color) in enumerate(zip(laid.cells, laid.tile.colors, strict=True))
        for region in field.regions[color]
        if cell in region and len(region) == len(field.regions[color][0])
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


def better_move(tile: Place, *, laid: bool) -> str:
    """A line around a tile that was better laid or removed. One to lay floats on top."""
    ghost = tag("g", art.tile(tile.tile, tile.turn), opacity=0.8) if laid else ""
    lines = art.ring(tile.turn, palette.SHADOW, 11), art.ring(tile.turn, palette.BETTER, 6)
    return at(*shapes.middle(tile), ghost, *lines)


def whole(field: Field, changed: Place | None = None) -> str:
    tiles = "".join(
        at(*shapes.middle(laid), art.tile(laid.tile, laid.turn), beads(field, laid))
        for laid in field.placements
    )
    return tiles + last_move(field, changed)
