"""A bot as a series holds it: named, copied for each game, and packed for other processes."""

import pickle
from typing import Any

from colorcore.base import checks
from colorcore.base.errors import IllegalMoveError, SetupError
from colorcore.engine.game import Game
from colorcore.matches import copies
from colorcore.matches.constants import constants
from colorcore.matches.errors import BotError
from colorcore.matches.naming import describe


def explain(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}".removesuffix(": ")


class Entrant:
    """The bot at `index` in a list of bots."""

    def __init__(self, bot: Any, index: int = 0) -> None:
        if isinstance(bot, type):
            raise TypeError(f"a bot must be an instance: write {bot.__name__}(), with brackets")
        if not callable(getattr(bot, "choose", None)):
            raise checks.wrong_type("a bot", "an object with choose(view)", bot)
        self.index = index
        self.description = describe(bot)
        line = " ".join(self.description.split())
        self.name = line if len(line) <= 120 else f"{line[:117]}..."
        self.native = type(bot) in copies.BUILT_IN and getattr(bot, "_evaluator", None) is None
        self.searches = self.native and hasattr(bot, "analyze")
        # `None` is every core.
        self.threads: int | None = 1
        if isinstance(bot, copies.BUILT_IN):
            self.threads = getattr(bot, "_threads", 1)
        self._bot = bot
        self._packed: bytes | None = None
        self._constants = constants(bot)
        # Why every game has to use the one object, if it has to.
        self.shared: str | None = None
        try:
            copies.fresh(bot, 0)
        except Exception as error:
            self.shared = f"{self} cannot be copied ({explain(error)})"

    def __str__(self) -> str:
        return f"bot {self.index}, {self.name},"

    def for_game(self, seed: int) -> Any:
        self.unpack()
        return self._bot if self.shared else copies.fresh(self._bot, seed)

    def __getstate__(self) -> dict[str, Any]:
        self.pack()
        return {**self.__dict__, "_bot": None}

    def pack(self) -> None:
        """Pickles the bot, once for all tasks."""
        if self._packed is None:
            # It also takes lambdas, and classes from a script or a notebook.
            import cloudpickle

            try:
                self._packed = cloudpickle.dumps(self._bot)
            except Exception as error:
                raise SetupError(
                    f"{self} cannot be sent to another process ({explain(error)})"
                ) from error

    def unpack(self) -> None:
        """Not done while the task is unpickled: a failure there would break the whole executor."""
        if self._bot is None and self._packed is not None:
            try:
                self._bot = pickle.loads(self._packed)
            except Exception as error:
                raise SetupError(
                    f"{self} cannot be loaded in another process ({explain(error)})"
                ) from error

    def check_arrival(self) -> None:
        """Refuses to be another bot in this process than it was in the one that sent it."""
        self.unpack()
        for name, value in constants(self._bot).items():
            if (meant := self._constants.get(name, value)) != value:
                raise SetupError(
                    f"{self} has {name} = {meant:.40}, but would have {value:.40} "
                    "in another process"
                )

    def failure(self, what: str, game: Game, number: int) -> BotError:
        where = f"as player {game.current_player} at move {len(game.history) + 1} of game {number}"
        error = BotError(f"{self} {where}, {what}", self.index, game.to_json())
        error.add_note(f"The game so far, also in the error's `record`: {error.record}")
        return error

    def play(self, move: Any, game: Game, number: int) -> None:
        try:
            game.play(move)
        except IllegalMoveError as error:
            raise self.failure(f"chose an illegal move: {error}", game, number) from error
        except Exception as error:
            raise self.failure(f"gave no move: {error}", game, number) from error

    def ask(self, bot: Any, method: str, game: Game, number: int) -> Any:
        """Calls a method of this game's copy with the view of the player to move."""
        try:
            return getattr(bot, method)(game.view(game.current_player))
        except (Exception, SystemExit) as error:
            raise self.failure(f"raised {explain(error)}", game, number) from error
