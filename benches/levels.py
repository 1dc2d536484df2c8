"""Each level of the table against the one below it: `python -m benches.levels`."""

import argparse
from itertools import pairwise

import colorcore as cc
from colorcore.table import levels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("levels", nargs="*", default=list(levels.LEVELS), help="the lowest first")
    parser.add_argument("--games", type=int, default=1000, help="for levels that do not search")
    parser.add_argument("--searched", type=int, default=400, help="games for those that do")
    parser.add_argument("--haste", type=float, default=1, help="divides the time to think")
    arguments = parser.parse_args()
    levels.THINKING_SECONDS /= arguments.haste
    for lower, higher in pairwise(arguments.levels):
        pair = [levels.LEVELS[level](seed) for seed, level in enumerate((higher, lower))]
        games = arguments.searched if isinstance(pair[0], cc.bots.SearchBot) else arguments.games
        result = cc.arena(pair, games, seed=2026, workers=1)
        share, (low, high) = result.win_rates[0], result.intervals[0]
        print(f"{higher} against {lower}: {share:.0%} ({low:.0%} to {high:.0%}) of {games} games")


if __name__ == "__main__":
    main()
