"""A save is an ordinary record with one more header, `"seats"`."""

import json
import os
from collections.abc import Sequence
from typing import Any

from colorcore import records
from colorcore.base.errors import RecordError
from colorcore.engine.game import Game
from colorcore.records.document import Fields, parse, reading
from colorcore.table.seats import KINDS, Seat, seated

Saved = tuple[Game, tuple[Seat, ...] | None]
# The seats go under the second key if the first holds something of the user's.
_SEATS = "seats"
_TABLE_SEATS = "table_seats"
# The kind of a bot of the host's, and the key that says which.
_BOT = "bot"


def _hosts_bot(entry: Fields) -> str | None:
    bot = entry.get(_BOT) if entry.get("kind") == _BOT else None
    return bot if isinstance(bot, str) else None


def _is_a_seat(entry: object) -> bool:
    if not isinstance(entry, Fields):
        return False
    return str(entry.get("kind")).strip().lower() in KINDS or _hosts_bot(entry) is not None


def _key_of_seats(record: Fields) -> str | None:
    """The headers are the user's, so a `"seats"` of another shape is no fault."""
    for key in (_SEATS, _TABLE_SEATS):
        entries = record.get(key)
        if isinstance(entries, list) and any(map(_is_a_seat, entries)):
            return key
    return None


def _entry(seat: Seat, old: object) -> dict[str, Any]:
    """With whatever else the user has noted in the seat's old entry."""
    notes = {}
    if isinstance(old, Fields):
        notes = old.others(["name", "kind", _BOT] if _hosts_bot(old) else ["name", "kind"])
    if seat.kind in KINDS:
        return {"name": seat.name, "kind": seat.kind, **notes}
    return {"name": seat.name, "kind": _BOT, **notes, _BOT: seat.kind}


def write(game: Game, seats: Sequence[Seat]) -> bytes:
    headers = parse(json.dumps(game.headers))
    if key := _key_of_seats(headers):
        old = dict(enumerate(headers[key]))
        [key] = headers.spellings(key)
    else:
        old = {}
        key = _SEATS if game.headers.get(_SEATS) is None else _TABLE_SEATS
    entries = [_entry(seat, old.get(place)) for place, seat in enumerate(seats)]
    return f"{records.write_game(game, {**game.headers, key: entries})}\n".encode()


def _seats(record: Fields, players: int) -> tuple[Seat, ...] | None:
    if (key := _key_of_seats(record)) is None:
        return None
    entries = record[key]
    with reading(f'"{key}"'):
        if len(entries) != players or not all(isinstance(seat, Fields) for seat in entries):
            raise RecordError(f"it must have an object for each of the {players} players")
        kinds = [_hosts_bot(seat) or seat["kind"] for seat in entries]
        names = [seat.get("name", "") for seat in entries]
        return seated(kinds, names, list(filter(None, map(_hosts_bot, entries))))


def read(text: str | bytes) -> Saved:
    """The game, and its seats if the record names them."""
    game = Game.from_json(text)
    return game, _seats(parse(text), game.players)


def load(path: str | os.PathLike[str]) -> Saved:
    return records.load(path, read)
