"""What each policy costs and how well it plays: `python -m benches.policies [--chart FILE]`.

Games have two players and one thread. A cost is the processor time of a game in which the policy
plays both seats, in greedy games of the same round. Wins are against the greedy policy, on deals
that are each played from both seats and that no tuning has seen.
"""

import re
import runpy
import time
from argparse import ArgumentParser
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter, StrMethodFormatter
from numpy.typing import NDArray

import colorcore as cc
from colorcore.competition.statistics import intervals

EXAMPLE = Path(__file__).parents[1] / "examples" / "tune_policy.py"
SEED = 2**40
ROUNDS = 15
# The seconds that each piece of work gets in a round.
SLICE = 0.1
LEAVES = 256
TUNED = "the example's linear policy"
LINEAR = "that without its 16 looks"
CHEAP = "that without shape and the guess too"
MLP = "an MLP with a hidden layer of 32"
CHARTED = ['"random"', '"greedy"', '"fast"', '"net"', TUNED]


def policies() -> dict[str, cc.Policy]:
    """Those that are not built in are tuned as in the example, so that they play real games."""
    example = runpy.run_path(str(EXAMPLE))
    features, counts, chosen = example["decisions"](cc.Policy.net())
    tuned = example["tune"](features, counts, chosen)
    weights = tuned.parameters
    # The weight of a column of zeros stays 0.
    cheap = [not re.search("drift|swing|guessed", name) for name in cc.FEATURE_NAMES]
    cheap_weights = example["tune"](features * cheap, counts, chosen).parameters
    # Two hidden units make the linear policy, and thirty add a little noise.
    noise = np.random.default_rng(1).normal(size=(30, len(weights)))
    layers = [(np.vstack([weights, -weights, noise]), None), ([[1, -1, *[1e-3] * 30]], None)]
    return {
        '"random"': cc.Policy.random(),
        '"greedy"': cc.Policy.greedy(),
        '"fast"': cc.Policy.fast(),
        '"net"': cc.Policy.net(),
        TUNED: tuned,
        LINEAR: cc.Policy.linear(weights),
        CHEAP: cc.Policy.linear(cheap_weights),
        MLP: cc.Policy.mlp(layers),
    }


def seconds(works: Mapping[str, Callable[[], object]]) -> dict[str, NDArray[np.float64]]:
    """The time of one call of each, in every round. They take turns, so a drift affects all."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(ROUNDS):
        for name, work in works.items():
            start, calls = time.process_time(), 0
            while (spent := time.process_time() - start) < SLICE:
                work()
                calls += 1
            times[name].append(spent / calls)
    return {name: np.array(each) for name, each in times.items()}


def wins(policy: cc.Policy, deals: cc.GameBatch) -> tuple[float, float, float]:
    """Its share, and the ends of the 95% interval."""
    first = cc.rollouts(deals, 1, seed=SEED, policy=[policy, "greedy"]).win_rates[:, 0]
    second = cc.rollouts(deals, 1, seed=SEED, policy=["greedy", policy]).win_rates[:, 1]
    shares = (first + second) / 2
    low, high = intervals(shares[:, None])[0]
    return shares.mean(), low, high


def leaves_ratio(moves: int) -> float:
    """The speed of one uniform game from each of many leaves, over as many games from one."""
    batch = cc.GameBatch(LEAVES, seed=SEED, autoreset=False)
    for _ in range(moves):
        batch.step(batch.policy_actions())
    leaves = list(batch)
    some = leaves[:32]
    times = seconds(
        {
            "many": partial(cc.rollouts, leaves, 1, threads=1),
            "one": lambda: [leaf.rollout(LEAVES, threads=1) for leaf in some],
        }
    )
    return float(np.median(times["one"] / len(some) / times["many"]))


def rounded(rate: float) -> str:
    return f"{float(f'{rate:.2g}'):,.0f}"


def draw(points: Mapping[str, tuple[float, float]], out: Path) -> None:
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, point in points.items():
        rate, share = point
        axes.scatter(rate, share, s=70, color="#e0564a" if name == TUNED else "#4391e6", zorder=2)
        label = f"{name}\n{share:.0%}, {rounded(rate)} a second"
        offset = 0, -22 if name == TUNED else 20
        axes.annotate(label, point, offset, textcoords="offset points", ha="center", va="center")
    rates = [rate for rate, _ in points.values()]
    axes.set(xscale="log", xlim=(min(rates) / 2.5, max(rates) * 2.5), ylim=(-0.04, 1))
    axes.set(xlabel="whole games a second on one core", ylabel="wins against GreedyBot")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(color="#eee")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(out, dpi=110, metadata={"Software": None})


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=4000, help="for the wins")
    parser.add_argument("--chart", type=Path, help="where to draw strength against speed")
    arguments = parser.parse_args()

    entered = policies()
    # Ten deals, so that no one deal decides.
    starts = cc.GameBatch(10, seed=SEED)
    games = {name: 200 if name == '"random"' else 2 if name == '"net"' else 10 for name in entered}
    play = partial(cc.rollouts, starts, threads=1)
    times = seconds({name: partial(play, games[name], policy=entered[name]) for name in entered})
    each = {name: times[name] / (len(starts) * games[name]) for name in entered}

    deals = cc.GameBatch(arguments.deals, seed=SEED)
    points = {}
    print(f"| policy | games a second | cost | wins of {2 * len(deals):,} | 95% interval |")
    print("|---|---|---|---|---|")
    for name, policy in entered.items():
        rate, cost = 1 / np.median(each[name]), np.median(each[name] / each['"greedy"'])
        share, low, high = wins(policy, deals)
        points[name] = float(rate), share
        interval = f"{100 * low:.1f} to {100 * high:.1f}"
        print(f"| {name} | {rounded(rate)} | {cost:.2f} | {share:.1%} | {interval} |")
    for moves in 10, 40:
        race = f"{LEAVES} leaves with a uniform game each, against {LEAVES} games from one"
        print(f"{race}, after {moves} moves: {leaves_ratio(moves):.2f}")
    if arguments.chart:
        draw({name: points[name] for name in CHARTED}, arguments.chart)


if __name__ == "__main__":
    main()
