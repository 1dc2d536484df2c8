"""A save is an ordinary record with one more key, `"seats"`."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict

from colorcore import records
from colorcore.base.errors import RecordError
from colorcore.engine.game import Game
from colorcore.records.document import Fields, parse, reading
from colorcore.table.seats import KINDS, Seat, seated

Saved = tuple[Game, tuple[Seat, ...] | None]


def write(game: Game, seats: Sequence[Seat]) -> bytes:
    record = {**json.loads(game.to_json()), "seats": list(map(asdict, seats))}
    return f"{json.dumps(record)}\n".encode()


def _is_a_seat(entry: object) -> bool:
    return isinstance(entry, Fields) and str(entry.get("kind")).strip().lower() in KINDS


def _seats(text: bytes, players: int) -> tuple[Seat, ...] | None:
    entries = parse(text).get("seats")
    # A record's other keys are its user's, so a "seats" of another shape is no fault.
    if not isinstance(entries, list) or not any(map(_is_a_seat, entries)):
        return None
    with reading('"seats"'):
        if len(entries) != players or not all(isinstance(seat, Fields) for seat in entries):
            raise RecordError(f"it must have an object for each of the {players} players")
        names = [seat.get("name", "") for seat in entries]
        return seated([seat["kind"] for seat in entries], names)


def read(text: bytes) -> Saved:
    """The game, and its seats if the record names them."""
    game = Game.from_json(text)
    return game, _seats(text, game.players)


def load(path: str | os.PathLike[str]) -> Saved:
    return records.load(path, read)
