"""A save is an ordinary record with one more key, `"seats"`."""

import json
import os
from collections.abc import Sequence
from dataclasses import asdict

from colorcore import records
from colorcore.errors import ColorcoreError
from colorcore.game import Game
from colorcore.records.document import Fields, parse
from colorcore.table.seats import Seat, seated

Saved = tuple[Game, tuple[Seat, ...] | None]


def write(game: Game, seats: Sequence[Seat]) -> bytes:
    record = {**json.loads(game.to_json()), "seats": list(map(asdict, seats))}
    return f"{json.dumps(record)}\n".encode()


def _seats(text: bytes, players: int) -> tuple[Seat, ...] | None:
    # A record's other keys are its user's, so a "seats" of another shape is no fault.
    try:
        entries = parse(text)["seats"]
        if len(entries) == players and all(isinstance(entry, Fields) for entry in entries):
            return seated([seat["kind"] for seat in entries], [seat["name"] for seat in entries])
    except (ColorcoreError, TypeError):
        pass
    return None


def read(text: bytes) -> Saved:
    """The game, and its seats if the record names them."""
    game = Game.from_json(text)
    return game, _seats(text, game.players)


def load(path: str | os.PathLike[str]) -> Saved:
    return records.load(path, read)
