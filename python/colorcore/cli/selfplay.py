"""Write a bot's games against itself as training data. The same command resumes a run."""

import json
from argparse import ArgumentParser, Namespace

from colorcore.cli import bot_specs, options, output, runs
from colorcore.data.selfplay import selfplay
from colorcore.data.shards import ShardFolder
from colorcore.engine.rules import Rules


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help=bot_specs.HELP)
    parser.add_argument("folder", metavar="FOLDER", help="where the shards go")
    parser.add_argument("--games", type=int, default=1000, help="default: 1000")
    options.add_players(parser)
    options.add_removal(parser)
    parser.add_argument(
        "--seed", type=int, help="0 to 2**64 - 1 (default: the stored one, or a fresh one)"
    )
    parser.add_argument(
        "--temperature", type=float, default=1.0, help="0 plays the most visited move (default: 1)"
    )
    runs.add_options(parser)
    options.add_json(parser)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count > 1)}"


def run(arguments: Namespace) -> None:
    with output.reserved(wanted=arguments.json):
        bot = bot_specs.bot_from(arguments.bot)
        with runs.playing(arguments) as how:
            shards = selfplay(
                bot,
                arguments.games,
                arguments.folder,
                players=arguments.players,
                rules=Rules(arguments.removal),
                seed=arguments.seed,
                temperature=arguments.temperature,
                **how,
            )
    settings = ShardFolder(arguments.folder).manifest()
    if arguments.json:
        print(json.dumps({**settings, "shards": [str(shard) for shard in shards]}))
    else:
        print(
            f"{arguments.folder} holds {_counted(arguments.games, 'game')} of {settings['bot']} "
            f"in {_counted(len(shards), 'shard')} (seed {settings['seed']})"
        )
