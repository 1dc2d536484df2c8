"""Check a record, and print its moves or draw them."""

import json
import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from colorcore.base import checks
from colorcore.base.errors import SetupError
from colorcore.cli import options
from colorcore.engine.game import Game, View
from colorcore.engine.steps import PlayedMove
from colorcore.records import write_atomically
from colorcore.render.replay import replay_html
from colorcore.table import move_log
from colorcore.tracking import files


def configure(parser: ArgumentParser) -> None:
    options.add_record(parser)
    parser.add_argument("--html", metavar="OUT", help="write a page that steps through the game")
    parser.add_argument("--svg", metavar="OUT", help="draw one position")
    parser.add_argument(
        "--at", type=int, metavar="N", help="the position after N moves, for --svg (default: all)"
    )
    options.add_json(parser)


def _steps(game: Game | View) -> list[tuple[PlayedMove, Game | View]]:
    """Each move, and the game after it."""
    return [(step, game.at(count)) for count, step in enumerate(game.steps(), 1)]


def _print_json(game: Game | View) -> None:
    steps = [
        {
            "player": step.player,
            "move": str(step.move),
            "sizes": after.board.largest_regions(),
            "scores": after.scores,
        }
        for step, after in _steps(game)
    ]
    outcome = {"phase": game.phase, "scores": game.scores, "winners": game.winners}
    print(json.dumps({"players": game.players, **outcome, "steps": steps}))


def _print_moves(game: Game | View) -> None:
    print(f"  #  player  {'move':16}  R  G  B  Y  scores")
    for number, (step, after) in enumerate(_steps(game), 1):
        sizes = "".join(f"{size:3}" for size in after.board.largest_regions())
        scores = " ".join(map(str, after.scores))
        print(f"{number:3}  {step.player:6}  {step.move!s:16}{sizes}  {scores}")
    print(f"\n{game}")


def _check_outputs(arguments: Namespace) -> None:
    if arguments.at is not None and arguments.svg is None:
        raise SetupError("--at chooses the position for --svg, which is not given")
    outs = [checks.path(out) for out in (arguments.html, arguments.svg) if out is not None]
    if len(set(map(os.path.realpath, outs))) < len(outs):
        raise SetupError("--html and --svg name the same file")
    for out in outs:
        options.check_output(out, arguments.file)


def run(arguments: Namespace) -> None:
    game, names = files.load_game_or_view(arguments.file)
    _check_outputs(arguments)
    moves = len(game.history)
    at = moves if arguments.at is None else checks.integer("--at", arguments.at, 0, moves)
    if arguments.svg is not None:
        write_atomically(arguments.svg, f"{game.at(at).to_svg(names)}\n".encode())
    if arguments.html is not None:
        scenes = move_log.scenes(game, names)
        page = replay_html(Path(arguments.file).name, scenes, move_log.captions(game, names))
        write_atomically(arguments.html, page.encode())
    if arguments.json:
        _print_json(game)
    elif arguments.html is None and arguments.svg is None:
        _print_moves(game)
