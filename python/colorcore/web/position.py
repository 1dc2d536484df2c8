"""What one seat's `View` shows, for a page. A view has no other hand to give away.

Markup in it is the package's own art, and holds no user's text.
"""

from functools import lru_cache
from typing import Any

from colorcore import _native
from colorcore.engine.board import restore_board
from colorcore.engine.game import View
from colorcore.engine.moves import Place, Remove, Score, move_named
from colorcore.engine.rules import Phase
from colorcore.render import field, shapes
from colorcore.table import move_log, previews
from colorcore.table.move_log import MoveRecord
from colorcore.table.previews import Outcome
from colorcore.table.seats import Seat

Json = dict[str, Any]


@lru_cache(maxsize=2**13)
def _pose(spot: str) -> Json:
    """How any tile is drawn that lies at `q,r/turn`."""
    laid = move_named(f"RGB@{spot}")
    assert isinstance(laid, Place)
    x, y = shapes.middle(laid)
    return {"turn": laid.turn, "x": x, "y": y}


def _tile(placement: str) -> Json:
    """From notation, since a turn has hundreds of placements and a `Place` is slow to make."""
    tile, _, spot = placement.partition("@")
    return {"tile": tile, **_pose(spot)}


def _placements(outcomes: list[Outcome]) -> list[Json]:
    return [
        dict(_tile(move), move=move, outcome=number)
        for number, outcome in enumerate(outcomes)
        for move in outcome.moves
    ]


def _removals(view: View, outcomes: list[Outcome]) -> list[Json]:
    """Every tile of the field. One that must stay says why."""
    numbers = {move: number for number, outcome in enumerate(outcomes) for move in outcome.moves}
    choices = []
    for laid in view.board.placements:
        move = Remove(laid.cell)
        choice = dict(_tile(str(laid)), move=str(move))
        if str(move) in numbers:
            choice["outcome"] = numbers[str(move)]
        else:
            choice["refusal"] = previews.refusal(view, move)
        choices.append(choice)
    return choices


def _choices(view: View, outcomes: list[Outcome]) -> list[Json]:
    """What the player may do with a tile."""
    if outcomes and view.phase is Phase.DISMANTLE:
        return _removals(view, outcomes)
    return _placements(outcomes)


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


def _log_entry(record: MoveRecord) -> Json:
    move = str(record.move)
    entry = {"seat": record.player, "move": move}
    if record.tile is None:
        return dict(entry, verb="scored", card=move, points=record.points)
    verb = "laid" if isinstance(record.move, Place) else "removed"
    return dict(entry, verb=verb, tile=record.tile.tile.name)


# Each screen of a table asks for the same, one after the other, from its own view.
@lru_cache(maxsize=128)
def _field(placements: tuple[str, ...], moved: Place | None) -> Json:
    shown = restore_board(list(placements))._drawn()
    return {
        "tiles": [
            dict(_tile(str(laid)), beads=field.beads(shown, laid)) for laid in shown.placements
        ],
        "last": field.last_move(shown, moved),
        "bounds": shapes.bounds(shown.placements),
    }


def position(view: View, seats: tuple[Seat, ...], *, shows_hand: bool) -> Json:
    shows_hand = shows_hand and not view.is_over
    board = _native.board(view)
    outcomes = previews.outcomes(view) if shows_hand else []
    # Every game that fits a view has had the same movers, fields and scores.
    records = move_log.move_records(view.sample(0))
    return {
        "phase": view.phase,
        "removal": _native.rules(view)[0],
        "current": view.current_player,
        "actionsLeft": view.actions_left,
        "winners": view.winners,
        "bag": len(_native.bag_tiles(view)),
        "sizes": board.sizes(),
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
        "hand": _hand(view) if shows_hand else [],
        "outcomes": [
            {"sizes": outcome.sizes, "points": {c.name: n for c, n in outcome.card_points.items()}}
            for outcome in outcomes
        ],
        "log": list(map(_log_entry, records)),
        "field": _field(tuple(board.placements()), records[-1].tile if records else None),
        "choices": _choices(view, outcomes),
    }
