"""All that a page is told. Markup in it is the package's own art, and holds no user's text.

What it says of a game comes from one seat's `View`, which has no other hand to give away.
"""

import json
from dataclasses import asdict
from functools import cache
from typing import Any

from colorcore.engine.game import View
from colorcore.engine.moves import Move, Place, Remove, Score
from colorcore.engine.pieces import CARDS, TILES, Color
from colorcore.render import art, field, shapes
from colorcore.render.palette import PAINTS
from colorcore.table import chronicle, outlook
from colorcore.table.seats import Seat
from colorcore.table.session import Screen, Table

Json = dict[str, Any]


def encoded(told: Json) -> bytes:
    """One line of ASCII, whatever a name or a message holds."""
    return json.dumps(told, separators=(",", ":"), check_circular=False).encode()


@cache
def sprites() -> Json:
    """Every piece, drawn once. It is the same for all games."""
    turns = range(6)
    return {
        "tiles": {name: [art.tile(tile, turn) for turn in turns] for name, tile in TILES.items()},
        "outlines": [shapes.outline(turn, 0.5) for turn in turns],
        "cards": {name: art.card(card) for name, card in CARDS.items()},
        "back": art.card_back(),
        "colors": [
            {"letter": color, "name": PAINTS[color].name, "fill": PAINTS[color].fill}
            | {"chip": art.chip(color)}
            for color in Color
        ],
    }


def _lying(laid: Place, **more: object) -> Json:
    x, y = shapes.middle(laid)
    return {"tile": laid.tile.name, "turn": laid.turn, "x": x, "y": y, **more}


def _choices(view: View) -> Json:
    """What the player may do with a tile. A removal that is refused says why."""
    outcomes = outlook.outcomes(view)
    legal = [(move, number) for number, outcome in enumerate(outcomes) for move in outcome.moves]
    choices = [
        _lying(move, move=str(move), outcome=number)
        for move, number in legal
        if isinstance(move, Place)
    ]
    if legal and not choices:
        numbers: dict[Move, int] = dict(legal)
        for laid in view.board.placements:
            move = Remove(laid.cell)
            refusal = outlook.refusal(view, move)
            verdict = {"refusal": refusal} if refusal else {"outcome": numbers[move]}
            choices.append(_lying(laid, move=str(move), **verdict))
    return {
        "choices": choices,
        "outcomes": [
            {"sizes": outcome.sizes, "points": {c.name: n for c, n in outcome.card_points.items()}}
            for outcome in outcomes
        ],
    }


def _hand(view: View) -> list[Json]:
    points = outlook.card_points(view)
    waiting = None if view.player == view.current_player else "has to wait for your turn"
    return [
        {
            "card": card.name,
            "points": points.get(card),
            "refusal": waiting or outlook.refusal(view, Score(card)),
        }
        for card in view.hand
    ]


def _history(view: View) -> tuple[list[Json], Place | None]:
    """The log, and the tile that the last move laid or removed."""
    # Every game that fits a view has had the same movers, fields and scores.
    entries, moved = [], None
    for step in chronicle.steps(view.sample(0)):
        moved = step.tile
        if moved is None:
            what: Json = {"deed": "scored", "card": str(step.move), "points": step.points}
        else:
            what = {"deed": "laid" if moved is step.move else "removed", "tile": moved.tile.name}
        entries.append({"seat": step.player, "move": str(step.move), **what})
    return entries, moved


def _public(view: View, seats: tuple[Seat, ...]) -> Json:
    """What is alike in every seat's view."""
    shown, (log, moved) = view.board._drawn(), _history(view)
    return {
        "phase": view.phase,
        "removal": view.rules.removal,
        "current": view.current_player,
        "actionsLeft": view.actions_left,
        "winners": view.winners,
        "bag": len(view.bag_tiles),
        "sizes": shown.sizes,
        "seats": [
            {
                "name": seat.name,
                "kind": seat.kind,
                "score": view.scores[place],
                "tiles": [tile.name for tile in view.tiles(place)],
                "cardCount": view.card_counts[place],
            }
            for place, seat in enumerate(seats)
        ],
        "field": {
            "tiles": [_lying(laid, beads=field.beads(shown, laid)) for laid in shown.placements],
            "last": field.last_move(shown, moved),
            "bounds": shapes.bounds(shown.placements),
        },
        "log": log,
    }


def _position(view: View, seats: tuple[Seat, ...], *, shows_hand: bool) -> Json:
    if not shows_hand or view.is_over:
        return {**_public(view, seats), "hand": [], "choices": [], "outcomes": []}
    return {**_public(view, seats), "hand": _hand(view), **_choices(view)}


def snapshot(table: Table, screen: Screen, keys: dict[Screen, str], trouble: str | None) -> Json:
    """The position, with the cards and the choices of the one seat that the screen may show."""
    viewer, people, request = table.viewer(screen), table.people_at(screen), table.undo_request
    position = _position(table.game.view(viewer or 0), table.seats, shows_hand=viewer is not None)
    has_moved = any(entry["seat"] in people for entry in position["log"])
    return {
        "key": keys[screen],
        "revision": table.revision,
        "guest": screen,
        "links": [{"seat": seat, "key": keys[seat]} for seat in table.guests if screen is None],
        "viewer": viewer,
        "awaitsReveal": table.awaits_reveal(screen),
        "botToMove": table.bot_to_move,
        "trouble": trouble,
        "hints": table.hints,
        "canSave": not table.is_secret,
        "canUndo": has_moved and not request and (table.is_secret or not table.guests),
        "undoRequest": request and asdict(request),
        **position,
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
