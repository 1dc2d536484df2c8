"""Lines over the moves of a game, drawn as steps."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count

from colorcore.render import palette
from colorcore.render.markup import at, document, number, rect, tag, text

WIDTH = 480
HEIGHT = 240
LEFT = 40
RIGHT = 456
TOP = 40
BOTTOM = 212


@dataclass(frozen=True)
class Line:
    """A value before the first move and after each. `marks` are drawn on it, at their moves."""

    values: Sequence[int]
    stroke: str
    dashes: str = "none"
    marks: Mapping[int, str] = field(default_factory=dict)


def _interval(most: int) -> int:
    """A round step that reaches `most` in five or fewer."""
    steps: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if 5 * step >= most)


def chart(title: str, lines: Sequence[Line], dismantling_from: int | None, top: int = 1) -> str:
    """The scale reaches `top` at least."""
    moves = max(len(lines[0].values) - 1, 1)
    most = max(top, *(max(line.values) for line in lines))

    def x(move: int) -> float:
        return LEFT + (RIGHT - LEFT) * move / moves

    def y(value: int) -> float:
        return BOTTOM - (BOTTOM - TOP) * value / most

    parts = [text(12, 22, title, 15, font_weight=600)]
    if dismantling_from is not None:
        start = x(dismantling_from)
        parts.append(rect((start, TOP, RIGHT - start, BOTTOM - TOP), palette.PANEL))
        parts.append(text(RIGHT, TOP - 8, "dismantling", 11, palette.MUTED, text_anchor="end"))
    for value in range(0, most + 1, _interval(most)):
        parts.append(rect((LEFT, y(value), RIGHT - LEFT, 0.6), palette.CARD_BACK))
        parts.append(text(LEFT - 6, y(value) + 4, str(value), 11, palette.MUTED, text_anchor="end"))
    for move in range(0, moves + 1, _interval(moves)):
        parts.append(text(x(move), BOTTOM + 17, str(move), 11, palette.MUTED, text_anchor="middle"))
    for line in lines:
        path = f"M{LEFT} {number(y(line.values[0]))}" + "".join(
            f"H{number(x(move))}V{number(y(value))}" for move, value in enumerate(line.values)
        )
        style = {"stroke": line.stroke, "stroke_dasharray": line.dashes}
        parts.append(tag("path", d=path, fill="none", stroke_width=2.2, **style))
    for line in lines:
        parts += (at(x(move), y(line.values[move]), mark) for move, mark in line.marks.items())
    cursor = {"class": "cursor", "data_left": str(LEFT), "data_right": str(RIGHT)}
    parts.append(rect((LEFT, TOP, 1.5, BOTTOM - TOP), palette.PAPER, 0, **cursor))
    return document(WIDTH, HEIGHT, f"{title}, move by move", *parts)
