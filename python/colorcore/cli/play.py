"""Play against bots or other people, in a browser or in the terminal."""

import re
import sys
from argparse import ArgumentParser, Namespace

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.cli import bot_specs, options
from colorcore.engine.game import Game
from colorcore.engine.rules import Rules
from colorcore.table import saves, terminal
from colorcore.table.bot_registry import MOVE_SECONDS, BotRegistry
from colorcore.table.seats import KINDS
from colorcore.table.session import Table
from colorcore.web.serving import PORT, open_table, require_web

# A comma, unless a bot's next setting follows it or a command has it in quotes.
_NEXT_SEAT = re.compile(
    rf""",(?!\s*(?!{bot_specs.PROGRAM}|{bot_specs.POLICY})\w+\s*=)(?=(?:[^"']|"[^"]*"|'[^']*')*$)"""
)
_OWN_BOT = re.compile(r"\s*[\w.]+:[\w.]+:")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?", help="a saved game to go on with")
    parser.add_argument(
        "--seats",
        metavar="A,B",
        help=f"2 to 4 of {', '.join(KINDS)} or any bot, with commas (default: person,medium). "
        "A guest gets a link of their own",
    )
    parser.add_argument(
        "--bot",
        metavar="SPEC",
        action="append",
        default=[],
        help=f"offer one more bot, for new and stored games: {bot_specs.HELP}",
    )
    parser.add_argument(
        "--move-seconds",
        type=float,
        default=MOVE_SECONDS,
        metavar="S",
        help=f"the longest that a bot of yours may take (default: {MOVE_SECONDS:g})",
    )
    parser.add_argument("--hints", action="store_true", help="allow hints, even with guests")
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
    parser.add_argument(
        "--store", metavar="FILE", help="the database of games (default: in your data folder)"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the table's address")


def _split(specs: str) -> list[str]:
    seats: list[str] = []
    for part in _NEXT_SEAT.split(specs):
        # A bot of the user's own that has settings may have one called `policy`.
        if seats and part.lstrip().startswith(bot_specs.POLICY) and _OWN_BOT.match(seats[-1]):
            seats[-1] += f",{part}"
        else:
            seats.append(part)
    return seats


def _seat(spec: str) -> object:
    """A kind of seat as it is, and the bot that anything else names."""
    spec = spec.strip()
    if spec.isidentifier() and spec not in bot_specs.BUILT_IN:
        try:
            return checks.word("a seat", spec, KINDS)
        except SetupError as error:
            raise SetupError(f"{error}; or else a bot: {bot_specs.HELP}") from None
    return bot_specs.bot_from(spec)


def _table(arguments: Namespace, bots: BotRegistry) -> Table:
    specs = arguments.seats
    hints = arguments.hints or None
    seats = None if specs is None else bots.seat(map(_seat, _split(specs)))
    for spec in arguments.bot:
        bots.offer(bot_specs.bot_from(spec))
    if arguments.file is None:
        rules = Rules(arguments.removal or "slide")
        game = Game(len(seats) if seats else 2, seed=arguments.seed, rules=rules)
        return Table.opened(game, seats, arguments.seed, hints)
    if arguments.removal is not None:
        raise SetupError("--removal cannot be changed in a saved game")
    game, saved_seats = saves.load(arguments.file)
    return bots.check(Table.opened(game, seats or saved_seats, arguments.seed, hints))


def _can_serve() -> bool:
    try:
        require_web()
    except ModuleNotFoundError as error:
        print(f"colorcore: playing in the terminal, since {error}", file=sys.stderr)
        return False
    return True


def run(arguments: Namespace) -> None:
    port = checks.integer("--port", arguments.port, 0, 65535)
    store = None if arguments.store is None else checks.path(arguments.store)
    if arguments.terminal and store is not None:
        raise SetupError("--store is for the browser; in the terminal, save keeps a game")
    bots = BotRegistry(arguments.move_seconds)
    table = _table(arguments, bots)
    if store is not None:
        # The terminal would store nothing.
        require_web()
    if arguments.terminal or not _can_serve():
        terminal.play(table, bots)
        return
    wishes = (arguments.file, arguments.seats, arguments.removal, arguments.seed)
    wanted = table if any(wish is not None for wish in wishes) else None
    if arguments.hints and wanted is None:
        raise SetupError("--hints needs --seats or a file; for a game of its own, the page asks")
    browser = not arguments.no_browser
    open_table(wanted, bots, arguments.host, port, store, browser=browser, block=True)
