"""A bot as a run holds it: named, copied for each game, and pickled for other processes."""

import inspect
import json
import os
import pickle
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from colorcore.base import checks
from colorcore.base.errors import BotError, SetupError, explain, one_line
from colorcore.bots import Identity, ProcessBot
from colorcore.bots.process import limited
from colorcore.bots.protocol import built_in_base, is_built_in, is_repeatable
from colorcore.engine.game import Game
from colorcore.runner.copying import Copier, package_of

_MAX_NAME = 120
_MAX_SETTING = 80
_SETTING = re.compile(r"(\w+)=([^,()\[\]{}]+)[,)]")


def _identity(bot: Any) -> Identity:
    """A bot that gives none goes by its `repr`, or by its class and its plain public attributes."""
    if is_repeatable(bot):
        return bot.identity()
    base = built_in_base(bot)
    inherited = base.identity(bot) if base else Identity(f"{type(bot).__name__}()")
    settings = [inherited.name.partition("(")[2].removesuffix(")")]
    for key, value in getattr(bot, "__dict__", {}).items():
        with suppress(TypeError, ValueError):
            if key[0] != "_" and len(json.dumps(value, default=os.fspath)) <= _MAX_SETTING:
                settings.append(f"{key}={value!r}")
    name = f"{type(bot).__name__}({', '.join(filter(None, settings))})"
    if type(bot).__repr__ is not (base or object).__repr__:
        with suppress(Exception):
            name = re.sub(r" at 0x[0-9a-fA-F]+", "", repr(bot))
    return replace(inherited, name=name, releases_gil=False)


def _takes_many(bot: object) -> bool:
    """An inherited `analyze_many` would pass by what a subclass has made of the other methods."""
    for kind in type(bot).__mro__:
        if vars(kind).keys() & {"analyze_many", "analyze", "choose"}:
            return callable(vars(kind).get("analyze_many"))
    return callable(getattr(bot, "analyze_many", None))


class Entrant:
    """The bot at `index` in a list of bots, which has `seconds` for a move."""

    def __init__(self, bot: Any, index: int, seconds: Any = None, name: str | None = None) -> None:
        if isinstance(bot, type):
            raise TypeError(f"a bot must be an instance: write {bot.__name__}(), with brackets")
        if not callable(getattr(bot, "choose", None)):
            raise checks.wrong_type("a bot", "an object with choose(view)", bot)
        identity = _identity(bot)
        if not isinstance(identity, Identity):
            raise checks.wrong_type("what identity() returns", "an Identity", identity)
        self.bot: Any = limited(bot, seconds)
        self._copier = Copier(self.bot)
        self.index = index
        self.description = identity.name
        line = " ".join(self.description.split()) if name is None else one_line(name)
        self.name = line if len(line) <= _MAX_NAME else f"{line[: _MAX_NAME - 3]}..."
        # In a result, a name that the user gave stays as it is.
        self.title = self.name if name is None else name
        self.packages = {package_of(type(bot).__module__)}
        if inspect.isfunction(identity.guide):
            self.packages.add(package_of(identity.guide.__globals__.get("__name__")))
        self.threads = identity.threads
        self.releases_gil = identity.releases_gil
        self.is_program = type(bot) is ProcessBot
        # Whether its name says all that there is to know of it.
        self.is_built_in = is_built_in(type(bot)) and identity.guide is None and not self.is_program
        # A program ends its own move in time, so it needs no process that can be killed.
        self.move_seconds: float | None = None if self.is_program else seconds
        self.takes_many = _takes_many(bot)
        self.takes_seeds = False
        with suppress(AttributeError, TypeError, ValueError):
            self.takes_seeds = "seeds" in inspect.signature(bot.analyze_many).parameters

    def __str__(self) -> str:
        return f"bot {self.index}, {self.name},"

    def is_called(self, stored: str) -> bool:
        """Whether a folder's name for a bot is its own. Earlier releases named more attributes."""
        if is_repeatable(self.bot) or "=" not in stored + self.description:
            return re.sub(r", guided_by=.*", ")", stored) == self.description
        theirs = dict(_SETTING.findall(stored))
        same = all(theirs.get(key, own) == own for key, own in _SETTING.findall(self.description))
        return same and stored.partition("(")[0] == self.description.partition("(")[0]

    def for_game(self, seed: int) -> Any:
        return self.bot.for_game(seed) if is_repeatable(self.bot) else self._copier(seed)

    def __getstate__(self) -> dict[str, Any]:
        # It also takes lambdas, and classes from a script or a notebook.
        import cloudpickle

        try:
            return {**vars(self), "bot": cloudpickle.dumps(self.bot), "_copier": None}
        except Exception as error:
            cause = explain(error)
            raise SetupError(f"{self} cannot be sent to another process ({cause})") from error

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        try:
            self.bot = pickle.loads(self.bot)
        except (Exception, SystemExit) as error:
            cause = explain(error)
            raise SetupError(f"{self} cannot be loaded in another process ({cause})") from error
        self._copier = Copier(self.bot)

    def failure(self, what: str, game: Game, number: int) -> BotError:
        place = f"as player {game.current_player} at move {len(game.history) + 1} of game {number}"
        error = BotError(f"{self} {place}, {what}", self.index, game.to_json())
        error.add_note(f"The game so far, also in the error's `record`: {error.record}")
        return error
