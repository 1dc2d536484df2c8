"""What the engine says that a player's moves and cards would do."""

from dataclasses import dataclass

from colorcore import _native
from colorcore.engine.game import View
from colorcore.engine.moves import Move, Score, move_named
from colorcore.engine.pieces import Card


@dataclass(frozen=True)
class Outcome:
    """The tile moves that lead to the same four sizes, and what each card would then score."""

    sizes: tuple[int, ...]
    card_points: dict[Card, int]
    # In notation, as the page reads them.
    moves: list[str]


def refusal(view: View, move: Move) -> str | None:
    """Why the move is illegal, as the rest of a sentence about it, or `None`."""
    reason = _native.why_illegal(view, move)
    return None if reason is None else reason[1]


def points_at(hand: tuple[Card, ...], sizes: tuple[int, ...]) -> dict[Card, int]:
    """What each card that these sizes allow would score."""
    scored = {card: _native.card_points(card.name, sizes) for card in hand}
    return {card: points for card, points in scored.items() if points is not None}


def card_points(view: View) -> dict[Card, int]:
    """What each card that the field allows would score, whoever is to move."""
    return points_at(view.hand, view.board.largest_regions())


def outcomes(view: View) -> list[Outcome]:
    """Every legal tile move, grouped by the sizes after it."""
    hand = view.hand
    after_each, groups = _native.groups_by_sizes(view)
    found = [Outcome(sizes, points_at(hand, sizes), []) for sizes in after_each]
    for move, group in zip(view.legal_moves(), groups, strict=True):
        found[group].moves.append(str(move))
    return [outcome for outcome in found if not isinstance(move_named(outcome.moves[0]), Score)]
