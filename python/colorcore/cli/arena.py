"""Play 2 to 4 bots against each other, and print their win rates."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryFile

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.cli import bot_specs, options, series
from colorcore.engine.rules import Rules
from colorcore.matches.arena import arena
from colorcore.matches.standings import Standings
from colorcore.records.files import write_atomically


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=bot_specs.HELP)
    parser.add_argument(
        "--games", type=int, default=100, help="rounded up to whole deals (default: 100)"
    )
    options.add_removal(parser)
    options.add_seed(parser)
    parser.add_argument(
        "--records", metavar="FOLDER", help="save the games there when all are over"
    )
    series.add_ray(parser)
    options.add_json(parser)


def _prepared(name: str) -> Path:
    """Fails now rather than after the games."""
    folder = Path(checks.path(name))
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.glob("game-*.json")):
        raise SetupError(f"{folder} holds games already: use another folder")
    TemporaryFile(dir=folder).close()
    return folder


def _save(standings: Standings, folder: Path) -> None:
    for number, record in enumerate(standings.records):
        seated = [standings.names[bot] for bot in standings.seats[number].argsort()]
        text = json.dumps({**json.loads(record), "bots": seated})
        write_atomically(folder / f"game-{number:06}.json", f"{text}\n".encode())


def run(arguments: Namespace) -> None:
    bots = [bot_specs.bot_from(spec) for spec in arguments.bots]
    folder = None if arguments.records is None else _prepared(arguments.records)
    with series.playing(arguments) as executor:
        standings = arena(
            bots,
            arguments.games,
            seed=arguments.seed,
            rules=Rules(arguments.removal),
            executor=executor,
            records=folder is not None,
        )
    result = {
        "bots": standings.names,
        "games": standings.games,
        "removal": arguments.removal,
        "seed": standings.seed,
        "win_rates": standings.win_rates.tolist(),
        "intervals": standings.intervals.tolist(),
        "mean_scores": standings.scores.mean(axis=0).tolist(),
    }
    try:
        if folder is not None:
            _save(standings, folder)
    finally:
        # A full disk should not cost the result too.
        print(json.dumps(result) if arguments.json else standings)
