"""The clock on a move, kept where another thread or process can read it."""

import pickle
import struct
import time
from collections.abc import Callable
from typing import Any

from colorcore.base.errors import BotError

# When the move is due, or 0, and the length of the charge that follows.
_HEAD = struct.Struct("dI")
DIAL_BYTES = 2**14
# A move that is only just late is left to report itself.
_GRACE = 0.1


class AbandonedError(Exception):
    """Nobody waits for this game any more."""


class Watch:
    """A stuck bot cannot report itself, so the charge against it is written before each move."""

    def __init__(self, give_up: Callable[[], bool] = bool, dial: Any = None) -> None:
        self.give_up = give_up
        self._dial = memoryview(bytearray(DIAL_BYTES) if dial is None else dial).cast("B")

    def start(self, seconds: float, charge: BotError) -> None:
        text = pickle.dumps(charge)
        self._dial[_HEAD.size : _HEAD.size + len(text)] = text
        _HEAD.pack_into(self._dial, 0, time.monotonic() + seconds, len(text))

    def stop(self) -> BotError | None:
        """The charge, if the move came too late."""
        late = self.overdue(grace=0)
        _HEAD.pack_into(self._dial, 0, 0, 0)
        return late

    def overdue(self, grace: float = _GRACE) -> BotError | None:
        due, length = head = _HEAD.unpack_from(self._dial)
        if not due or time.monotonic() <= due + grace:
            return None
        text = bytes(self._dial[_HEAD.size : _HEAD.size + length])
        # The move may have come meanwhile, and the next one's charge be half written.
        return pickle.loads(text) if length and head == _HEAD.unpack_from(self._dial) else None
