"""Compare the core with the reference over whole games of mixed styles.

python -m tools.compare --games 20000 --seed 1
"""

import argparse
import sys
from collections import Counter
from collections.abc import Generator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from typing import NamedTuple

from tqdm import tqdm

from .side_by_side.lockstep import Lockstep
from .side_by_side.reached import FEATURES, reached
from .side_by_side.recipe import Recipe


class Outcome(NamedTuple):
    """What one game reached, or a report of where it went wrong."""

    counts: Counter[str]
    difference: str | None = None


def compare_game(seed: int, share: float, number: int) -> Outcome:
    """Play one game of a run on both implementations."""
    recipe, both = Recipe.mixed(seed, number), None
    try:
        both = Lockstep(recipe, share=share)
        both.play_out()
        counts = Counter(reached(both.game))
        both.unwind()
    except Exception as error:  # a move that only one side refuses is a difference too
        lines = [f"game {number}: {type(error).__name__}: {error}", repr(recipe)]
        if both is not None:
            lines.append(both.core.to_json())
        return Outcome(Counter(), "\n".join(lines))
    counts.update({"positions": both.compared, "in full": both.compared_in_full})
    return Outcome(counts)


def _outcomes(games: int, seed: int, share: float, jobs: int) -> Generator[Outcome, None, None]:
    play = partial(compare_game, seed, share)
    if jobs == 1:
        yield from map(play, range(games))
        return
    pool = ProcessPoolExecutor(jobs)
    try:
        yield from pool.map(play, range(games), chunksize=10)
    finally:
        pool.shutdown(cancel_futures=True)


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m tools.compare",
        description="Compare the core with the reference over whole games of mixed styles. "
        "The turn, hands, scores, sizes and legal ids are compared after every move and undo.",
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--games", type=int, default=1000, help="how many games")
    parser.add_argument("--seed", type=int, default=0, help="the same seed plays the same games")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes")
    parser.add_argument(
        "--share",
        type=float,
        default=0.02,
        help="the share of positions at which boards, previews, reasons and views are compared too",
    )
    args = parser.parse_args(argv)
    if args.games < 1 or args.jobs < 1:
        parser.error("--games and --jobs must be at least 1")
    if not 0 <= args.share <= 1:
        parser.error("--share must be from 0 to 1")
    return args


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command, and return its status."""
    args = _arguments(argv)
    total: Counter[str] = Counter()
    with closing(_outcomes(args.games, args.seed, args.share, args.jobs)) as outcomes:
        for outcome in tqdm(outcomes, total=args.games, unit="game", disable=None):
            if outcome.difference:
                tqdm.write(outcome.difference, file=sys.stderr)
                return 1
            total += outcome.counts
    print(
        f"No difference in {args.games:,} games: {total['positions']:,} positions compared, "
        f"{total['in full']:,} of them in full. Games with:"
    )
    for name in FEATURES:
        print(f"{total[name]:>9,}  {name}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
