"""The clock on a move, kept where another thread or process can read it."""

import pickle
import struct
import time
from collections.abc import Callable
from typing import Any

# When the move is due, or 0, and the length of the pickle that follows.
_HEAD = struct.Struct("dI")
DIAL_BYTES = 4096
# A move that is only just late is left to report itself.
_GRACE = 0.1


class AbandonedError(Exception):
    """Nobody waits for this game any more."""


class OverdueError(Exception):
    """A move has not come in time. The arguments are its game's number, and the ids played."""


class Watch:
    """A stuck bot cannot report itself, so where its game stands is written before each move."""

    def __init__(self, give_up: Callable[[], bool] = bool, dial: Any = None) -> None:
        self.give_up = give_up
        self._dial = bytearray(DIAL_BYTES) if dial is None else dial
        self._due = 0.0

    def start(self, seconds: float, number: int, played: list[int]) -> None:
        text = pickle.dumps((number, played))
        self._dial[_HEAD.size : _HEAD.size + len(text)] = text
        self._due = time.monotonic() + seconds
        _HEAD.pack_into(self._dial, 0, self._due, len(text))

    def stop(self) -> bool:
        """Whether the move came too late."""
        _HEAD.pack_into(self._dial, 0, 0, 0)
        return time.monotonic() > self._due

    def overdue(self) -> OverdueError | None:
        due, length = head = _HEAD.unpack_from(self._dial)
        if not (due and length) or time.monotonic() <= due + _GRACE:
            return None
        text = self._dial[_HEAD.size : _HEAD.size + length]
        # The move may have come meanwhile, and the next one be half written.
        return OverdueError(*pickle.loads(text)) if head == _HEAD.unpack_from(self._dial) else None
