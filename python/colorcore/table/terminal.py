"""The game in a terminal."""

import sys
import textwrap
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, NotationError, RecordError, one_line
from colorcore.engine.game import Game, View
from colorcore.engine.moves import Move, parse_move
from colorcore.records import write_atomically
from colorcore.render.text import draw_table
from colorcore.table import ansi, menu, saves
from colorcore.table.bot_registry import BotFailedError, BotRegistry
from colorcore.table.reasons import why_good
from colorcore.table.seats import PERSON, Seat
from colorcore.table.session import HOME, Table


class _QuitError(EOFError):
    """The player has left, as at the end of the input."""


def _file(name: str) -> str:
    if not (bare := name.strip("\"'")):
        raise ColorcoreError("name a file, as in: save game.json")
    return bare


def _confirm(question: str) -> bool:
    return input(f"{one_line(question)} (yes or no) ").strip().lower() in ("y", "yes")


def _is_part_of(old: Game, new: Game) -> bool:
    """Whether `new` has the deal, the moves and the headers of `old`."""
    has_headers = all(new.headers.get(key) == value for key, value in old.headers.items())
    return has_headers and old == new.at(min(len(old.history), len(new.history)))


class _Terminal:
    def __init__(self, table: Table, bots: BotRegistry) -> None:
        self.bots = bots
        self._sit(bots.check(table))

    def _sit(self, table: Table) -> None:
        # There is one screen, so a guest plays as a person. A save has the seats as they were.
        seats = (seat if seat.is_bot else Seat(seat.name, PERSON) for seat in table.seats)
        self.table = replace(table, seats=tuple(seats))
        self._saved_seats = table.seats
        # This game as it was opened, and as it was saved each time since.
        self._checkpoints = [table.game]

    def run(self) -> None:
        print('Type "help" for the commands.')
        while True:
            try:
                while self.table.bot_to_move:
                    self.table = self.table.play_for_bot(self.bots.move(self.table))
                    self._print_last_moves(1)
            except BotFailedError as error:
                print(f"{one_line(str(error))}\nretry, undo, save FILE or quit?")
            else:
                if self.table.awaits_reveal(HOME):
                    self._hand_over()
                self._show()
            self._ask()

    def _print_last_moves(self, count: int) -> None:
        for step in self.table.game.steps()[-count:]:
            print(f"{self.table.seats[step.player].name} {step._words}")

    def _hand_over(self) -> None:
        ansi.clear()
        self._print_last_moves(2 * (self.table.game.players - 1))
        prompt = f"\nPass the screen to {self.table.mover.name}, who presses Enter. "
        # Anything else was meant for the turn before, and must not show the next hand.
        while line := input(prompt).strip():
            if line.lower() == "quit":
                with suppress(ColorcoreError):
                    self._confirm_leaving()
                    raise _QuitError
        self.table = self.table.reveal(HOME)

    def _view(self) -> View:
        return self.table.own_view(HOME)

    def _show(self) -> None:
        game = self.table.game
        viewer = self.table.viewer(HOME)
        scene = game._scene([seat.name for seat in self.table.seats])
        players = (
            player if game.is_over or seat == viewer else replace(player, cards=None)
            for seat, player in enumerate(scene.players)
        )
        drawing = draw_table(replace(scene, players=tuple(players)))
        offers = "save FILE, undo or quit?" if game.is_over else menu.listing(self._view())
        print(ansi.colored(f"\n{drawing}\n\n{offers}"))

    def _ask(self) -> None:
        """Runs commands until one changes the game."""
        before = self.table
        while self.table is before:
            try:
                self._execute(input("> ").strip())
            except ColorcoreError as error:
                print(one_line(str(error)))
            except OSError as error:
                if error.filename is None:
                    raise
                print(one_line(f"{error.filename}: {error.strerror}"))

    def _execute(self, line: str) -> None:
        word, *rest = line.split(maxsplit=1) or [""]
        match word.lower(), "".join(rest):
            case "", _:
                pass
            case "quit", "":
                self._confirm_leaving()
                raise _QuitError
            case "help" | "?", "":
                print(menu.HELP)
            case "rules", "":
                print(menu.RULES)
            case "moves", "":
                moves = [] if self.table.bot_to_move else self.table.game.legal_moves()
                print(textwrap.fill("  ".join(map(str, moves)), 78, break_on_hyphens=False))
            case "hint", "":
                hint = self.bots.hint(self._view(), self.table.bot_seed)
                print(f"try {hint.move}: {hint.odds}\nIt {why_good(self._view(), hint.move)}.")
            case "undo", "":
                self.table = self.table.undo(HOME)
            case "retry", "" if self.table.bot_to_move:
                self.table = replace(self.table)
            case "save", name:
                self._save(_file(name))
            case "load", name:
                table = self.bots.check(Table.opened(*saves.load(_file(name)), self.table.seed))
                self._confirm_leaving()
                self._sit(table)
            case _:
                self.table = self.table.play(HOME, self._move(line))
                self._print_last_moves(1)

    def _save(self, name: str) -> None:
        record = saves.write(self.table.game, self._saved_seats)
        game = Game.from_json(record)
        loss = self._loss_by_overwriting(name, game)
        if loss and not _confirm(f"{name} {loss}. Overwrite it?"):
            raise ColorcoreError("nothing was saved")
        write_atomically(name, record)
        self._checkpoints.append(game)
        print(f"saved {one_line(name)}")

    def _loss_by_overwriting(self, name: str, new: Game) -> str | None:
        if not Path(checks.path(name)).is_file():
            return None
        try:
            old = Game.load(name)
        except (RecordError, OSError):
            return "is not a saved game"
        is_known = any(old == own and old.headers == own.headers for own in self._checkpoints)
        return None if is_known or _is_part_of(old, new) else "holds another game"

    def _confirm_leaving(self) -> None:
        """Asks only at a keyboard: from a pipe, the next command would be taken for the answer."""
        game = self.table.game
        is_unsaved = not game.is_over and game not in self._checkpoints
        if is_unsaved and sys.stdin.isatty() and not _confirm("This game is not saved. Leave it?"):
            raise ColorcoreError('the game goes on; "save FILE" keeps it')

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


def play(table: Table, bots: BotRegistry) -> None:
    """Plays until "quit" or the end of the input."""
    with suppress(EOFError):
        _Terminal(table, bots).run()
    print()
