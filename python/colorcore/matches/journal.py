"""The finished games of an arena or a tournament, a line each, in the order in which they ended."""

import json
import os
import zlib
from collections.abc import Iterator, Sequence
from io import FileIO

from colorcore.base.errors import RecordError
from colorcore.matches.folder import Folder
from colorcore.matches.match import Ending

FORMAT = "colorcore-match"
FILE = "games.jsonl"

# A line is a game's record with two more keys at its end, so `Game.from_json` reads it.
_MATCH, _CHECK = b', "match": ', b', "check": '


class Journal:
    def __init__(self, folder: Folder, fingerprint: str) -> None:
        self._file, self._name = folder.root / FILE, folder.path / FILE
        self._key = zlib.crc32(fingerprint.encode())
        self._stream: FileIO | None = None

    def _line(self, body: bytes) -> bytes:
        return b'%b%b"%08x"}\n' % (body, _CHECK, zlib.crc32(body, self._key))

    def read(self) -> Iterator[tuple[int, Ending]]:
        """Each stored game. A last line that a kill cut short is dropped from the file."""
        if not self._file.exists():
            return
        whole = 0
        with self._file.open("rb") as stream:
            for place, line in enumerate(stream, 1):
                if not line.endswith(b"\n"):
                    os.truncate(self._file, whole)
                    return
                whole += len(line)
                body = line.rpartition(_CHECK)[0]
                if line.rstrip() != self._line(body).rstrip():
                    raise RecordError(
                        f"line {place} of {self._name} is damaged, or is not of this run: "
                        "delete it, and its game is played again"
                    )
                record, _, match = body.rpartition(_MATCH)
                found = json.loads(match)
                yield found["game"], (tuple(found["scores"]), f"{record.decode()}}}")

    def add(self, number: int, seated: Sequence[int], ending: Ending) -> None:
        scores, record = ending
        match = json.dumps({"game": number, "bots": seated, "scores": scores})
        line = self._line(record.removesuffix("}").encode() + _MATCH + match.encode())
        # Unbuffered, so that a kill loses nothing. A full disk may take a part of a line.
        self._stream = self._stream or self._file.open("ab", buffering=0)
        while line:
            line = line[self._stream.write(line) :]

    def close(self) -> None:
        if self._stream:
            with self._stream:
                os.fsync(self._stream.fileno())
