"""Files: read within a limit, and written so that a failure or a kill leaves the old one whole."""
# `Path` would drop the slash that ends the name of a folder, and take "" for ".".
# ruff: noqa: PTH119, PTH123

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TypeVar

from colorcore.base import checks
from colorcore.records.document import MAX_BYTES, reading

Stored = TypeVar("Stored")


def load(path: str | os.PathLike[str], read: Callable[[bytes], Stored]) -> Stored:
    """What `read` makes of the file. An error names the file."""
    name = checks.path(path)
    with open(name, "rb") as stream:
        data = stream.read(MAX_BYTES + 1)
    with reading(name):
        return read(data)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Gives a new file that takes the place of `path` once the block has ended without an error."""
    name = checks.path(path)
    given = Path(name)
    if os.path.basename(name) in ("", ".", "..") or (given.exists() and not given.is_file()):
        # A pipe or a device cannot be replaced, and a folder's name gets the system's own error.
        with open(name, "wb") as stream:
            yield stream
        return
    # `Path.resolve` raises `RuntimeError` on a loop of links before Python 3.13.
    target = Path(os.path.realpath(given))
    if target.exists() and not os.access(target, os.W_OK):
        # Replacing would succeed, as it asks only the folder's permission.
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), name)
    draft = target.with_name(f".{target.name[:32]}.{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            with suppress(FileNotFoundError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        # Name the user's file, not the draft. Another file's error is the block's own.
        if error.errno is None or error.filename not in (None, str(draft), str(target)):
            raise
        raise OSError(error.errno, error.strerror, name) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    with replacing(path) as stream:
        stream.write(data)
