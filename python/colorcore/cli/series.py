"""What `arena` and `selfplay` share: where the games run, and how a failure is told."""

import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from colorcore.base.errors import ColorcoreError
from colorcore.matches.errors import BotError

if TYPE_CHECKING:
    from concurrent.futures import Executor


def add_ray(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--ray", metavar="ADDRESS", help="play on a running Ray cluster, such as auto or HOST:6379"
    )


@contextmanager
def playing(arguments: Namespace) -> Iterator["Executor | None"]:
    """Gives the executor. An error must fit one line, so a failed game's record goes to a file."""
    from concurrent.futures import BrokenExecutor

    with ExitStack() as stack:
        executor = None
        if arguments.ray is not None:
            from colorcore.adapters.ray import RayExecutor

            executor = stack.enter_context(RayExecutor(arguments.ray))
        try:
            yield executor
        except BotError as error:
            raise ColorcoreError(f"{error}{_kept(error.record)}") from error
        except BrokenExecutor as error:
            raise ColorcoreError(f"a worker was lost: {' '.join(str(error).split())}") from error


def _kept(record: str) -> str:
    try:
        with tempfile.NamedTemporaryFile(prefix="colorcore-", suffix=".json", delete=False) as file:
            file.write(f"{record}\n".encode())
    except OSError:
        return f"; the game so far is {record}"
    return f"; the game so far is in {file.name}"
