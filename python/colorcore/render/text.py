"""Drawings in plain text."""

from collections.abc import Sequence

from colorcore.engine.moves import Place
from colorcore.engine.pieces import Color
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


def draw_table(scene: Scene) -> str:
    """The field and the players."""
    sizes = "  ".join(map("{} {}".format, Color, scene.field.sizes))
    lines = [f"{scene.phase}: {scene.status}", "", draw_field(scene.field.placements), ""]
    lines.append(f"sizes  {sizes}   bag {scene.bag}")
    for player in scene.players:
        tiles = " ".join(map(str, player.tiles))
        hidden = f"{player.card_count} hidden"
        cards = hidden if player.cards is None else " ".join(map(str, player.cards))
        parts = [f"{player.name}: {player.score:3} points", tiles and f"tiles {tiles}"]
        lines.append("   ".join(filter(None, [*parts, f"cards {cards or 'none'}"])))
    return "\n".join(lines)
