"""Check a record, and print its moves and where they lead."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

from colorcore import Game
from colorcore.cli import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a record, as Game.save writes it")
    options.add_json(parser)


def _steps(game: Game) -> list[dict[str, Any]]:
    earlier, steps = game.copy(), []
    for _ in game.history:
        sizes, scores = earlier.board.largest_regions(), earlier.scores
        move = str(earlier.undo())
        steps.append(
            {"player": earlier.current_player, "move": move, "sizes": sizes, "scores": scores}
        )
    return steps[::-1]


def run(arguments: Namespace) -> None:
    game = Game.load(arguments.file)
    steps = _steps(game)
    if arguments.json:
        outcome = {"phase": game.phase, "scores": game.scores, "winners": game.winners}
        print(json.dumps({"players": game.players, **outcome, "steps": steps}))
        return
    print(f"  #  player  {'move':16}  R  G  B  Y  scores")
    for number, step in enumerate(steps, 1):
        sizes = "".join(f"{size:3}" for size in step["sizes"])
        scores = " ".join(map(str, step["scores"]))
        print(f"{number:3}  {step['player']:6}  {step['move']:16}{sizes}  {scores}")
    print(f"\n{game}")
