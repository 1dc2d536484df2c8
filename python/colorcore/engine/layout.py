"""A position made by hand, as plain data for the core, which checks it against the rules."""

from collections.abc import Iterable
from typing import Any

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.engine.moves import Place
from colorcore.engine.pieces import CARDS, Card, Tile
from colorcore.engine.rules import Phase


def _by_player(name: str, entries: object) -> list[Any]:
    """Counted before any entry is read, so that a huge table is refused quickly."""
    found = checks.items(name, entries, ordered=True)
    if not 2 <= len(found) <= 4:
        raise SetupError(f"{name} needs one entry for each of 2 to 4 players, not {len(found)}")
    return found


def _hand(cards: object) -> list[str] | int:
    if isinstance(cards, Iterable):
        return checks.names("a player's cards", cards, Card)
    return checks.integer("a number of unknown cards", cards, 0, len(CARDS))


def checked_layout(
    *,
    board: object,
    tiles: object,
    cards: object,
    scores: object,
    phase: object,
    current_player: object,
    actions_left: object = 2,
    played_cards: object = (),
) -> dict[str, Any]:
    """The arguments of `Game.from_position`, with their types checked and their values spelt."""
    hands, points = _by_player("tiles", tiles), _by_player("scores", scores)
    return {
        "board": checks.names("board", board, Place),
        "tiles": [checks.names("a player's tiles", hand, Tile) for hand in hands],
        "cards": [_hand(hand) for hand in _by_player("cards", cards)],
        "scores": [checks.integer("a score", score, 0, _native.MAX_SCORE) for score in points],
        "phase": checks.word("phase", phase, [Phase.BUILD.value, Phase.DISMANTLE.value]),
        "current_player": checks.integer("current_player", current_player, 0, len(hands) - 1),
        "actions_left": checks.integer("actions_left", actions_left, 1, 2),
        "played_cards": checks.names("played_cards", played_cards, Card),
    }
