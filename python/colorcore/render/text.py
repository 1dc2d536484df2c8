"""Drawings in plain text."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from colorcore.moves import Place
from colorcore.pieces import Card, Color

if TYPE_CHECKING:
    from colorcore.position import Position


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


def _status(position: "Position") -> str:
    if position.is_over:
        *others, last = map(str, position.winners)
        if others:
            return f"over: players {', '.join(others)} and {last} share the win"
        return f"over: player {last} wins"
    action = "first" if position.actions_left == 2 else "second"
    return f"{position.phase}: player {position.current_player} to move, {action} action"


def draw_table(position: "Position", hands: Mapping[int, Sequence[Card]]) -> str:
    """The field and the players. Only the cards in `hands` are shown."""
    board = position.board
    sizes = "  ".join(map("{} {}".format, Color, board.largest_regions()))
    lines = [_status(position), "", draw_field(board.placements), ""]
    lines.append(f"sizes  {sizes}   bag {len(position.bag_tiles)}")
    for player, (score, count) in enumerate(
        zip(position.scores, position.card_counts, strict=True)
    ):
        tiles = " ".join(map(str, position.tiles(player)))
        cards = " ".join(map(str, hands[player])) if player in hands else f"{count} hidden"
        parts = [f"player {player}: {score:3} points", tiles and f"tiles {tiles}"]
        lines.append("   ".join(filter(None, [*parts, f"cards {cards or 'none'}"])))
    return "\n".join(lines)
