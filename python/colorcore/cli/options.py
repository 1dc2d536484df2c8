"""The flags that several commands share."""

from argparse import ArgumentParser
from pathlib import Path

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.engine.rules import REMOVALS


def add_players(parser: ArgumentParser) -> None:
    parser.add_argument("--players", type=int, default=2, help="2 to 4 (default: 2)")


def add_removal(parser: ArgumentParser, default: str | None = "slide") -> None:
    parser.add_argument(
        "--removal",
        type=str.lower,
        choices=REMOVALS,
        default=default,
        help="the removal reading (default: slide)",
    )


def add_seed(parser: ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, help="0 to 2**64 - 1 (default: a fresh one)")


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def add_record(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a record, a view, or a tracker's file")


def check_output(out: str, record: str) -> None:
    out = checks.path(out)
    if Path(out).is_file() and Path(out).samefile(checks.path(record)):
        raise SetupError(f"{out} is the record itself; name another file to write")
