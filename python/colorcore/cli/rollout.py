"""Play many whole games, each from a fresh deal, and print how they went."""

import json
import time
from argparse import ArgumentParser, Namespace
from typing import Any

import numpy as np

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.base.progress import games_bar
from colorcore.cli import options
from colorcore.engine import rollout_arguments
from colorcore.engine.policy import NAMED, Policy

# The games between updates of the progress bar, times the nanoseconds that an action takes.
_CHUNK_COST = 16_000_000


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--games", type=int, help="how many (default: 1000000 uniform games, or else 10000)"
    )
    options.add_players(parser)
    options.add_removal(parser)
    parser.add_argument(
        "--policy",
        nargs="+",
        default=["random"],
        help=f"how the players choose: {', '.join(NAMED)}, or a file from Policy.save; "
        "one for all seats, or one for each (default: random)",
    )
    options.add_seed(parser)
    parser.add_argument("--threads", type=int, help="how many (default: one for each core)")
    options.add_json(parser)


def _policy(given: str) -> tuple[str, Policy]:
    """A name wins over a file of that name, which can be given as `./NAME`."""
    if (name := given.strip().lower()) in NAMED:
        return name, NAMED[name]
    try:
        return given, Policy.load(given)
    except FileNotFoundError:
        known = f"{', '.join(NAMED)} or a policy's file"
        raise SetupError(f"--policy must be {known}, and there is no file {given!r}") from None


def _play(arguments: Namespace) -> dict[str, Any]:
    names, policies = zip(*map(_policy, arguments.policy), strict=True)
    games = 1_000_000 if set(names) == {"random"} else 10_000
    if arguments.games is not None:
        games = checks.integer("--games", arguments.games, 1, checks.MAX_GAMES)
    players = checks.players(arguments.players)
    seats = policies if len(policies) > 1 else policies[0]
    settings = rollout_arguments.options(players, arguments.seed, seats, arguments.threads)
    wins = np.zeros(players)
    scores = np.zeros(players)
    actions = 0.0
    chunk = max(_CHUNK_COST // max(core.cost for core in settings[1]), 200)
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
        "policy": " against ".join(names),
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
