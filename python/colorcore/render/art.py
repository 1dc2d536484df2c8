"""The pieces, each drawn around the origin. Pictures and the browser table both use these."""

from functools import cache

from colorcore.engine.pieces import Card, Color, Tile
from colorcore.render import palette, shapes
from colorcore.render.markup import Box, at, rect, tag
from colorcore.render.palette import PAINTS

CARD: Box = (-30, -42, 60, 84)
# Half of the gap between two tiles.
INSET = 3.4


def symbol(color: Color) -> str:
    return tag("path", d=PAINTS[color].symbol, fill=PAINTS[color].dark)


@cache
def chip(color: Color) -> str:
    """A small hexagon that stands for a colour."""
    return tag("path", d=shapes.hexagon(16), fill=PAINTS[color].fill) + symbol(color)


@cache
def bead(color: Color) -> str:
    """What marks a hexagon of a largest region."""
    return tag("circle", r=13, fill=palette.PAPER) + symbol(color)


@cache
def tile(piece: Tile, turn: int) -> str:
    rim = shapes.outline(turn, INSET)
    parts = [tag("path", d=rim, fill="none", stroke=palette.SHADOW, stroke_width=2 * INSET)]
    for color, path, (x, y) in zip(
        piece.colors, shapes.lobes(turn, INSET), shapes.lobe_centres(turn), strict=True
    ):
        fill = PAINTS[color].fill
        parts.append(tag("path", d=path, fill=fill, stroke=PAINTS[color].dark, stroke_width=0.3))
        parts.append(at(x, y, symbol(color)))
    # A pale edge tells the three hexagons of one tile from their neighbours.
    parts.append(tag("path", d=rim, fill="none", stroke="#fff", stroke_width=1.3, opacity=0.6))
    return "".join(parts)


def ring(turn: int, stroke: str, width: float, **attributes: str | float) -> str:
    """A line in the gap around a tile."""
    path = shapes.outline(turn, 0.5)
    return tag(
        "path",
        d=path,
        fill="none",
        stroke=stroke,
        stroke_width=width,
        stroke_linejoin="round",
        **attributes,
    )


@cache
def card(face: Card) -> str:
    """The comparison above, and the colour that it scores below."""
    sign = tag(
        "path",
        d="M-2.5-28.5L3-24L-2.5-19.5",
        fill="none",
        stroke=palette.INK,
        stroke_width=2.2,
        stroke_linecap="round",
        stroke_linejoin="round",
    )
    return "".join(
        [
            rect(CARD, palette.PAPER, 7),
            at(-16.5, -24, chip(face.larger), scale=0.76),
            sign,
            at(16.5, -24, chip(face.smaller), scale=0.76),
            rect((-26, -6, 52, 44), PAINTS[face.scored].fill, 5, opacity=0.22),
            at(0, 16, chip(face.scored), scale=1.22),
        ]
    )


@cache
def card_back() -> str:
    mark = tag("path", d=shapes.outline(1, 0), fill=palette.CLOTH, opacity=0.45)
    border = rect((-26, -38, 52, 76), "none", 4, stroke=palette.MUTED, opacity=0.45)
    return rect(CARD, palette.CARD_BACK, 7) + border + at(0, 0, mark, scale=0.34)
