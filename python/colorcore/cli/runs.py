"""What `arena`, `tournament` and `selfplay` share: where games run, and how a failure is told."""

import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from typing import Any

from colorcore.base.errors import BotError, ColorcoreError


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--workers", type=int, help="how many cores to use (default: all)")
    parser.add_argument(
        "--move-seconds", type=float, metavar="SECONDS", help="the longest that a bot may take"
    )
    parser.add_argument(
        "--parallel-games",
        type=int,
        default=1,
        metavar="GAMES",
        help="how many games a worker plays in step, for a bot with analyze_many (default: 1)",
    )
    parser.add_argument(
        "--allow-changed-bots",
        action="store_true",
        help="go on in a folder although a bot's code or weights have changed",
    )
    parser.add_argument(
        "--ray",
        metavar="ADDRESS",
        help="play on a running Ray cluster: auto or HOST:6379 from one of its nodes, "
        "ray://HOST:10001 from any other machine",
    )


@contextmanager
def playing(arguments: Namespace) -> Iterator[dict[str, Any]]:
    """Gives the flags as arguments. An error must fit a line, so a failed game goes to a file."""
    names = "workers", "move_seconds", "parallel_games", "allow_changed_bots"
    how = {name: getattr(arguments, name) for name in names}
    with ExitStack() as stack:
        if arguments.ray is not None:
            from colorcore.adapters.ray import RayExecutor

            how["executor"] = stack.enter_context(RayExecutor(arguments.ray))
        try:
            yield how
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
