"""Whether a change makes the search stronger, by the sequential test against the build before it.

    cp -r python ../before
    (change rust/core/src/search/params.rs, or anything else, and build)
    python -m benches.tuning ../before

It exits with 0 if the change is accepted. Every run has fresh deals, so nothing is fitted to them.
"""

from argparse import ArgumentParser
from pathlib import Path

import colorcore as cc
from benches.rivals import other_search


def main() -> int:
    parser = ArgumentParser(prog="python -m benches.tuning", description=__doc__.split("\n")[0])
    parser.add_argument("before", type=Path, help="a folder with the earlier build's package")
    parser.add_argument("--seconds", type=float, default=0.005, help="for each action of both")
    parser.add_argument("--elo", type=float, default=20, help="the gain that must not be missed")
    parser.add_argument("--games", type=int, default=20_000, help="the most to play")
    arguments = parser.parse_args()
    with other_search(arguments.before, seconds=arguments.seconds) as before:
        bots: list[cc.bots.Bot] = [cc.bots.SearchBot(seconds=arguments.seconds), before]
        result = cc.arena(bots, arguments.games, sprt=(0, arguments.elo))
    print(result)
    return 0 if result.verdict else 1


if __name__ == "__main__":
    raise SystemExit(main())
