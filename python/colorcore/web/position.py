"""What one seat's `View` shows, for a page. A view has no other hand to give away.

Markup in it is the package's own art, and holds no user's text.
"""

from typing import Any

from colorcore import _native
from colorcore.engine.board import Board
from colorcore.engine.game import View
from colorcore.engine.moves import Place, Remove, Score
from colorcore.engine.rules import Phase
from colorcore.engine.steps import PlayedMove
from colorcore.render import field, shapes
from colorcore.table import previews
from colorcore.table.previews import Outcome
from colorcore.table.seats import Seat

Json = dict[str, Any]


def _outcome(outcome: Outcome) -> Json:
    """The moves stay in notation. An object for each of hundreds would slow the whole server."""
    points = {card.name: worth for card, worth in outcome.card_points.items()}
    return {"sizes": outcome.sizes, "points": points, "moves": outcome.moves}


def _removals(view: View, outcomes: list[Outcome]) -> list[Json]:
    """Every tile of the field. One that must stay says why."""
    numbers = {move: number for number, outcome in enumerate(outcomes) for move in outcome.moves}
    choices = []
    for laid in view.board.placements:
        move = Remove(laid.cell)
        name = str(move)
        choice: Json = {"move": name, "placement": str(laid)}
        if name in numbers:
            choice["outcome"] = numbers[name]
        else:
            choice["refusal"] = previews.refusal(view, move)
        choices.append(choice)
    return choices


def _hand(view: View) -> list[Json]:
    points = previews.card_points(view)
    waiting = None if view.player == view.current_player else "has to wait for your turn"
    return [
        {
            "card": card.name,
            "points": points.get(card),
            "refusal": waiting or previews.refusal(view, Score(card)),
        }
        for card in view.hand
    ]


def _log_entry(step: PlayedMove) -> Json:
    move = str(step.move)
    entry = {"seat": step.player, "move": move}
    if step.placement is None:
        return dict(entry, verb="scored", card=move, points=step.points)
    verb = "laid" if isinstance(step.move, Place) else "removed"
    return dict(entry, verb=verb, tile=step.placement.tile.name)


def _field(board: Board, moved: Place | None) -> Json:
    shown = board._drawn()
    return {
        "tiles": [
            {"placement": str(laid), "beads": field.beads(shown, laid)} for laid in shown.placements
        ],
        "last": field.last_move(shown, moved),
        "bounds": shapes.bounds(shown.placements),
    }


def public_part(view: View, seats: tuple[Seat, ...]) -> Json:
    """What everyone at the table sees. Every seat's view gives the same."""
    board = view.board
    steps = view.steps()
    return {
        "phase": view.phase,
        "removal": _native.rules(view)[0],
        "current": view.current_player,
        "actionsLeft": view.actions_left,
        "winners": view.winners,
        "bag": len(_native.bag_tiles(view)),
        "sizes": board.largest_regions(),
        "seats": [
            {
                "name": seat.name,
                "kind": seat.kind,
                "score": view.scores[place],
                "tiles": _native.tiles(view, place),
                "cardCount": view.card_counts[place],
            }
            for place, seat in enumerate(seats)
        ],
        "log": list(map(_log_entry, steps)),
        "field": _field(board, steps[-1].placement if steps else None),
    }


def private_part(view: View | None) -> Json:
    """The cards and the choices of the view's player."""
    if view is None or view.is_over:
        return {"hand": [], "outcomes": [], "removals": []}
    outcomes = previews.outcomes(view)
    return {
        "hand": _hand(view),
        "outcomes": list(map(_outcome, outcomes)),
        "removals": _removals(view, outcomes) if outcomes and view.phase is Phase.DISMANTLE else [],
    }
