"""What one seat's `View` shows, as JSON. A view has no other hand to give away.

Markup in it is the package's own art, and holds no user's text.
"""

from functools import lru_cache

from colorcore import _native
from colorcore.engine.board import restore_board
from colorcore.engine.game import View
from colorcore.engine.moves import Place, Remove, Score, move_named
from colorcore.engine.rules import Phase
from colorcore.render import field, shapes
from colorcore.table import outlook
from colorcore.table.outlook import Outcome
from colorcore.table.seats import Seat
from colorcore.web.log import Log
from colorcore.web.spelling import Json, encoded

_removal = lru_cache(maxsize=2**10)(Remove)


def _lying(laid: Place, **more: object) -> Json:
    x, y = shapes.middle(laid)
    return {"tile": laid.tile.name, "turn": laid.turn, "x": x, "y": y, **more}


@lru_cache(maxsize=2**13)
def _spot(where: str) -> str:
    """The members that say how any tile lies at `q,r/turn`."""
    laid = move_named(f"RGB@{where}")
    assert isinstance(laid, Place)
    x, y = shapes.middle(laid)
    return f'"turn":{laid.turn},"x":{x},"y":{y}'


def _placements(outcomes: list[Outcome]) -> str:
    # There are hundreds, and an object for each would take most of the server's time.
    choices = [
        f'{{"tile":"{tile}",{_spot(where)},"move":"{move}{end}'
        for number, outcome in enumerate(outcomes)
        for end in [f'","outcome":{number}}}']
        for move in outcome.moves
        for tile, _, where in [move.partition("@")]
    ]
    return f"[{','.join(choices)}]"


def _removals(view: View, outcomes: list[Outcome]) -> str:
    """Every tile of the field. One that must stay says why."""
    numbers = {move: number for number, outcome in enumerate(outcomes) for move in outcome.moves}
    choices = []
    for laid in view.board.placements:
        move = _removal(laid.cell)
        if (number := numbers.get(str(move))) is None:
            choices.append(_lying(laid, move=str(move), refusal=outlook.refusal(view, move)))
        else:
            choices.append(_lying(laid, move=str(move), outcome=number))
    return encoded(choices)


def _choices(view: View, outcomes: list[Outcome]) -> str:
    """What the player may do with a tile."""
    if outcomes and view.phase is Phase.DISMANTLE:
        return _removals(view, outcomes)
    return _placements(outcomes)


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


@lru_cache(maxsize=2**12)
def _tile(name: str, beads: str) -> str:
    laid = move_named(name)
    assert isinstance(laid, Place)
    return encoded(_lying(laid, beads=beads))


# Each screen of a table asks for the same, one after the other, from its own view.
@lru_cache(maxsize=128)
def _field(placements: tuple[str, ...], moved: Place | None) -> str:
    shown = restore_board(list(placements))._drawn()
    tiles = ",".join([_tile(str(laid), field.beads(shown, laid)) for laid in shown.placements])
    rest = {"last": field.last_move(shown, moved), "bounds": shapes.bounds(shown.placements)}
    return f'{{"tiles":[{tiles}],{encoded(rest)[1:]}'


def position(view: View, log: Log, seats: tuple[Seat, ...], *, shows_hand: bool) -> str:
    """The members of an object, without its braces. `log` has followed the view."""
    shows_hand, board = shows_hand and not view.is_over, _native.board(view)
    outcomes = outlook.outcomes(view) if shows_hand else []
    plain = {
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
    }
    drawn = _field(tuple(board.placements()), log.deeds[-1].tile if log.deeds else None)
    choices = _choices(view, outcomes)
    return f'{encoded(plain)[1:-1]},"log":{log.to_json()},"field":{drawn},"choices":{choices}'
