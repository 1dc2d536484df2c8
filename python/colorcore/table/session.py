"""Whose move it is, whose cards may be on the screen, and what can be taken back."""

from collections.abc import Callable, Sequence

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import ColorcoreError, SetupError
from colorcore.engine.game import Game
from colorcore.engine.moves import Move
from colorcore.table import chronicle
from colorcore.table.seats import Seat, bot_for, usual_seats


class Table:
    """A game and its seats. `revision` counts the changes, so that a late request can be told."""

    def __init__(
        self, game: Game, seats: Sequence[Seat] | None = None, seed: int | None = None
    ) -> None:
        self.game = game
        self.seats = tuple(seats or usual_seats(game.players))
        if len(self.seats) != game.players:
            raise SetupError(f"the game has {game.players} players, not {len(self.seats)}")
        self.revision = 0
        self._seed = checks.seed(seed)
        self._revealed: int | None = None

    @property
    def mover(self) -> Seat:
        return self.seats[self.game.current_player]

    @property
    def bot_to_move(self) -> bool:
        return not self.game.is_over and not self.mover.is_person

    @property
    def viewer(self) -> int | None:
        """The one seat whose cards may be shown. People who share a screen have to ask."""
        people = [place for place, seat in enumerate(self.seats) if seat.is_person]
        return people[0] if len(people) == 1 else self._revealed

    @property
    def awaits_reveal(self) -> bool:
        return not self.game.is_over and self.mover.is_person and self.viewer is None

    def reveal(self) -> None:
        """Shows the cards of the person to move, until their turn ends."""
        self._need_person()
        self._revealed = self.game.current_player

    def play(self, move: Move) -> None:
        """A person's move."""
        self._need_open_hand()
        self.game.play(move)
        self._changed()

    def play_for_bot(self, move: Move) -> None:
        self._need_bot()
        self.game.play(move)
        self._changed()

    def bot_thought(self) -> Callable[[], Move]:
        """The work of finding the bot's move. It may run in any thread."""
        self._need_bot()
        return self._thought(self.mover.kind)

    def hint_thought(self) -> Callable[[], Move]:
        """The work of finding a good move from what the person to move can see."""
        self._need_open_hand()
        return self._thought("hard")

    def undo_depth(self) -> int:
        """How many moves back the last one by a person lies, or 0 if there is none."""
        movers = (self.seats[step.player] for step in reversed(chronicle.steps(self.game)))
        return next((depth for depth, seat in enumerate(movers, 1) if seat.is_person), 0)

    def undo(self) -> None:
        """Takes back the last move of a person, and those of the bots since."""
        depth = self.undo_depth()
        if not depth:
            raise ColorcoreError("there is no move of a person to take back")
        for _ in range(depth):
            self.game.undo()
        self._changed()

    def _thought(self, kind: str) -> Callable[[], Move]:
        view = self.game.view(self.game.current_player)
        bot = bot_for(kind, (self._seed + len(view.history)) & checks.MAX_SEED)

        def think() -> Move:
            return view.move_of(_native.convert(view, bot.choose(view))[0])

        return think

    def _changed(self) -> None:
        self.revision += 1
        if self._revealed != self.game.current_player:
            self._revealed = None

    def _need_game(self) -> None:
        if self.game.is_over:
            raise ColorcoreError("the game is over")

    def _need_bot(self) -> None:
        self._need_game()
        if self.mover.is_person:
            raise ColorcoreError(f"it is the turn of {self.mover.name}, who is not a bot")

    def _need_person(self) -> None:
        self._need_game()
        if not self.mover.is_person:
            raise ColorcoreError(f"it is the turn of {self.mover.name}")

    def _need_open_hand(self) -> None:
        # Even the refusal of a card would tell what is in the hand.
        self._need_person()
        if self.awaits_reveal:
            raise ColorcoreError(f"{self.mover.name} has yet to take up their cards")
