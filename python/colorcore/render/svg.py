"""Whole pictures: a field alone, or a position."""

from collections.abc import Mapping, Sequence
from math import ceil

from colorcore.engine.moves import Move, Place, Score
from colorcore.engine.pieces import Card, Color
from colorcore.engine.rules import Phase
from colorcore.render import art, field, palette, shapes
from colorcore.render.marks import Marks, marked_card
from colorcore.render.markup import Box, at, document, fitted, rect, tag, text
from colorcore.render.palette import PAINTS
from colorcore.render.scene import Field, Player, Scene

# Video encoders want sides that are multiples of 16.
WIDTH = 960
HEIGHT = 640
_FIELD: Box = (16, 64, 624, 508)
_SEATS_LEFT = 656
_SEATS_WIDTH = 288
_GAP = 10
_ASIDE = 84
_NO_MARKS = Marks()


def _sizes_in_words(shown: Field) -> str:
    sizes = zip(Color, shown.sizes, strict=True)
    return ", ".join(f"{PAINTS[color].name} {size}" for color, size in sizes)


def _sizes(shown: Field) -> str:
    """A row that is 288 wide."""
    return "".join(
        at(16 + 76 * place, 0, art.chip(color), text(20, 8, str(size), 23, font_weight=700))
        for place, (color, size) in enumerate(zip(Color, shown.sizes, strict=True))
    )


def _cards_aside(marked: Sequence[tuple[Card, str]], width: float) -> str:
    """Marked cards that no hand shows, in a row that is at most `_ASIDE` high."""
    cards = (at(36 + 72 * place, 46, marked_card(*mark)) for place, mark in enumerate(marked))
    return at(0, 0, *cards, scale=min(0.8, width / (72 * len(marked)))) if marked else ""


def field_svg(shown: Field, marks: Marks = _NO_MARKS) -> str:
    bounds = shapes.bounds(shown.placements, 20, marks.cells)
    scale = min(1, 720 / bounds[2], 560 / bounds[3])
    width = max(ceil(scale * bounds[2]), 336)
    height = ceil(scale * bounds[3])
    aside = [at(16, height + 48, _cards_aside(marks.cards, width - 32))] if marks.cards else []
    return document(
        width,
        height + 52 + _ASIDE * len(aside),
        f"A field of {len(shown.placements)} tiles: {_sizes_in_words(shown)}",
        fitted(marks.over(shown, field.whole(shown)), bounds, (0, 0, width, height)),
        at((width - 288) / 2, height + 20, _sizes(shown)),
        *aside,
    )


def _heading(words: str, size: float, room: float, ink: str = palette.PAPER) -> str:
    """Long words shrink. The font's widths are unknown, so a frame cuts off what is still over."""
    size = max(10, min(size, room / (0.65 * max(len(words), 1))))
    return tag("svg", text(0, 24, words, size, ink, font_weight=600), width=room, height=32)


def _hand(player: Player, labels: Mapping[Card, str], width: float, height: float) -> str:
    """The cards, in one row or two, whichever draws them larger."""
    hidden = [art.card_back()] * player.card_count
    shown = [marked_card(card, labels.get(card)) for card in player.cards or ()]
    cards = hidden if player.cards is None else shown
    if not cards:
        return ""
    across = art.CARD[2] + 5
    down = art.CARD[3] + 5
    scale, columns = max(
        (min(1.1, width / (across * ceil(len(cards) / rows)), height / (down * rows)), wide)
        for rows in (1, 2)
        for wide in [ceil(len(cards) / rows)]
    )
    drawn = (
        at(across * (place % columns + 0.5), down * (place // columns + 0.5), card)
        for place, card in enumerate(cards)
    )
    return at(0, 0, *drawn, scale=scale)


def _seat(player: Player, labels: Mapping[Card, str], height: float, *, marked: bool) -> str:
    border = palette.ACCENT if marked else "none"
    room = 120 if player.tiles else 210
    ink = palette.ACCENT if marked else palette.PAPER
    tiles = (
        at(158 + 46 * place, 29, art.tile(piece, 0), scale=0.4)
        for place, piece in enumerate(player.tiles)
    )
    score = text(_SEATS_WIDTH - 14, 38, str(player.score), 24, text_anchor="end", font_weight=700)
    return "".join(
        [
            rect((0, 0, _SEATS_WIDTH, height), palette.PANEL, 12, stroke=border, stroke_width=2),
            at(14, 11, _heading(player.name, 17, room, ink)),
            *tiles,
            score,
            at(12, 60, _hand(player, labels, _SEATS_WIDTH - 24, height - 68)),
        ]
    )


def _seats(scene: Scene, labels: Mapping[Card, str]) -> list[str]:
    pitch = (HEIGHT - 32 + _GAP) / len(scene.players)
    marked = scene.winners or (scene.current_player,)
    return [
        at(
            _SEATS_LEFT,
            16 + pitch * seat,
            _seat(player, labels, pitch - _GAP, marked=seat in marked),
        )
        for seat, player in enumerate(scene.players)
    ]


def _move(label: str, move: Move | None, y: float, ink: str) -> str:
    if move is None:
        return ""
    card = at(622, y - 6, art.card(move.card), scale=0.6) if isinstance(move, Score) else ""
    return text(594 if card else 640, y, f"{label}  {move}", 15, ink, text_anchor="end") + card


def _field(scene: Scene) -> str:
    tiles = field.whole(scene.field, scene.last_tile)
    if scene.better_tile is None:
        return tiles
    # The move that was played stays in sight where the two overlap.
    better = field.better_move(scene.better_tile, laid=isinstance(scene.better_move, Place))
    return tiles + better + field.last_move(scene.field, scene.last_tile)


def scene_svg(scene: Scene, bounds: Box | None = None, marks: Marks = _NO_MARKS) -> str:
    """A picture of one fixed size. With `bounds`, a series of them keeps the field in place."""
    changed = [scene.last_tile] if scene.last_tile else []
    bounds = bounds or shapes.bounds([*scene.field.placements, *changed], 4, marks.cells)
    held = {card for player in scene.players for card in player.cards or ()}
    unheld = [mark for mark in marks.cards if mark[0] not in held]
    left, top, width, height = _FIELD
    height -= _ASIDE if unheld else 0
    aside = [at(left, top + height, _cards_aside(unheld, width))] if unheld else []
    bag = f", {scene.bag} in the bag" if scene.phase is Phase.BUILD else ""
    better = _move("better", scene.better_move, 36, palette.BETTER)
    return document(
        WIDTH,
        HEIGHT,
        f"{scene.phase}: {scene.status}; {_sizes_in_words(scene.field)}",
        text(20, 30, f"{scene.phase}{bag}", 14, palette.MUTED),
        at(20, 30, _heading(scene.status, 20, 620)),
        fitted(marks.over(scene.field, _field(scene)), bounds, (left, top, width, height), 1.2),
        *aside,
        at(20, 600, _sizes(scene.field)),
        _move("last move", scene.last_move, 606, palette.MUTED) + better,
        *_seats(scene, dict(marks.cards)),
    )
