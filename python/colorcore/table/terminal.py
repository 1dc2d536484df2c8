"""The game in a terminal."""

import textwrap
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, NotationError, RecordError, one_line
from colorcore.engine.game import View
from colorcore.engine.moves import Move, parse_move
from colorcore.records import write_atomically
from colorcore.render.text import draw_table
from colorcore.table import chronicle, menu, saves, screen
from colorcore.table.roster import BotTroubleError, Roster
from colorcore.table.seats import PERSON, Seat
from colorcore.table.session import HOME, Table


class _QuitError(EOFError):
    """The player has left, as at the end of the input."""


def _file(name: str) -> str:
    if not (bare := name.strip("\"'")):
        raise ColorcoreError("name a file, as in: save game.json")
    return bare


def _is_another_file(name: str) -> bool:
    if not Path(checks.path(name)).is_file():
        return False
    try:
        saves.load(name)
    except (RecordError, OSError):
        return True
    return False


class _Terminal:
    def __init__(self, table: Table, roster: Roster) -> None:
        self.roster = roster
        self._sit(table)

    def _sit(self, table: Table) -> None:
        """There is one screen, so a guest is a person like any other."""
        seats = (seat if seat.is_bot else Seat(seat.name, PERSON) for seat in table.seats)
        self.table = replace(self.roster.check(table), seats=tuple(seats))

    def run(self) -> None:
        print('Type "help" for the commands.')
        while True:
            try:
                while self.table.bot_to_move:
                    self.table = self.table.play_for_bot(self.roster.move(self.table))
                    self._tell(1)
            except BotTroubleError as error:
                print(f"{one_line(str(error))}\nretry, undo, save FILE or quit?")
            else:
                if self.table.awaits_reveal(HOME):
                    self._hand_over()
                self._show()
            self._ask()

    def _tell(self, count: int) -> None:
        for deed in chronicle.deeds(self.table.game)[-count:]:
            print(f"{self.table.seats[deed.player].name} {deed.words}")

    def _hand_over(self) -> None:
        screen.wipe()
        self._tell(2 * (self.table.game.players - 1))
        prompt = f"\nPass the screen to {self.table.mover.name}, who presses Enter. "
        # Anything else was meant for the turn before, and must not show the next hand.
        while line := input(prompt).strip():
            if line.lower() == "quit":
                raise _QuitError
        self.table = self.table.reveal(HOME)

    def _view(self) -> View:
        return self.table.own_view(HOME)

    def _show(self) -> None:
        game, viewer = self.table.game, self.table.viewer(HOME)
        scene = chronicle.scene_of(game, self.table.seats)
        players = (
            player if game.is_over or seat == viewer else replace(player, cards=None)
            for seat, player in enumerate(scene.players)
        )
        drawing = draw_table(replace(scene, players=tuple(players)))
        offers = "save FILE, undo or quit?" if game.is_over else menu.listing(self._view())
        print(screen.colored(f"\n{drawing}\n\n{offers}"))

    def _ask(self) -> None:
        """Obeys commands until one changes the game."""
        before = self.table
        while self.table is before:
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
                moves = [] if self.table.bot_to_move else self.table.game.legal_moves()
                print(textwrap.fill("  ".join(map(str, moves)), 78, break_on_hyphens=False))
            case "hint", "":
                hint = self.roster.hint(self._view(), self.table.thought_seed)
                print(f"try {hint.move}: {hint.odds}")
            case "undo", "":
                self.table = self.table.undo(HOME)
            case "retry", "" if self.table.bot_to_move:
                self.table = replace(self.table)
            case "save", name:
                self._save(_file(name))
            case "load", name:
                self._sit(Table.opened(*saves.load(_file(name))))
            case _:
                self.table = self.table.play(HOME, self._move(line))
                self._tell(1)

    def _save(self, name: str) -> None:
        if _is_another_file(name):
            answer = input(f"{name} is not a saved game. Overwrite it? (yes or no) ")
            if answer.strip().lower() not in ("y", "yes"):
                raise ColorcoreError("nothing was saved")
        write_atomically(name, saves.write(self.table.game, self.table.seats))
        print(f"saved {name}")

    def _move(self, line: str) -> Move:
        if line.isdecimal():
            numbered = enumerate(menu.offers(self._view()), 1)
            offers = {str(number): move for number, (move, _) in numbered}
            if line not in offers:
                raise ColorcoreError(f"the list has no line {line[:20]}")
            return offers[line]
        try:
            return parse_move(line)
        except NotationError as error:
            raise NotationError(f'{error} ("help" lists the commands)') from None


def play(table: Table, roster: Roster) -> None:
    """Plays until "quit" or the end of the input."""
    with suppress(EOFError):
        _Terminal(table, roster).run()
    print()
