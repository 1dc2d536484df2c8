"""Play against bots or other people, in a browser or in the terminal."""

import sys
from argparse import ArgumentParser, Namespace

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.base.extras import require
from colorcore.cli import options
from colorcore.engine.game import Game
from colorcore.engine.rules import Rules
from colorcore.table import saves, terminal
from colorcore.table.seats import KINDS, seated
from colorcore.table.session import Table

PORT = 8642


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help="a saved game to go on with")
    parser.add_argument(
        "--seats",
        metavar="A,B",
        help=f"2 to 4 of {', '.join(KINDS)}, with commas (default: person,medium)",
    )
    options.add_removal(parser)
    parser.set_defaults(removal=None)
    options.add_seed(parser)
    parser.add_argument("--terminal", action="store_true", help="play here, not in a browser")
    parser.add_argument(
        "--port", type=int, default=PORT, help=f"0 takes any free one (default: {PORT})"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the table's address")


def _table(arguments: Namespace) -> Table:
    seats = None if arguments.seats is None else seated(arguments.seats.split(","))
    if arguments.file is None:
        rules = Rules(arguments.removal or "slide")
        game = Game(len(seats) if seats else 2, seed=arguments.seed, rules=rules)
        return Table(game, seats, arguments.seed)
    if arguments.removal is not None:
        raise SetupError("--removal cannot be changed in a saved game")
    game, saved_seats = saves.load(arguments.file)
    return Table(game, seats or saved_seats, arguments.seed)


def _can_serve() -> bool:
    try:
        for library in ("starlette", "uvicorn"):
            require(library, "web")
    except ModuleNotFoundError as error:
        print(f"colorcore: playing in the terminal, since {error}", file=sys.stderr)
        return False
    return True


def run(arguments: Namespace) -> None:
    port, table = checks.integer("--port", arguments.port, 0, 65535), _table(arguments)
    if arguments.terminal or not _can_serve():
        terminal.play(table)
        return
    from colorcore.web.server import serve

    wishes = (arguments.file, arguments.seats, arguments.removal, arguments.seed)
    is_wanted = any(wish is not None for wish in wishes)
    serve(table if is_wanted else None, arguments.host, port, browser=not arguments.no_browser)
