"""The list of a game's moves, as one screen has seen them."""

from colorcore import _native
from colorcore.engine.game import View
from colorcore.engine.moves import Place, Remove, move_named
from colorcore.table import chronicle
from colorcore.table.chronicle import Deed
from colorcore.web.spelling import encoded


def _entry(deed: Deed) -> str:
    player, move, tile, points = deed
    if tile is None:
        what = {"deed": "scored", "card": str(move), "points": points}
    else:
        what = {"deed": "laid" if isinstance(move, Place) else "removed", "tile": tile.tile.name}
    return encoded({"seat": player, "move": str(move), **what})


def _between(before: View, name: str, after: View) -> Deed:
    player, move = before.current_player, move_named(name)
    tile = move if isinstance(move, Place) else None
    if isinstance(move, Remove):
        tile = next(laid for laid in before.board.placements if laid.cell == move.cell)
    return Deed(player, move, tile, after.scores[player] - before.scores[player])


class Log:
    """Follows the views of one game, and replays it only if it has not gone on by just one move."""

    def __init__(self) -> None:
        self.deeds: list[Deed] = []
        self._entries: list[str] = []
        self._history: list[str] = []
        self._view: View | None = None

    def follow(self, view: View) -> None:
        history = _native.history(view)
        if self._view is not None and history and history[:-1] == self._history:
            self.deeds.append(_between(self._view, history[-1], view))
            self._entries.append(_entry(self.deeds[-1]))
        elif history != self._history:
            # Every game that fits a view has had the same movers, fields and scores.
            self.deeds = chronicle.deeds(view.sample(0))
            self._entries = list(map(_entry, self.deeds))
        self._history, self._view = history, view

    def to_json(self) -> str:
        return f"[{','.join(self._entries)}]"
