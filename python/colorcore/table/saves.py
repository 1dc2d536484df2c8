"""A save is an ordinary record with one more key, `"seats"`."""

import json
import os
from collections.abc import Sequence

from colorcore import records
from colorcore.base.errors import RecordError
from colorcore.engine.game import Game
from colorcore.records.document import Fields, parse, reading
from colorcore.table.seats import KINDS, Seat, seated

Saved = tuple[Game, tuple[Seat, ...] | None]
# The kind of a bot of the host's, and the key that says which.
_BOT = "bot"


def _entry(seat: Seat) -> dict[str, str]:
    if seat.kind in KINDS:
        return {"name": seat.name, "kind": seat.kind}
    return {"name": seat.name, "kind": _BOT, _BOT: seat.kind}


def write(game: Game, seats: Sequence[Seat]) -> bytes:
    record = {**json.loads(game.to_json()), "seats": list(map(_entry, seats))}
    return f"{json.dumps(record)}\n".encode()


def _hosts_bot(entry: Fields) -> str | None:
    bot = entry.get(_BOT) if entry.get("kind") == _BOT else None
    return bot if isinstance(bot, str) else None


def _is_a_seat(entry: object) -> bool:
    if not isinstance(entry, Fields):
        return False
    return str(entry.get("kind")).strip().lower() in KINDS or _hosts_bot(entry) is not None


def _seats(text: bytes, players: int) -> tuple[Seat, ...] | None:
    entries = parse(text).get("seats")
    # A record's other keys are its user's, so a "seats" of another shape is no fault.
    if not isinstance(entries, list) or not any(map(_is_a_seat, entries)):
        return None
    with reading('"seats"'):
        if len(entries) != players or not all(isinstance(seat, Fields) for seat in entries):
            raise RecordError(f"it must have an object for each of the {players} players")
        kinds = [_hosts_bot(seat) or seat["kind"] for seat in entries]
        names = [seat.get("name", "") for seat in entries]
        return seated(kinds, names, list(filter(None, map(_hosts_bot, entries))))


def read(text: bytes) -> Saved:
    """The game, and its seats if the record names them."""
    game = Game.from_json(text)
    return game, _seats(text, game.players)


def load(path: str | os.PathLike[str]) -> Saved:
    return records.load(path, read)
