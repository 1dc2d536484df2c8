"""Leaving nothing behind when this process dies, even by a signal that it cannot handle."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

_private: set[int] = set()


def keep_from_forks(descriptor: int) -> int:
    """A forked child closes it at once. Here, close it with `close_private`."""
    _private.add(descriptor)
    return descriptor


def close_private(descriptor: int) -> None:
    with suppress(KeyError):
        _private.remove(descriptor)
        os.close(descriptor)


def _close_all() -> None:
    while _private:
        os.close(_private.pop())


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_close_all)


class Guard:
    """A shell that runs `command` if this process ends before `close`. Windows has none.

    It waits for the end of a pipe that only this process holds. `$1` is the `argument`, and `$line`
    is what it was told.
    """

    def __init__(self, command: str, argument: str = "") -> None:
        self._shell: subprocess.Popen[bytes] | None = None
        theirs, self._pipe = os.pipe()
        keep_from_forks(self._pipe)
        script = f"trap '' HUP INT TERM; read line; read _; {command}"
        # In a process group of its own, it is spared the signals for this process's.
        with suppress(FileNotFoundError), os.fdopen(theirs, "rb") as lines:
            self._shell = subprocess.Popen(
                ["/bin/sh", "-c", script, "colorcore", argument],
                stdin=lines,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=None if sys.platform == "win32" else 0,
            )

    @property
    def group(self) -> int | None:
        """Its process group, for `Popen` to put a program into."""
        return None if sys.platform == "win32" else self._shell.pid if self._shell else 0

    def tell(self, line: str) -> None:
        with suppress(OSError):
            os.write(self._pipe, f"{line}\n".encode())

    def close(self) -> None:
        if self._shell:
            self._shell.kill()
            self._shell.wait()
        close_private(self._pipe)


@contextmanager
def temporary_file(data: bytes) -> Iterator[Path]:
    """A file that only this user can read, until the block or the process ends."""
    path = Path(tempfile.gettempdir(), f"colorcore-{os.urandom(16).hex()}")
    with closing(Guard('command -p rm -f -- "$1"', str(path))):
        try:
            path.touch(0o600, exist_ok=False)
            path.write_bytes(data)
            yield path
        finally:
            with suppress(OSError):
                path.unlink()
