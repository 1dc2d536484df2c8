"""What `arena` and `tournament` share: their flags, the saved games, and printing a result."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from tempfile import TemporaryFile
from typing import Any, TextIO

from colorcore.base.errors import SetupError
from colorcore.cli import options, runs
from colorcore.competition import journal
from colorcore.competition.match import Listener, Saver, Summary
from colorcore.engine.rules import Rules
from colorcore.records.files import write_atomically
from colorcore.runner.folder import folder_named, holding


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--games",
        type=int,
        default=100,
        help="at a table, rounded up to whole deals (default: 100)",
    )
    options.add_removal(parser)
    options.add_seed(parser)
    parser.add_argument(
        "--path", metavar="FOLDER", help="keep the run there, so that the same command goes on"
    )
    parser.add_argument("--records", metavar="FOLDER", help="save each game there as it ends")
    runs.add_options(parser)
    options.add_json(parser)


def run(
    arguments: Namespace,
    play: Callable[..., Summary],
    as_json: Callable[[Summary], dict[str, Any]],
    out: TextIO,
) -> None:
    def show(summary: Summary) -> None:
        print(json.dumps(as_json(summary)) if arguments.json else summary, file=out)

    saved = arguments.records is not None and Saver(_saving(arguments.records, arguments.path))
    given = {"seed": arguments.seed, "rules": Rules(arguments.removal), "path": arguments.path}
    with runs.playing(arguments) as how:
        try:
            summary = play(arguments.games, records=saved, **given, **how)
        except BaseException as error:
            if (so_far := getattr(error, "standings", None)) is not None:
                show(so_far)
            raise
    show(summary)


@contextmanager
def _saving(records: str, path: str | None) -> Iterator[Listener]:
    """Saves each game in a file. It fails now rather than later, and never overwrites one."""
    folder = folder_named(records, "--records").absolute()
    run = None if path is None else folder_named(path, "--path")
    taken = SetupError(f"{records} holds games already: use another folder")

    def save(number: int, names: list[str], record: str) -> None:
        file = folder / f"game-{number:06}.json"
        text = f"{json.dumps({**json.loads(record), 'bots': names})}\n".encode()
        if not file.exists():
            write_atomically(file, text)
        elif file.read_bytes() != text:
            raise taken

    folder.mkdir(parents=True, exist_ok=True)
    # The run holds its own folder.
    with nullcontext() if run and run.exists() and run.samefile(folder) else holding(folder):
        if any(folder.glob("game-*.json")) and not (run and (run / journal.FILE).exists()):
            raise taken
        TemporaryFile(dir=folder).close()
        yield save
