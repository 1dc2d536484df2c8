"""Whose move it is, whose cards a screen may show, and what can be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeAlias

from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, SetupError
from colorcore.base.seeds import derive
from colorcore.engine.game import Game, View
from colorcore.engine.moves import Move
from colorcore.table.seats import GUEST, PERSON, Seat, title, usual_seats

# A guest's seat, or `HOME`: the table's own screen, which every `"person"` shares.
Screen: TypeAlias = int | None
HOME: Screen = None


@dataclass(frozen=True)
class UndoRequest:
    """`asker` wants only the first `keep` moves to stand. The screens in `awaited` must agree."""

    asker: Screen
    keep: int
    awaited: tuple[Screen, ...]


@dataclass(frozen=True)
class Table:
    """A game and its seats. A change gives a new table, so one that cannot be stored is no change.

    `revision` counts the changes to the game and the seats, so that a late request can be told.
    `revealed` is the person who has taken up their cards at a shared screen.
    """

    game: Game
    seats: tuple[Seat, ...]
    seed: int
    hints: bool
    revision: int = 0
    revealed: int | None = None
    undo_request: UndoRequest | None = None

    @classmethod
    def opened(
        cls,
        game: Game,
        seats: Sequence[Seat] | None = None,
        seed: object = None,
        hints: bool | None = None,
    ) -> Self:
        """Without `hints`, there are hints unless there are guests."""
        seats = tuple(seats or usual_seats(game.players))
        if len(seats) != game.players:
            raise SetupError(f"the game has {game.players} players, not {len(seats)}")
        if hints is None:
            hints = all(seat.kind != GUEST for seat in seats)
        return cls(game.copy(), seats, checks.seed(seed), checks.flag("hints", hints))

    @property
    def mover(self) -> Seat:
        return self.seats[self.game.current_player]

    @property
    def bot_to_move(self) -> bool:
        return not self.game.is_over and self.mover.is_bot

    @property
    def guests(self) -> list[int]:
        return [place for place, seat in enumerate(self.seats) if seat.kind == GUEST]

    @property
    def is_secret(self) -> bool:
        """Whether the whole record would show someone the hand of a person at another screen."""
        return bool(self.guests) and not self.game.is_over

    @property
    def bot_seed(self) -> int:
        """For the mover's next action. It does not lead back to `seed`, which may be the deal's."""
        return derive(self.seed, f"seat {self.game.current_player}", len(self.game.history))

    def people_at(self, screen: Screen) -> list[int]:
        people = [place for place, seat in enumerate(self.seats) if seat.kind == PERSON]
        return people if screen is None else [screen]

    def viewer(self, screen: Screen) -> int | None:
        """The one seat whose cards the screen may show. People who share one have to ask."""
        people = self.people_at(screen)
        return people[0] if len(people) == 1 else self.revealed

    def awaits_reveal(self, screen: Screen) -> bool:
        is_here = not self.game.is_over and self.game.current_player in self.people_at(screen)
        return is_here and self.viewer(screen) is None

    def own_view(self, screen: Screen) -> View:
        """The view of the person to move, if they sit at the screen and have their cards."""
        # Even the refusal of a card would tell what is in the hand.
        self._need_turn(screen)
        if self.awaits_reveal(screen):
            raise ColorcoreError(f"{self.mover.name} has yet to take up their cards")
        return self.game.view(self.game.current_player)

    def hint_view(self, screen: Screen) -> View:
        if not self.hints:
            raise ColorcoreError("this table was opened without hints")
        return self.own_view(screen)

    def bot_view(self) -> View:
        self._need_game()
        if not self.mover.is_bot:
            raise ColorcoreError(f"it is the turn of {self.mover.name}, who is not a bot")
        return self.game.view(self.game.current_player)

    def reveal(self, screen: Screen) -> Self:
        """Shows the cards of the person to move, until their turn ends."""
        self._need_turn(screen)
        return replace(self, revealed=self.game.current_player) if screen is None else self

    def play(self, screen: Screen, move: Move) -> Self:
        """A person's move. It ends a request to undo."""
        self.own_view(screen)
        return replace(self._after(move), undo_request=None)

    def play_for_bot(self, move: Move) -> Self:
        self.bot_view()
        return self._after(move)

    def replace_bot(self, kind: str) -> Self:
        """Gives the seat of the bot whose turn it is to another bot."""
        seats = list(self.seats)
        place = self.bot_view().player
        taken = {seat.name for seat in seats[:place] + seats[place + 1 :]}
        names = (title(kind), *(f"{title(kind)} {number}" for number in (2, 3, 4)))
        seats[place] = Seat(next(name for name in names if name not in taken), kind)
        if not seats[place].is_bot:
            raise ColorcoreError("only a bot can take over from a bot")
        return replace(self, seats=tuple(seats), revision=self.revision + 1)

    def undo(self, screen: Screen) -> Self:
        """Takes back the screen's last move and all since, once every other screen agrees."""
        if self.guests:
            # By then anyone may have read the whole record.
            self._need_game()
        if self.undo_request:
            raise ColorcoreError("there is a request to undo already")
        people = self.people_at(screen)
        own = [number for number, step in enumerate(self.game.steps()) if step.player in people]
        if not own:
            raise ColorcoreError("there is no move of a person at this screen to take back")
        others = (other for other in (HOME, *self.guests) if other != screen)
        return self._asking(UndoRequest(screen, own[-1], tuple(filter(self.people_at, others))))

    def answer(self, screen: Screen, asker: Screen, agrees: bool) -> Self:
        """Agrees to the request of `asker` or refuses it, which is also how they withdraw it."""
        request = self.undo_request
        if not request or request.asker != asker or not self.people_at(screen):
            raise ColorcoreError("there is no such request for you to answer")
        if not agrees:
            return replace(self, undo_request=None)
        awaited = tuple(other for other in request.awaited if other != screen)
        return self._asking(replace(request, awaited=awaited))

    def _asking(self, request: UndoRequest) -> Self:
        if request.awaited:
            return replace(self, undo_request=request)
        earlier = self.game.copy()
        for _ in earlier.history[request.keep :]:
            earlier.undo()
        return replace(self._at(earlier), undo_request=None)

    def _after(self, move: Move) -> Self:
        game = self.game.copy()
        game.play(move)
        return self._at(game)

    def _at(self, game: Game) -> Self:
        return replace(
            self,
            game=game,
            revision=self.revision + 1,
            revealed=self.revealed if self.revealed == game.current_player else None,
            undo_request=None if game.is_over else self.undo_request,
        )

    def _need_game(self) -> None:
        if self.game.is_over:
            raise ColorcoreError("the game is over")

    def _need_turn(self, screen: Screen) -> None:
        self._need_game()
        if self.game.current_player not in self.people_at(screen):
            raise ColorcoreError(f"it is the turn of {self.mover.name}")
