"""The field, in the coordinates of `shapes`."""

from functools import cache

from colorcore.engine.moves import Place
from colorcore.engine.pieces import TILES
from colorcore.render import art, palette, shapes
from colorcore.render.markup import at, tag
from colorcore.render.scene import Field


@cache
def _beads(tile: str, turn: int, marked: tuple[bool, ...]) -> str:
    lobes = zip(TILES[tile].colors, shapes.lobe_centres(turn), marked, strict=True)
    return "".join(at(*centre, art.bead(color)) for color, centre, has_one in lobes if has_one)


def beads(field: Field, laid: Place) -> str:
    """Marks a tile's hexagons that lie in a largest region, or in one that ties with it."""
    return _beads(laid.tile.name, laid.turn, tuple(map(field.leading.__contains__, laid.cells)))


@cache
def _line(turn: int, is_laid: bool) -> str:
    if is_laid:
        return art.ring(turn, "#fff", 4)
    return art.ring(turn, palette.MUTED, 2.5, stroke_dasharray="6 6")


def last_move(field: Field, changed: Place | None) -> str:
    """A bright line around the tile just laid, or a dashed one where a tile was removed."""
    if changed is None:
        return ""
    return at(*shapes.middle(changed), _line(changed.turn, changed in field.placements))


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
