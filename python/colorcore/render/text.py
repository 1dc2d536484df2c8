"""Drawings in plain text."""

from collections.abc import Collection, Sequence

from colorcore.engine.moves import Place
from colorcore.engine.pieces import Cell, Color
from colorcore.render.scene import Scene


def draw_field(placements: Sequence[Place]) -> str:
    """A letter for each hexagon, with strokes that join those of one tile.

    Each row is labelled with its `r` and with the `q` of its first letter.
    """
    if not placements:
        return "(no tiles)"
    # Four columns and two lines to a cell leave room for a stroke between neighbours.
    marks: dict[tuple[int, int], str] = {}
    for laid in placements:
        points = [(2 * r, 4 * q + 2 * r) for q, r in laid.cells]
        marks.update(zip(points, laid.tile.colors, strict=True))
        for (y, x), (v, u) in zip(points, points[1:] + points[:1], strict=True):
            stroke = "-" if y == v else "\\" if (v - y) * (u - x) > 0 else "/"
            marks[(y + v) // 2, (x + u) // 2] = stroke
    left = min(x for _, x in marks)
    lines = []
    for y in range(min(marks)[0], max(marks)[0] + 1):
        row = {x: mark for (line, x), mark in marks.items() if line == y}
        label = f"{(min(row) - y) // 4},{y // 2}" if y % 2 == 0 else ""
        drawn = "".join(row.get(x, " ") for x in range(left, max(row, default=left) + 1))
        lines.append(f"{label:>7}  {drawn}".rstrip())
    return "\n".join(lines)


def draw_map(placements: Sequence[Place], free: Collection[Cell], marked: Place | None) -> str:
    """The field with coordinates: each hexagon has its letter and its `q`, and each row its `r`.

    A `free` cell has its `q` alone. Strokes join the hexagons of a tile, and the `marked`
    tile has a star.
    """
    cells = dict.fromkeys(free, "")
    for laid in placements:
        cells.update(zip(laid.cells, laid.tile.colors, strict=True))
    if not cells:
        return "(no tiles)"
    half = 2 if all(q > -10 for q, _ in cells) else 3
    # Each piece of text by its line and its first column.
    pieces = {(2 * r, half * (2 * q + r) - 1): f"{cells[q, r]:1}{q}" for q, r in cells}
    for laid in filter(None, [*placements, marked]):
        points = sorted((2 * r, half * (2 * q + r)) for q, r in laid.cells)
        y = points[0][0] + 1
        x = sum(x for _, x in points) // 3
        left, right = "\\/" if points[0][0] == points[1][0] else "/\\"
        pieces[y, x - 1] = f"{left}{'*' if laid == marked else ' '}{right}"
    first = min(x for _, x in pieces)
    rows = dict.fromkeys(range(min(pieces)[0], max(pieces)[0] + 1), "")
    for (y, x), piece in sorted(pieces.items()):
        rows[y] = rows[y].ljust(x - first) + piece
    labels = {y: "" if y % 2 else f"r={y // 2}" for y in rows}
    return "\n".join(f"{labels[y]:6}| {row}".rstrip() for y, row in rows.items())


def draw_table(scene: Scene, field: str | None = None) -> str:
    """The field and the players. `field` takes the place of the usual drawing."""
    field = field or draw_field(scene.field.placements)
    sizes = "  ".join(map("{} {}".format, Color, scene.field.sizes))
    lines = [f"{scene.phase}: {scene.status}", "", field, ""]
    lines.append(f"sizes  {sizes}   bag {scene.bag}")
    for player in scene.players:
        tiles = " ".join(map(str, player.tiles))
        hidden = f"{player.card_count} hidden"
        cards = hidden if player.cards is None else " ".join(map(str, player.cards))
        parts = [f"{player.name}: {player.score:3} points", tiles and f"tiles {tiles}"]
        lines.append("   ".join(filter(None, [*parts, f"cards {cards or 'none'}"])))
    return "\n".join(lines)
