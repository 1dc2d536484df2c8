"""The folder of a match: its finished games, a line each, in the order in which they ended."""

import json
import os
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from io import FileIO

from colorcore import _native
from colorcore.base.errors import RecordError
from colorcore.engine.game import Game
from colorcore.runner.changes import Answers, StoredGame
from colorcore.runner.folder import Folder

# The final scores by seat, and the record or "".
Ending = tuple[tuple[int, ...], str]

FILE = "games.jsonl"
# A line is a game's record with two more keys at its end, so `Game.from_json` reads it.
_MATCH = b', "match": '
_CHECK = b', "check": '


class Journal(Folder):
    FORMAT = "colorcore-match"
    PATTERN = FILE
    _stream: FileIO | None = None

    def _line(self, body: bytes) -> bytes:
        check = zlib.crc32(self._fingerprint.encode() + body)
        return b'%b%b"%08x"}\n' % (body, _CHECK, check)

    def read(self) -> Iterator[tuple[int, Ending]]:
        """Each stored game. A last line that a kill cut short is dropped from the file."""
        if not (file := self.root / FILE).exists():
            return
        with file.open("rb") as stream:
            for place, line in enumerate(stream, 1):
                if not line.endswith(b"\n"):
                    os.truncate(file, stream.tell() - len(line))
                    return
                body = line.rpartition(_CHECK)[0]
                if line.rstrip() != self._line(body).rstrip():
                    raise RecordError(
                        f"line {place} of {self.path / FILE} is damaged, or is not of this run: "
                        "delete it, and its game is played again"
                    )
                record, _, match = body.rpartition(_MATCH)
                found = json.loads(match)
                yield found["game"], (tuple(found["scores"]), f"{record.decode()}}}")

    def games(self) -> Iterator[StoredGame]:
        return ((number, partial(_answers, record)) for number, (_, record) in self.read())

    def add(self, number: int, seated: Sequence[int], ending: Ending) -> None:
        scores, record = ending
        match = json.dumps({"game": number, "bots": seated, "scores": scores})
        line = self._line(record.removesuffix("}").encode() + _MATCH + match.encode())
        # Unbuffered, so that a kill loses nothing. A full disk may take a part of a line.
        self._stream = self._stream or (self.root / FILE).open("ab", buffering=0)
        while line:
            line = line[self._stream.write(line) :]

    def close(self) -> None:
        if self._stream:
            with self._stream:
                os.fsync(self._stream.fileno())


def _answers(record: str) -> Answers:
    return [[action] for action in _native.played(Game.from_json(record))]
