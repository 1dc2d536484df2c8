"""Play many whole games, each from a fresh deal, and print how they went."""

import json
import time
from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from colorcore import _native
from colorcore.base import checks
from colorcore.base.progress import games_bar
from colorcore.cli import options
from colorcore.engine import rollout_arguments
from colorcore.engine.policy import NAMED

# The games between updates of the progress bar, times the nanoseconds that an action takes.
_CHUNK_COST = 16_000_000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--games", type=int, default=1_000_000, help="how many (default: 1000000)")
    options.add_players(parser)
    options.add_removal(parser)
    parser.add_argument(
        "--policy",
        type=str.lower,
        choices=list(NAMED),
        default="random",
        help="how every player chooses (default: random)",
    )
    options.add_seed(parser)
    parser.add_argument("--threads", type=int, help="how many (default: one for each core)")
    options.add_json(parser)


def _play(arguments: Namespace) -> dict[str, Any]:
    games = checks.integer("--games", arguments.games, 1, checks.MAX_GAMES)
    players = checks.players(arguments.players)
    settings = rollout_arguments.options(
        players, arguments.seed, arguments.policy, arguments.threads
    )
    wins, scores, actions = np.zeros(players), np.zeros(players), 0.0
    chunk = max(_CHUNK_COST // settings[1][0].cost, 200)
    start = time.perf_counter()
    with games_bar(games) as progress:
        for first in range(0, games, chunk):
            count = min(chunk, games - first)
            win_rates, mean_scores, mean_length = _native.tally_deals(
                players, (arguments.removal, None), (first, first + count), settings
            )
            wins += np.multiply(win_rates, count)
            scores += np.multiply(mean_scores, count)
            actions += mean_length * count
            progress.update(count)
    seconds = time.perf_counter() - start
    return {
        "games": games,
        "players": players,
        "removal": arguments.removal,
        "policy": arguments.policy,
        "seed": settings[0],
        "win_rates": (wins / games).tolist(),
        "mean_scores": (scores / games).tolist(),
        "mean_actions": actions / games,
        "seconds": seconds,
        "games_per_second": games / seconds,
    }


def run(arguments: Namespace) -> None:
    result = _play(arguments)
    if arguments.json:
        print(json.dumps(result))
        return
    print(
        "{games:,} {policy} games in {seconds:.2f} s: {games_per_second:,.0f} games a second, "
        "{mean_actions:.2f} actions a game (seed {seed})".format_map(result)
    )
    for player, (rate, score) in enumerate(
        zip(result["win_rates"], result["mean_scores"], strict=True)
    ):
        print(f"player {player}: wins {rate:.2%}, mean score {score:.3f}")
