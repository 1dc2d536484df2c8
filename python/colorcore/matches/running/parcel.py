"""A series on its way to the workers: its bots may be large, so each worker gets them once."""

import os
import pickle
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from colorcore.matches.series import Series

# Gives the pickled series, in a worker.
Fetch = Callable[[], bytes]

# Up to here it is cheaper to send it with every task.
_SMALL = 2**15


class Parcel:
    """In this process it is the series itself. Pickled, it is a key and a way to fetch the series.

    `share` puts bytes where every worker can fetch them. Without it they go into a temporary file.
    """

    def __init__(self, series: Series[Any], share: Callable[[bytes], Fetch] | None = None) -> None:
        self.series = series
        # Tells the tasks in this process's threads that nobody waits for them any more.
        self.closed = False
        self._key = os.urandom(16).hex()
        self._data: bytes | None = None
        self._file: Path | None = None
        # An executor pickles its tasks in a thread of its own.
        self._lock = threading.RLock()
        self._fetch = share(self._packed()) if share else None

    def _packed(self) -> bytes:
        with self._lock:
            self._data = self._data or pickle.dumps(self.series, pickle.HIGHEST_PROTOCOL)
            return self._data

    def enclosed(self) -> "Slip":
        """With the series inside, for a worker that cannot fetch it."""
        return Slip(self._key, partial(bytes, self._packed()))

    def known(self) -> "Slip":
        """The key alone, for workers that have the series."""
        return Slip(self._key, None)

    def __reduce__(self) -> tuple[type["Slip"], tuple[str, Fetch | None]]:
        with self._lock:
            if self._fetch is None and not self.closed:
                self._fetch = (
                    self.enclosed().fetch if len(self._packed()) < _SMALL else self._filed()
                )
            return Slip, (self._key, self._fetch)

    def _filed(self) -> Fetch:
        with tempfile.NamedTemporaryFile(prefix=f"colorcore-{self._key}", delete=False) as file:
            self._file = Path(file.name)
            file.write(self._packed())
        return partial(Path.read_bytes, self._file)

    def close(self) -> None:
        with self._lock:
            self.closed = True
            if self._file:
                self._file.unlink(missing_ok=True)


class Slip:
    """What a worker gets of a parcel."""

    def __init__(self, key: str, fetch: Fetch | None) -> None:
        self.key, self.fetch = key, fetch
