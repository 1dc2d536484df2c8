"""The colours of the drawings, and the symbol that goes with each colour of the game."""

from typing import NamedTuple

from colorcore.engine.pieces import Color

CLOTH = "#16232e"
PANEL = "#203240"
SHADOW = "#080e13"
PAPER = "#fbf5e6"
INK = "#1b2731"
MUTED = "#a3b6c4"
ACCENT = "#ffd479"
MISTAKE = "#ff6b81"
BETTER = "#5ff5c8"
CARD_BACK = "#3d5a73"


class Paint(NamedTuple):
    """`symbol` is a path around the origin: a glyph would depend on the reader's fonts."""

    name: str
    fill: str
    dark: str
    symbol: str


PAINTS = {
    Color.RED: Paint("red", "#e8554e", "#99241f", "M0 8.5C-13 0-8-11 0-4.6C8-11 13 0 0 8.5Z"),
    Color.GREEN: Paint("green", "#43b876", "#17663b", "M0-9.5L8.8 6H-8.8Z"),
    Color.BLUE: Paint("blue", "#4592e6", "#174e91", "M-6.5-6.5H6.5V6.5H-6.5Z"),
    Color.YELLOW: Paint(
        "yellow",
        "#f7c83e",
        "#976605",
        "M0-10L2.8-3.8L9.5-3.1L4.5 1.5L5.9 8.1L0 4.7L-5.9 8.1L-4.5 1.5L-9.5-3.1L-2.8-3.8Z",
    ),
}
