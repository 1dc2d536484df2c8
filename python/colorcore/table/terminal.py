"""The game in a terminal."""

import textwrap
from contextlib import suppress
from dataclasses import replace

from colorcore.base.errors import ColorcoreError, NotationError
from colorcore.engine.moves import Move, parse_move
from colorcore.records import write_atomically
from colorcore.render.text import draw_table
from colorcore.table import chronicle, menu, saves, screen
from colorcore.table.session import Table


class _QuitError(EOFError):
    """The player has left, as at the end of the input."""


def _file(name: str) -> str:
    if not (bare := name.strip("\"'")):
        raise ColorcoreError("name a file, as in: save game.json")
    return bare


class _Terminal:
    def __init__(self, table: Table) -> None:
        self.table = table

    def run(self) -> None:
        print('Type "help" for the commands.')
        while True:
            while self.table.bot_to_move:
                self.table.play_for_bot(self.table.bot_thought()())
                self._tell(1)
            if self.table.awaits_reveal:
                self._hand_over()
            self._show()
            self._ask()

    def _tell(self, count: int) -> None:
        for step in chronicle.steps(self.table.game)[-count:]:
            print(f"{self.table.seats[step.player].name} {step.deed}")

    def _hand_over(self) -> None:
        screen.wipe()
        self._tell(2 * (self.table.game.players - 1))
        prompt = f"\nPass the screen to {self.table.mover.name}, who presses Enter. "
        # Anything else was meant for the turn before, and must not show the next hand.
        while line := input(prompt).strip():
            if line.lower() == "quit":
                raise _QuitError
        self.table.reveal()

    def _show(self) -> None:
        game = self.table.game
        scene = chronicle.scene_of(game, self.table.seats)
        players = (
            player if game.is_over or seat == self.table.viewer else replace(player, cards=None)
            for seat, player in enumerate(scene.players)
        )
        drawing = draw_table(replace(scene, players=tuple(players)))
        offers = "save FILE, undo or quit?" if game.is_over else menu.listing(game)
        print(screen.colored(f"\n{drawing}\n\n{offers}"))

    def _ask(self) -> None:
        """Obeys commands until one changes the game."""
        before = self.table, self.table.revision
        while (self.table, self.table.revision) == before:
            try:
                self._obey(input("> ").strip())
            except ColorcoreError as error:
                print(error)
            except OSError as error:
                if error.filename is None:
                    raise
                print(f"{error.filename}: {error.strerror}")

    def _obey(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        match word.lower(), rest.strip():
            case "", _:
                pass
            case "quit", "":
                raise _QuitError
            case "help" | "?", "":
                print(menu.HELP)
            case "rules", "":
                print(menu.RULES)
            case "moves", "":
                print(
                    textwrap.fill(
                        "  ".join(map(str, self.table.game.legal_moves())),
                        78,
                        break_on_hyphens=False,
                    )
                )
            case "hint", "":
                print(f"try {self.table.hint_thought()()}")
            case "undo", "":
                self.table.undo()
            case "save", name:
                write_atomically(_file(name), saves.write(self.table.game, self.table.seats))
                print(f"saved {name}")
            case "load", name:
                self.table = Table(*saves.load(_file(name)))
            case _:
                self.table.play(self._move(line))
                self._tell(1)

    def _move(self, line: str) -> Move:
        if line.isdecimal():
            numbered = enumerate(menu.offers(self.table.game), 1)
            offers = {str(number): move for number, (move, _) in numbered}
            if line not in offers:
                raise ColorcoreError(f"the list has no line {line[:20]}")
            return offers[line]
        try:
            return parse_move(line)
        except NotationError as error:
            raise NotationError(f'{error} ("help" lists the commands)') from None


def play(table: Table) -> None:
    """Plays until "quit" or the end of the input."""
    with suppress(EOFError):
        _Terminal(table).run()
    print()
