"""Keeping standard output for a command's answer, while users' bots run."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import TextIO


def _descriptor(stream: TextIO) -> int | None:
    try:
        return stream.fileno()
    except (OSError, ValueError):
        return None


@contextmanager
def reserved(*, wanted: bool = True) -> Iterator[TextIO]:
    """Gives standard output. If `wanted`, all else that is printed goes to standard error."""
    out = sys.stdout
    with ExitStack() as stack:
        if wanted:
            stack.enter_context(redirect_stdout(sys.stderr))
        # Child processes and native code write to the descriptor, whatever `sys.stdout` is.
        if wanted and _descriptor(out) == 1 and (log := _descriptor(sys.stderr)) is not None:
            out.flush()
            kept = stack.enter_context(
                os.fdopen(os.dup(1), "w", encoding=out.encoding, errors=out.errors)
            )
            stack.callback(os.dup2, kept.fileno(), 1)
            stack.callback(out.flush)
            os.dup2(log, 1)
            out = kept
        yield out
