"""All that a page is sent. What it says of a game comes from one seat's `View`."""

from dataclasses import asdict
from functools import cache

from colorcore.engine.pieces import CARDS, TILES, Color
from colorcore.render import art, shapes
from colorcore.render.palette import PAINTS
from colorcore.table.session import Screen, Table
from colorcore.web.position import Json, private_part, public_part


@cache
def sprites() -> Json:
    """Every piece, drawn once, and the measures by which a page lays them out."""
    turns = range(6)
    return {
        "tiles": {name: [art.tile(tile, turn) for turn in turns] for name, tile in TILES.items()},
        "outlines": [shapes.outline(turn, 0.5) for turn in turns],
        "axes": [shapes.centre((1, 0)), shapes.centre((0, 1))],
        "corners": shapes.CORNERS,
        "cards": {name: art.card(card) for name, card in CARDS.items()},
        "back": art.card_back(),
        "colors": [
            {"letter": color, "name": PAINTS[color].name, "fill": PAINTS[color].fill}
            | {"chip": art.chip(color)}
            for color in Color
        ],
    }


def snapshots(table: Table, keys: dict[Screen, str], bot_error: str | None) -> dict[Screen, Json]:
    """For each screen the position, with the cards of the one seat that the screen may show."""
    public = public_part(table.game.view(0), table.seats)
    return {
        screen: _snapshot(table, screen, keys, public) | {"botError": bot_error} for screen in keys
    }


def _snapshot(table: Table, screen: Screen, keys: dict[Screen, str], public: Json) -> Json:
    viewer = table.viewer(screen)
    people = table.people_at(screen)
    request = table.undo_request
    has_moved = any(entry["seat"] in people for entry in public["log"])
    return {
        "key": keys[screen],
        "revision": table.revision,
        "guest": screen,
        "links": [{"seat": seat, "key": keys[seat]} for seat in table.guests if screen is None],
        "viewer": viewer,
        "awaitsReveal": table.awaits_reveal(screen),
        "botToMove": table.bot_to_move,
        "hints": table.hints,
        "canSave": not table.is_secret,
        "canUndo": has_moved and not request and (table.is_secret or not table.guests),
        "undoRequest": request and asdict(request),
        **public,
        **private_part(None if viewer is None else table.game.view(viewer)),
    }


def summary(key: str, changed: float, table: Table | None) -> Json:
    """A line of the host's list. It has no seats if the game is damaged."""
    line = {"key": key, "changed": changed}
    if table is None:
        return line
    game = table.game
    seats = zip(table.seats, game.scores, strict=True)
    return line | {
        "seats": [{"name": seat.name, "score": score} for seat, score in seats],
        "moves": len(game.history),
        "isOver": game.is_over,
    }
