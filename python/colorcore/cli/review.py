"""Judge each move of a record, and print what each player lost and where."""

import json
import math
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from colorcore.cli import options
from colorcore.records import write_atomically
from colorcore.tracking import files

if TYPE_CHECKING:
    from colorcore.reviews.result import Review


def configure(parser: ArgumentParser) -> None:
    options.add_record(parser)
    parser.add_argument("--html", metavar="PAGE", help="write the replay with the review in it")
    budget = parser.add_mutually_exclusive_group()
    budget.add_argument("--seconds", type=float, help="for the whole game (default: 10)")
    budget.add_argument("--simulations", type=int, help="the same as a count, so that it repeats")
    parser.add_argument("--threads", type=int, help="how many to use (default: every core)")
    options.add_seed(parser)
    options.add_json(parser)


def _number(value: float) -> float | None:
    """JSON has no NaN, which stands for what was not judged."""
    return None if math.isnan(value) else value


def _print_json(review: "Review", names: list[str]) -> None:
    steps = [
        {
            "player": int(review.movers[index]),
            "move": str(move),
            "best": str(review.best[index]),
            "loss": _number(review.losses[index]),
            "error": _number(review.errors[index]),
            "win_chance": _number(review.win_chances[index]),
            "best_win_chance": _number(review.best_win_chances[index]),
            "reason": review.reasons[index],
        }
        for index, move in enumerate(review.game.history)
    ]
    totals = {"total_losses": list(map(_number, review.total_losses)), "mistakes": review.mistakes}
    print(json.dumps({"names": names, "seed": review.seed, **totals, "steps": steps}))


def run(arguments: Namespace) -> None:
    from colorcore.reviews.judging import review

    game, names = files.load_game_or_view(arguments.file)
    if arguments.html is not None:
        options.check_output(arguments.html, arguments.file)
    settings = {name: vars(arguments)[name] for name in ("seconds", "simulations", "threads")}
    found = review(game, seed=arguments.seed, **settings)
    # The review is printed even if its page cannot be written, and the other way round.
    try:
        if arguments.json:
            _print_json(found, names)
        else:
            print(found._text(names))
    finally:
        if arguments.html is not None:
            page = found.to_html(names, Path(arguments.file).name)
            write_atomically(arguments.html, page.encode())
