"""Play any number of bots at every table that they can form, and print their ratings."""

import re
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

import numpy as np

from colorcore.base.errors import SetupError
from colorcore.bots import Bot
from colorcore.cli import bot_specs, matches, options, output
from colorcore.competition.arena import tournament
from colorcore.competition.results import Ratings
from colorcore.competition.statistics import Floats


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="[NAME=]BOT", help=bot_specs.HELP)
    options.add_players(parser)
    matches.add_options(parser)


def _named(entries: list[str]) -> dict[str, Bot]:
    bots = {}
    for entry in entries:
        named = not bot_specs.is_unnamed(entry) and re.fullmatch("([^:=]+)=(.*)", entry)
        name, spec = named.groups() if named else (entry, entry)
        if name in bots:
            raise SetupError(f"two bots are called '{name}': name one, as in other={spec}")
        bots[name] = bot_specs.bot_from(spec)
    return bots


def _listed(array: Floats) -> Any:
    """JSON has `null`, and no NaN."""
    return np.where(np.isnan(array), np.array(None), array).tolist()


def run(arguments: Namespace) -> None:
    def as_json(ratings: Ratings) -> dict[str, Any]:
        return {
            "bots": ratings.names,
            "games": ratings.games,
            "players": arguments.players,
            "removal": arguments.removal,
            "seed": ratings.seed,
            "elo": _listed(ratings.elo),
            "intervals": _listed(ratings.intervals),
            "crosstable": _listed(ratings.crosstable),
        }

    with output.reserved(wanted=arguments.json) as out:
        play = partial(tournament, _named(arguments.bots), players=arguments.players)
        matches.run(arguments, play, as_json, out)
