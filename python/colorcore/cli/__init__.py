"""The `colorcore` command."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

from colorcore._native import VERSION
from colorcore.base.errors import ColorcoreError, one_line

# Each is a module of this package, with `configure(parser)` and `run(arguments)`.
COMMANDS = [
    "rollout",
    "replay",
    "review",
    "play",
    "track",
    "arena",
    "tournament",
    "selfplay",
    "bot",
]


class _Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviated flag would stop working on the day that a similar one is added.
        super().__init__(allow_abbrev=False, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {one_line(message)} (see --help)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="colorcore", description="An engine for the tile game Campos.")
    parser.add_argument("--version", action="version", version=f"colorcore {VERSION}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def _take_streams_as_they_are() -> None:
    """A service may start with a stream closed, and a name may have letters that one lacks."""
    for name, mode in ("stdin", "r"), ("stdout", "w"), ("stderr", "w"):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):
                stream.reconfigure(errors="replace")


def _drop_unwritable_output() -> None:
    """Keeps Python's last flush from complaining of a closed pipe or a full disk once more."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit status. An error is one line on standard error."""
    _take_streams_as_they_are()
    arguments = _parser().parse_args(argv)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("colorcore: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader, such as `head`, has gone.
        return 1
    except (ColorcoreError, OSError, ImportError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename is not None:
            message = f"{error.filename}: {error.strerror}"
        print(f"colorcore: {one_line(message)}", file=sys.stderr)
        return 1
    finally:
        _drop_unwritable_output()
    return 0
