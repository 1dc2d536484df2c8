"""A bot as a series holds it: named, copied for each game, and packed for other processes."""

import inspect
import pickle
from typing import Any

from colorcore.base import checks
from colorcore.base.errors import BotError, SetupError, explain
from colorcore.bots import Identity, ProcessBot
from colorcore.bots.protocol import is_built_in, is_repeatable
from colorcore.engine.game import Game
from colorcore.matches import reflection

_MAX_NAME = 120


def _takes_many(bot: object) -> bool:
    """An inherited `analyze_many` would pass by what a subclass has made of the other methods."""
    for kind in type(bot).__mro__:
        if vars(kind).keys() & {"analyze_many", "analyze", "choose"}:
            return callable(vars(kind).get("analyze_many"))
    return callable(getattr(bot, "analyze_many", None))


def _has_parameter(method: Any, name: str) -> bool:
    try:
        return name in inspect.signature(method).parameters
    except (TypeError, ValueError):
        return False


class Entrant:
    """The bot at `index` in a list of bots, which has `move_seconds` for a move."""

    def __init__(
        self, bot: Any, index: int, move_seconds: float | None = None, name: str | None = None
    ) -> None:
        if isinstance(bot, type):
            raise TypeError(f"a bot must be an instance: write {bot.__name__}(), with brackets")
        if not callable(getattr(bot, "choose", None)):
            raise checks.wrong_type("a bot", "an object with choose(view)", bot)
        identity = reflection.identity_of(bot)
        if not isinstance(identity, Identity):
            raise checks.wrong_type("what identity() returns", "an Identity", identity)
        self.index, self.move_seconds = index, move_seconds
        self.description = reflection.Naming().describe(bot)
        line = " ".join((self.description if name is None else name).split())
        self.name = line if len(line) <= _MAX_NAME else f"{line[: _MAX_NAME - 3]}..."
        self.threads, self.releases_gil = identity.threads, identity.releases_gil
        # Whether it spends next to no time in Python.
        self.native = self.releases_gil or (is_built_in(type(bot)) and identity.guide is None)
        self.takes_many = _takes_many(bot)
        self.takes_seeds = self.takes_many and _has_parameter(bot.analyze_many, "seeds")
        self.is_program = type(bot) is ProcessBot
        if self.is_program:
            # The run's own, so that it may end the programs. It keeps its own time, as it alone
            # knows when one of them is starting.
            bot = ProcessBot(
                bot.command, seconds=move_seconds or bot.seconds, start_seconds=bot.start_seconds
            )
            self.move_seconds = None
        self._bot = bot
        # Why every game has to use the one object, if it has to.
        self.shared: str | None = None
        if not is_repeatable(bot):
            try:
                reflection.fresh(bot, 0)
            except Exception as error:
                self.shared = f"{self} cannot be copied ({explain(error)})"

    def __str__(self) -> str:
        return f"bot {self.index}, {self.name},"

    def for_game(self, seed: int) -> Any:
        return self._bot if self.shared else reflection.fresh(self._bot, seed)

    def modules(self) -> set[str]:
        """Where the code of the bot and of its guide lives."""
        guide = reflection.identity_of(self._bot).guide
        owners = [*type(self._bot).__mro__, guide]
        return {getattr(owner, "__module__", None) or "builtins" for owner in owners}

    def close(self) -> None:
        if self.is_program:
            self._bot.close()

    def __getstate__(self) -> dict[str, Any]:
        # It also takes lambdas, and classes from a script or a notebook.
        import cloudpickle

        try:
            return {**vars(self), "_bot": cloudpickle.dumps(self._bot)}
        except Exception as error:
            raise SetupError(
                f"{self} cannot be sent to another process ({explain(error)})"
            ) from error

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        try:
            self._bot = pickle.loads(self._bot)
        except (Exception, SystemExit) as error:
            raise SetupError(
                f"{self} cannot be loaded in another process ({explain(error)})"
            ) from error

    def failure(self, what: str, game: Game, number: int) -> BotError:
        seat, move, record = game.current_player, len(game.history) + 1, game.to_json()
        error = BotError(
            f"{self} as player {seat} at move {move} of game {number}, {what}", self.index, record
        )
        error.add_note(f"The game so far, also in the error's `record`: {record}")
        return error
