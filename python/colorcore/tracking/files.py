"""Reading a file that may be a record, a view or a tracker's, for the commands that take any."""

import os

from colorcore import records
from colorcore.base.errors import ColorcoreError
from colorcore.engine.game import Game, View
from colorcore.records.document import parse
from colorcore.records.formats import VIEW
from colorcore.table import saves
from colorcore.table.seats import PERSON, seated
from colorcore.tracking.tracker import FORMAT, Tracker
from colorcore.tracking.typed import YOU

# The header in which the terminal keeps the players' names.
NAMES = "names"


def names_of(tracker: Tracker) -> list[str]:
    """The headers are the user's, so `"names"` of another shape are no fault."""
    given = tracker._headers.get(NAMES)
    seats = range(tracker._players)
    usual = [YOU if seat == tracker._player else f"player {seat}" for seat in seats]
    try:
        seats_named = seated([PERSON] * len(usual), given if isinstance(given, list) else usual)
    except (ColorcoreError, TypeError):
        return usual
    return [seat.name for seat in seats_named]


def _read(text: bytes) -> tuple[Game | View, list[str]]:
    kind = str(parse(text).get("format")).strip().lower()
    if kind == FORMAT:
        tracker = Tracker._from_json(text)
        return tracker._last_view, names_of(tracker)
    if kind == VIEW:
        view = View.from_json(text)
        return view, view._names(None)
    game, seats = saves.read(text)
    return game, game._names([seat.name for seat in seats] if seats else None)


def load_game_or_view(path: str | os.PathLike[str]) -> tuple[Game | View, list[str]]:
    """With the players' names."""
    return records.load(path, _read)
