"""Follow a game at a real table: enter its moves, ask for hints, and get a review at the end."""

from argparse import ArgumentParser, Namespace

from colorcore.cli import options


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", help="where the game is kept; if it is there, the game goes on"
    )
    options.add_removal(parser, default=None)
    parser.add_argument(
        "--mix", metavar="TILES", help='all tiles of your box, as in "RRG RRG RGB ..."'
    )


def run(arguments: Namespace) -> None:
    from colorcore.tracking import terminal

    terminal.track(arguments.file, arguments.removal, arguments.mix)
