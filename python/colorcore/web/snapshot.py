"""All that the page is told. Markup in it is the package's own art, and holds no user's text."""

from functools import cache
from typing import Any

from colorcore.engine.moves import Move, Place, Remove, Score
from colorcore.engine.pieces import CARDS, TILES, Color
from colorcore.render import art, field, shapes
from colorcore.render.palette import PAINTS
from colorcore.table import chronicle, outlook
from colorcore.table.session import Table

Json = dict[str, Any]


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


def _lying(laid: Place) -> Json:
    x, y = shapes.middle(laid)
    return {"tile": laid.tile.name, "turn": laid.turn, "x": x, "y": y}


def _choices(table: Table) -> Json:
    """What the person to move may do with a tile. A removal that is refused says why."""
    game = table.game
    if table.viewer != game.current_player or game.is_over:
        return {"choices": [], "outcomes": []}
    outcomes = outlook.outcomes(game)
    legal = {move: number for number, outcome in enumerate(outcomes) for move in outcome.moves}
    shown: dict[Move, Place] = {move: move for move in legal if isinstance(move, Place)}
    shown = shown or {Remove(laid.cell): laid for laid in game.board.placements}
    return {
        "choices": [
            {"move": str(move), **_lying(laid)}
            | (
                {"outcome": legal[move]}
                if move in legal
                else {"refusal": outlook.refusal(game, move)}
            )
            for move, laid in shown.items()
        ],
        "outcomes": [
            {"sizes": outcome.sizes, "points": {c.name: n for c, n in outcome.card_points.items()}}
            for outcome in outcomes
        ],
    }


def _hand(table: Table) -> list[Json]:
    game, viewer = table.game, table.viewer
    if viewer is None or game.is_over:
        return []
    points = outlook.card_points(game, game.cards(viewer))
    waiting = None if viewer == game.current_player else "has to wait for your turn"
    return [
        {
            "card": card.name,
            "points": points.get(card),
            "refusal": waiting or outlook.refusal(game, Score(card)),
        }
        for card in game.cards(viewer)
    ]


def _log(table: Table) -> list[Json]:
    laid = {tile.cell: tile for tile in chronicle.positions(table.game)[0].board.placements}
    entries = []
    for step in chronicle.steps(table.game):
        match step.move:
            case Place(tile, cell):
                laid[cell] = step.move
                what: Json = {"deed": "laid", "tile": tile.name}
            case Remove(cell):
                what = {"deed": "removed", "tile": laid[cell].tile.name}
            case Score(card):
                what = {"deed": "scored", "card": card.name, "points": step.points}
        entries.append({"seat": step.player, "move": str(step.move), **what})
    return entries


def snapshot(table: Table) -> Json:
    """The public position, with the cards and the choices of the one seat that may be shown."""
    game = table.game
    scene = chronicle.scene_of(game, table.seats)
    return {
        "revision": table.revision,
        "phase": game.phase,
        "removal": game.rules.removal,
        "current": game.current_player,
        "actionsLeft": game.actions_left,
        "winners": game.winners,
        "bag": scene.bag,
        "sizes": scene.field.sizes,
        "viewer": table.viewer,
        "awaitsReveal": table.awaits_reveal,
        "botToMove": table.bot_to_move,
        "canUndo": table.undo_depth() > 0,
        "seats": [
            {
                "name": seat.name,
                "kind": seat.kind,
                "score": player.score,
                "tiles": [tile.name for tile in player.tiles],
                "cardCount": player.card_count,
            }
            for seat, player in zip(table.seats, scene.players, strict=True)
        ],
        "field": {
            "tiles": [
                {**_lying(laid), "beads": field.beads(scene.field, laid)}
                for laid in scene.field.placements
            ],
            "last": field.last_move(scene.field, scene.last_tile),
            "bounds": shapes.bounds(scene.field.placements),
        },
        "hand": _hand(table),
        "log": _log(table),
        **_choices(table),
    }
