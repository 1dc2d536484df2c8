"""Play 2 to 4 bots against each other, and print their win rates."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from colorcore.cli import bot_specs, matches, output
from colorcore.competition.arena import arena
from colorcore.competition.results import Standings


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=bot_specs.HELP)
    parser.add_argument(
        "--sprt",
        nargs=2,
        type=float,
        metavar=("ELO0", "ELO1"),
        help="stop once the first bot is shown to lead by the one or the other",
    )
    matches.add_options(parser)


def run(arguments: Namespace) -> None:
    def as_json(standings: Standings) -> dict[str, Any]:
        return {
            "bots": standings.names,
            "games": standings.games,
            "removal": arguments.removal,
            "seed": standings.seed,
            "win_rates": standings.win_rates.tolist(),
            "intervals": standings.intervals.tolist(),
            "mean_scores": standings.scores.mean(axis=0).tolist(),
            "by_seat": standings.by_seat.tolist(),
            "elo": standings.elo.tolist(),
            "elo_intervals": standings.elo_intervals.tolist(),
            "verdict": standings.verdict,
        }

    with output.reserved(wanted=arguments.json) as out:
        bots = [bot_specs.bot_from(spec) for spec in arguments.bots]
        matches.run(arguments, partial(arena, bots, sprt=arguments.sprt), as_json, out)
