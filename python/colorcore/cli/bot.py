"""Be a bot for another program: read a view's JSON on a line, and answer a move on a line."""

import sys
from argparse import ArgumentParser, Namespace
from typing import Any

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, explain
from colorcore.base.seeds import derive
from colorcore.cli import bot_specs, options, output
from colorcore.engine.game import View
from colorcore.engine.moves import Move
from colorcore.records.document import reading
from colorcore.runner.entrant import Entrant


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=bot_specs.HELP)
    options.add_seed(parser)


def _follows(view: View, last: View) -> bool:
    before, now = last.history, view.history
    return view.player == last.player and len(now) > len(before) and now[: len(before)] == before


def _move(bot: Any, view: View) -> Move:
    try:
        game = view.sample(0)
        game.play(bot.choose(view))
        return game.undo()
    except Exception as error:
        raise ColorcoreError(f"the bot gave no move: {explain(error)}") from error


def run(arguments: Namespace) -> None:
    seed = checks.seed(arguments.seed)
    # What the bot prints must not be taken for its move.
    with output.reserved() as answers:
        entrant = Entrant(bot_specs.bot_from(arguments.bot), 0)
        bot = last = None
        for place, line in enumerate(sys.stdin, 1):
            if not line.strip():
                continue
            with reading(f"line {place}"):
                view = View.from_json(line)
            # As in an arena, each game has a copy, whose seed does not depend on earlier games.
            if last is None or not _follows(view, last):
                bot = entrant.for_game(derive(seed, view.to_json(), 0))
            last = view
            print(_move(bot, view), file=answers, flush=True)
