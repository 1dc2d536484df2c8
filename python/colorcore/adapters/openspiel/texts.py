"""A game of chance in words, as one player has seen it or with every card shown."""

from colorcore import _native

# By the id of a chance outcome.
DRAWS = (*_native.tile_names(), *_native.card_names())


def _lines(chance: _native.Chance, viewer: int | None) -> list[str]:
    """A line for each event. `None` sees every card."""
    lines = []
    for drawn, player, name in chance.events():
        if not drawn:
            lines.append(f"{player} plays {name}")
        elif player is None:
            lines.append(f"tile {name}")
        else:
            lines.append(f"{player} gets {name if viewer in (None, player) else '?'}")
    return lines


def recall(chance: _native.Chance, viewer: int) -> str:
    """Everything that the player has seen, in order."""
    return "\n".join([f"player {viewer}", *_lines(chance, viewer)])


def describe(chance: _native.Chance, viewer: int | None) -> str:
    """A drawing of the table; while a draw is due, the events so far."""
    game = chance.game()
    if game is None:
        return "\n".join([*_lines(chance, viewer), "a draw is due"])
    # Equal drawings can have different action ids, which the order of laying decides.
    laid = " ".join(move for move in _native.history(game) if "@" in move)
    return f"{game if viewer is None else game.view(viewer)}\nlaid: {laid}"
