"""How well the bots play, and what they show about the game.

    python -m benches.strength [ROW ...] [--games N] [--seed S] [--first FOLDER] [--keep FOLDER]

Bots with a time budget need a quiet machine: there is one game on each core at a time.
"""

import json
import random
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import colorcore as cc
from benches.rivals import OpenSpielBot, other_search
from colorcore.bots import Bot, GreedyBot, NetBot, SearchBot
from colorcore.cli.bot_specs import bot_from
from colorcore.competition.statistics import by_deal, intervals, shares_of


@dataclass(frozen=True)
class Run:
    """What the command line asks of one row."""

    games: int
    seed: int
    bot: Bot
    first: Path | None
    path: Path | None
    workers: int | None

    def arena(self, *bots: Bot) -> None:
        print(cc.arena(bots, self.games, seed=self.seed, path=self.path, workers=self.workers))


def rate(shares: NDArray[np.float64]) -> str:
    """The mean of independent values from 0 to 1, with its interval."""
    low, high = intervals(shares[:, None])[0]
    return f"{shares.mean():.1%} ({low:.1%} to {high:.1%})"


def seat_rate(result: cc.Standings, seat: int) -> str:
    low, high = result.seat_intervals[seat]
    return f"player {seat} wins {result.by_seat[:, seat].mean():.1%} ({low:.1%} to {high:.1%})"


def mean(values: NDArray[np.float64]) -> str:
    reach = 1.96 * values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else np.inf
    return f"{values.mean():.3f} +- {reach:.3f}"


def positions(games: int, seed: int) -> Iterator[cc.View]:
    """Every position with a choice in some greedy games."""
    dice = random.Random(seed)
    for _ in range(games):
        game, bot = cc.Game(seed=dice.getrandbits(64)), GreedyBot(dice.getrandbits(64))
        while not game.is_over:
            view = game.view(game.current_player)
            if len(view.legal_actions()) > 1:
                yield view
            game.play(bot.choose(view))


def milliseconds(bot: Bot, games: int, seed: int) -> NDArray[np.float64]:
    taken = []
    for view in positions(games, seed):
        start = time.perf_counter()
        bot.choose(view)
        taken.append(1000 * (time.perf_counter() - start))
    return np.array(taken)


def against_first(seconds: float, others: int, run: Run) -> None:
    with other_search(run.first, seconds=seconds) as first:
        run.arena(SearchBot(seconds=seconds), *[first] * others)


def net_against_first(run: Run) -> None:
    with other_search(run.first, seconds=0.005) as first:
        run.arena(NetBot(), first)


def net_against_greedy(run: Run) -> None:
    run.arena(NetBot(), GreedyBot())
    taken = 1000 * milliseconds(NetBot(run.seed), 20, run.seed)
    print(
        f"an action takes {taken.mean():.0f} microseconds, and {np.median(taken):.0f} in the median"
    )


def two_threads(run: Run) -> None:
    run.arena(SearchBot(seconds=0.005, threads=2), SearchBot(seconds=0.005))


def against_openspiel(run: Run) -> None:
    run.arena(SearchBot(seconds=0.1), OpenSpielBot(0.1))
    peer = OpenSpielBot(0.1)
    ours, theirs = (milliseconds(one, 1, run.seed).mean() for one in (SearchBot(seconds=0.1), peer))
    print(
        f"an action, over one more game: SearchBot {ours:.0f} ms; ISMCTS {theirs:.0f} ms with its "
        f"set-up, and a median of {np.median(peer.simulations):.0f} simulations"
    )


def budgets(run: Run) -> None:
    for budget in (5, 20, 100):
        taken = milliseconds(SearchBot(seconds=budget / 1000, seed=run.seed), run.games, run.seed)
        slack = max(2, budget / 10)
        median, late = np.percentile(taken, [50, 99])
        print(
            f"{budget} ms, {len(taken)} actions: median {median:.1f}, 99th percentile {late:.1f}, "
            f"longest {taken.max():.1f}; at most {slack:g} ms over: "
            f"{rate((taken <= budget + slack).astype(float))}; "
            f"more than that under: {np.mean(taken < budget - slack):.1%}"
        )


def seats(players: int, run: Run) -> None:
    result = cc.arena([run.bot] * players, run.games, seed=run.seed, workers=run.workers)
    print(f"{result.games:,} games of {result.names[0]}; an even share is {1 / players:.1%}")
    for seat in range(players):
        print(seat_rate(result, seat))


def removal(run: Run) -> None:
    """Both readings meet the same deals, so their differences are taken deal by deal."""
    figures, moves = [], []
    for reading in ("slide", "edge"):
        bots, rules = [run.bot] * 2, cc.Rules(reading)
        result = cc.arena(
            bots, run.games, seed=run.seed, rules=rules, records=True, workers=run.workers
        )
        moves.append([json.loads(record)["moves"] for record in result.records])
        scores = by_deal(result.scores.mean(axis=1), 2)
        lengths = by_deal(np.array([len(game) for game in moves[-1]]), 2)
        first = by_deal(shares_of(result.scores)[result.seats == 0], 2)
        figures.append(np.array([scores, lengths, 100 * first]))
        print(f"{reading}: score {mean(scores)}, moves {mean(lengths)}, {seat_rate(result, 0)}")
    points, length, lead = map(mean, figures[1] - figures[0])
    print(f"edge less slide: score {points}, moves {length}, player 0's percentage {lead}")
    alike = by_deal(np.array([slide == edge for slide, edge in zip(*moves, strict=True)]), 2)
    print(f"{result.games:,} games of {result.names[0]} each; alike move for move: {rate(alike)}")


# What a row measures, its usual number of games, and how.
ROWS: dict[str, tuple[str, int, Callable[[Run], None]]] = {
    "5ms": ("against the first release, 5 ms each", 400, partial(against_first, 0.005, 1)),
    "100ms": ("against the first release, 100 ms each", 400, partial(against_first, 0.1, 1)),
    "three": ("among two of the first release, 20 ms each", 402, partial(against_first, 0.02, 2)),
    "four": ("among three of the first release, 20 ms each", 400, partial(against_first, 0.02, 3)),
    "net-first": ("NetBot against the first release at 5 ms", 400, net_against_first),
    "net-greedy": ("NetBot against GreedyBot", 4000, net_against_greedy),
    "threads": ("two threads against one, 5 ms each", 2000, two_threads),
    "ismcts": ("against OpenSpiel's ISMCTS, 100 ms each", 100, against_openspiel),
    "budget": ("how well a time budget is kept", 5, budgets),
    **{
        f"seats-{players}": (f"the seats of {players}", 12_000, partial(seats, players))
        for players in (2, 3, 4)
    },
    "removal": ("slide against edge", 8000, removal),
}


def main() -> None:
    parser = ArgumentParser(prog="python -m benches.strength", description=__doc__.split("\n")[0])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{', '.join(ROWS)} (default: all)")
    parser.add_argument("--games", type=int, help="default: the row's own number")
    parser.add_argument("--seed", type=int, help="default: a fresh one")
    parser.add_argument("--bot", default="net", help="who plays in seats-N and removal")
    parser.add_argument("--first", type=Path, help="a folder with the first release's package")
    parser.add_argument("--keep", type=Path, help="a folder for the games, to go on from later")
    parser.add_argument("--workers", type=int, help="games at a time (default: one a core)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"there is no row {unknown[0]!r}; there are {', '.join(ROWS)}")
    if arguments.games is not None and arguments.games < 1:
        parser.error("--games must be at least 1")
    seed = random.getrandbits(32) if arguments.seed is None else arguments.seed
    for name in arguments.rows or ROWS:
        title, games, measure = ROWS[name]
        print(f"## {name}: {title} (seed {seed})", flush=True)
        start = time.perf_counter()
        bot, path = bot_from(arguments.bot), arguments.keep and arguments.keep / name
        measure(Run(arguments.games or games, seed, bot, arguments.first, path, arguments.workers))
        print(f"took {time.perf_counter() - start:.0f} s\n", flush=True)


if __name__ == "__main__":
    main()
