"""Play any number of bots at every table that they can form, and print their ratings."""

import math
import re
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from colorcore.base.errors import SetupError
from colorcore.bots import Bot
from colorcore.cli import bot_specs, contests, options, output
from colorcore.engine.rules import Rules
from colorcore.matches.standings import Ratings
from colorcore.matches.tournament import Tournament


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="[NAME=]BOT", help=bot_specs.HELP)
    options.add_players(parser)
    contests.add_options(parser)


def _named(entries: list[str]) -> dict[str, Bot]:
    bots = {}
    for entry in entries:
        named = not entry.startswith(bot_specs.PROGRAM) and re.fullmatch("([^:=]+)=(.*)", entry)
        name, spec = named.groups() if named else (entry, entry)
        if name in bots:
            raise SetupError(f"two bots are called {name!r}: name one, as in other={spec}")
        bots[name] = bot_specs.bot_from(spec)
    return bots


def run(arguments: Namespace) -> None:
    def as_json(ratings: Ratings) -> dict[str, Any]:
        rows = ratings.crosstable.tolist()
        return {
            "bots": ratings.names,
            "games": ratings.games,
            "players": arguments.players,
            "removal": arguments.removal,
            "seed": ratings.seed,
            "elo": ratings.elo.tolist(),
            "intervals": ratings.intervals.tolist(),
            "crosstable": [[None if math.isnan(part) else part for part in row] for row in rows],
        }

    with output.reserved(wanted=arguments.json) as out:
        bots, rules = _named(arguments.bots), Rules(arguments.removal)
        tournament = partial(Tournament, bots, arguments.games, arguments.players, rules, False)
        contests.run(arguments, tournament, as_json, out)
