"""Action ids: one number for each legal move of a position.

placement = 144 * anchor + 6 * rank of the spot + 3 * slot in the hand + turn // 2
removal   = 4608 + the tile's index in the laying order
card      = 4640 + its rank among the 24 cards
"""

from .grid import spots_around, ways_to_lay
from .moves import Move, Place, Remove, Score
from .pieces import CARDS
from .position import Position

FIRST_REMOVAL = 32 * 144
FIRST_CARD = FIRST_REMOVAL + 32
NUM_ACTIONS = FIRST_CARD + len(CARDS)


def action_of(position: Position, move: Move) -> int:
    """The id of a legal move."""
    if isinstance(move, Place):
        anchor, rank = position.field.spots[move.spot]
        return 144 * anchor + 6 * rank + 3 * position.tile_kinds.index(move.tile) + move.turn // 2
    if isinstance(move, Remove):
        return FIRST_REMOVAL + position.field.owners[move.cell]
    return FIRST_CARD + CARDS.index(move.card)


def legal_actions(position: Position) -> list[int]:
    """The ids of the legal moves, ascending."""
    actions: list[int] = []
    if ways := 3 * len(position.tile_kinds):
        # The placements on one spot have consecutive ids, so they need not be spelled out.
        for anchor, rank in position.field.spots.values():
            first = 144 * anchor + 6 * rank
            actions += range(first, first + ways)
    others: list[Move] = [*position.removals, *position.playable_cards]
    return actions + [action_of(position, move) for move in others]


def move_of(position: Position, action: int) -> Move | None:
    """The move that an id names here, or `None`. A removal or a card may still be illegal."""
    if not 0 <= action < NUM_ACTIONS:
        return None
    if action >= FIRST_CARD:
        return Score(CARDS[action - FIRST_CARD])
    if action >= FIRST_REMOVAL:
        place = position.field.tiles.get(action - FIRST_REMOVAL)
        return None if place is None else Remove(place.cell)
    return _placement_of(position, action)


def _placement_of(position: Position, action: int) -> Place | None:
    anchor, rank, slot, way = action // 144, action % 144 // 6, action % 6 // 3, action % 3
    field, kinds = position.field, position.tile_kinds
    if anchor not in field.tiles or slot >= len(kinds):
        return None
    spot = spots_around(field.covered[anchor])[rank]
    # The spot may be taken, or go by the name of an earlier tile.
    if field.spots.get(spot) != (anchor, rank):
        return None
    return Place(kinds[slot], *ways_to_lay(spot)[way])


def why_illegal_action(position: Position, action: int) -> str | None:
    """The first rule that an id breaks, or `None`."""
    if position.phase == "over":
        return "game_over"
    if 0 <= action < FIRST_CARD and (action < FIRST_REMOVAL) != (position.phase == "build"):
        return "wrong_phase"
    move = move_of(position, action)
    return "no_such_action" if move is None else position.why_illegal(move)
