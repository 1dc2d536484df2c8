"""What the engine says that a player's moves and cards would do."""

from dataclasses import dataclass

from colorcore.base.errors import IllegalMoveError
from colorcore.engine.game import Game
from colorcore.engine.moves import Move, Place, Score
from colorcore.engine.pieces import Card
from colorcore.engine.rules import Phase


@dataclass(frozen=True)
class Outcome:
    """The tile moves that lead to the same four sizes, and what each card would then score."""

    sizes: tuple[int, ...]
    card_points: dict[Card, int]
    moves: list[Move]


def refusal(game: Game, move: Move) -> str | None:
    """Why the move is illegal, as the rest of a sentence about it, or `None`."""
    try:
        game.copy().play(move)
    except IllegalMoveError as error:
        return str(error).removeprefix(f"{move} ")
    return None


def card_points(game: Game, hand: tuple[Card, ...]) -> dict[Card, int]:
    """What each card that the field allows would score, whoever is to move."""
    placements = game.board.placements
    if not placements:
        return {}
    # The engine judges cards only as a second action, so it is shown one with this field. The
    # field is moved to the origin, since play can carry it past the limits of a new position.
    q, r = placements[0].cell
    others = game.players - 1
    trial = Game.from_position(
        [Place(laid.tile, (laid.cell[0] - q, laid.cell[1] - r), laid.turn) for laid in placements],
        tiles=[()] * game.players,
        cards=[hand, *[0] * others],
        scores=[0] * game.players,
        phase=Phase.DISMANTLE,
        current_player=0,
        actions_left=1,
        rules=game.rules,
        seed=0,
    )
    moves = zip(trial.legal_moves(), trial.preview().points.tolist(), strict=True)
    return {move.card: points for move, points in moves if isinstance(move, Score)}


def outcomes(game: Game) -> list[Outcome]:
    """Every legal tile move, grouped by the sizes after it."""
    hand = game.cards(game.current_player)
    found: dict[tuple[int, ...], Outcome] = {}
    after_each = map(tuple, game.preview().sizes.tolist())
    for move, sizes in zip(game.legal_moves(), after_each, strict=True):
        if isinstance(move, Score):
            continue
        if sizes not in found:
            after = game.copy()
            after.play(move)
            found[sizes] = Outcome(sizes, card_points(after, hand), [])
        found[sizes].moves.append(move)
    return list(found.values())
