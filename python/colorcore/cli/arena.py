"""Play 2 to 4 bots against each other, and print their win rates."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryFile

from colorcore import Rules, SetupError, arena
from colorcore.cli import bot_specs, options, series
from colorcore.records.files import write_atomically


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bots", nargs="+", metavar="BOT", help=bot_specs.HELP)
    parser.add_argument(
        "--games", type=int, default=100, help="rounded up to whole deals (default: 100)"
    )
    options.add_removal(parser)
    options.add_seed(parser)
    parser.add_argument("--records", type=Path, metavar="FOLDER", help="save every game there")
    series.add_ray(parser)
    options.add_json(parser)


def _prepare(folder: Path) -> None:
    """Fails now rather than after the games."""
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.glob("game-*.json")):
        raise SetupError(f"{folder} holds games already: use another folder")
    TemporaryFile(dir=folder).close()


def run(arguments: Namespace) -> None:
    bots, folder = [bot_specs.bot_from(spec) for spec in arguments.bots], arguments.records
    if folder is not None:
        _prepare(folder)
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
        for number, record in enumerate(standings.records):
            seated = [standings.names[bot] for bot in standings.seats[number].argsort()]
            text = json.dumps({**json.loads(record), "bots": seated})
            write_atomically(folder / f"game-{number:06}.json", f"{text}\n".encode())
    finally:
        # A full disk should not cost the result too.
        print(json.dumps(result) if arguments.json else standings)
