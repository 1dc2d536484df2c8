"""The figures of the guide "Your own search": what each call costs, and how the examples play.

    python -m benches.own_search [calls] [python] [batch] [numba] [--games N] [--seed S]

It runs on one core and goes by CPU time, so other work on the machine matters little.
"""

import importlib
import os
import random
import time
from argparse import ArgumentParser
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numba
import numpy as np

import colorcore as cc
import colorcore.adapters.numba
from benches.strength import positions
from colorcore.cli.bot_specs import bot_from

SECONDS = 0.02
EXAMPLES = ["python", "batch", "numba"]
REPEATS = 50


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def copy_and_play(game: Any, view: Any, action: int) -> Any:
    game.copy().play(action)


def forecast(game: Any, view: Any, action: int) -> Any:
    return game.rollout(1, seed=1, policy="greedy", max_actions=0)


# Each takes a game, its mover's view and a legal action.
CALLS: dict[str, Callable[[Any, Any, int], Any]] = {
    "copy() and play()": copy_and_play,
    "actions": lambda game, view, action: game.actions[0],
    "legal_actions()": lambda game, view, action: game.legal_actions(),
    "key()": lambda game, view, action: game.key(),
    "view()": lambda game, view, action: game.view(0),
    "sample()": lambda game, view, action: view.sample(1),
    "preview()": lambda game, view, action: game.preview(),
    "outcomes(features=False)": lambda game, view, action: game.outcomes(features=False),
    "outcomes()": lambda game, view, action: game.outcomes(),
    "uniform rollout": lambda game, view, action: game.rollout(1, seed=1),
    "greedy rollout": lambda game, view, action: game.rollout(1, seed=1, policy="greedy"),
    "the network's forecast": forecast,
}


def batch_calls(games: list[cc.Game]) -> dict[str, Callable[[], object]]:
    batch = cc.GameBatch.from_games(games, autoreset=False)
    rows, actions = np.arange(len(games)), batch.policy_actions()
    view = games[len(games) // 2].view(0)
    return {
        "copy() and play()": lambda: batch.take(rows).step(actions),
        "legal_actions()": batch.legal_actions,
        "key()": batch.keys,
        "sample()": partial(view.samples, len(games), seed=1),
        "preview()": batch.preview,
        "outcomes(features=False)": partial(batch.outcomes, features=False),
        "outcomes()": batch.outcomes,
        "uniform rollout": partial(cc.rollouts, batch, 1),
        "greedy rollout": partial(cc.rollouts, batch, 1, policy="greedy"),
        "the network's forecast": partial(cc.rollouts, batch, 1, policy="greedy", max_actions=0),
    }


def repeating(call: Any) -> Callable[[Any], None]:
    def repeat(cases: Any) -> None:
        for _ in range(REPEATS):
            for game, view, action in cases:
                call(game, view, action)

    return repeat


def print_calls() -> None:
    cases = [(view.sample(1), view, view.actions[0]) for view in positions(4, 1)]
    typed = numba.typed.List(cases)
    in_batch = batch_calls([game for game, _, _ in cases])
    print(f"Microseconds for each game, over {len(cases)} positions of greedy games")
    print(f"{'':26}{'Python':>8}{'batch':>8}{'Numba':>8}")
    for name, call in CALLS.items():
        ways: list[tuple[Callable[[], object], int] | None] = [
            (partial(repeating(call), cases), REPEATS),
            (in_batch[name], 1) if name in in_batch else None,
            (partial(numba.njit(repeating(numba.njit(call))), typed), REPEATS),
        ]
        costs = [
            f"{min(seconds(way[0]) for _ in range(5)) * 1e6 / way[1] / len(cases):.2f}"
            if way
            else ""
            for way in ways
        ]
        print(f"{name:26}" + "".join(f"{cost:>8}" for cost in costs), flush=True)


@dataclass
class Searcher:
    example: str
    simulations: int
    rng: random.Random = field(default_factory=random.Random, repr=False)

    def choose(self, view: cc.View) -> int:
        search = importlib.import_module(f"examples.search_{self.example}").search
        return int(search(view, self.simulations, self.rng.getrandbits(32)))


def affordable(example: str) -> int:
    """The simulations of a search that takes `SECONDS` on average, with all that it sets up.

    An action that needs no search saves its time, and that is not spent elsewhere.
    """
    module = importlib.import_module(f"examples.search_{example}")
    views = [view for view in positions(4, 1) if len(module.propose(view, 1)) > 1]
    module.search(views[0], 1, 1)
    simulations = 1000
    for _ in range(3):
        taken = sum(seconds(partial(module.search, view, simulations, 1)) for view in views)
        simulations = round(simulations * SECONDS * len(views) / taken)
    return simulations


def main() -> None:
    parser = ArgumentParser(prog="python -m benches.own_search", description=__doc__.split("\n")[0])
    parser.add_argument("rows", nargs="*", help=f"calls, {', '.join(EXAMPLES)} (default: all)")
    parser.add_argument("--games", type=int, default=400, help="0 measures only the speed")
    parser.add_argument("--seed", type=int, help="default: a fresh one")
    parser.add_argument("--opponent", default="greedy")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - {"calls", *EXAMPLES}:
        parser.error(f"there is no row {min(unknown)!r}")
    os.sched_setaffinity(0, {random.choice(list(os.sched_getaffinity(0)))})
    for row in arguments.rows or ["calls", *EXAMPLES]:
        if row == "calls":
            print_calls()
            continue
        simulations = affordable(row)
        print(f"{row}: {simulations} simulations in 20 ms, {simulations / SECONDS:,.0f} a second")
        if arguments.games:
            bots = [Searcher(row, simulations), bot_from(arguments.opponent)]
            print(cc.arena(bots, arguments.games, seed=arguments.seed, workers=1), flush=True)


if __name__ == "__main__":
    main()
