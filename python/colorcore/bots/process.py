"""A bot in another program."""

import os
import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self, SupportsFloat, SupportsIndex

from colorcore.base import checks, subclasses
from colorcore.base.errors import BotError, NotationError, SetupError
from colorcore.base.pickling import State, Versioned
from colorcore.base.public import public
from colorcore.bots.protocol import Bot, Identity, checked_view
from colorcore.engine.game import View
from colorcore.engine.moves import Move, parse_move

if TYPE_CHECKING:
    from colorcore.bots.program import Program


@public("colorcore.bots")
class ProcessBot(Versioned):
    """A bot in another program, which reads a view's JSON on a line and answers a move on a line.

    The program starts at the first move, and serves game after game. It ends at `close()`, at the
    end of a `with` block, or when the bot is gone. If it fails, the bot raises `BotError`.

    Args:
        command: A list of arguments, or a string that is split as a shell would. No shell is run.
        seconds: The longest wait for an answer. In a run, `move_seconds` takes its place.
        start_seconds: How much longer the first answer may take.
    """

    _OWN = ("command", "seconds", "start_seconds", "_programs", "_held")

    def __init__(
        self,
        command: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
        *,
        seconds: SupportsFloat = 60.0,
        start_seconds: SupportsFloat = 10.0,
    ) -> None:
        # Here, so that `import colorcore` does not pay for processes and threads.
        from colorcore.bots.program import Pool

        self.command = _arguments(command)
        self.seconds = checks.seconds(seconds)
        self.start_seconds = checks.real("start_seconds", start_seconds, checks.MAX_SECONDS)
        self._programs = Pool()
        # The one that this bot has to itself, so that a program sees one game at a time.
        self._held: list[Program] = []

    def choose(self, view: View) -> Move:
        """The program's move, which is legal."""
        if not checked_view(view).legal_actions():
            raise SetupError(f"player {view.player} is not to move")
        try:
            program = self._program()
        except OSError as error:
            raise self._failure(f"cannot be started ({error.strerror})", view) from error
        try:
            line = program.ask(view.to_json(), self.seconds, self.start_seconds)
            move = parse_move(line)
            if reason := view.why_illegal(move):
                raise ValueError(f"answered {move}, which is illegal ({reason})")
        except BaseException as error:
            program.kill()
            if isinstance(error, NotationError):
                raise self._failure(f"answered {checks.shown(line)}, not a move", view) from error
            if isinstance(error, (TimeoutError, EOFError, ValueError)):
                raise self._failure(str(error), view) from None
            raise
        return move

    def _program(self) -> "Program":
        if not self._held or not self._held[0].is_free:
            from colorcore.bots.program import current_pool

            pool = current_pool.get(self._programs)
            self._held[:] = [pool.take(self.command, self.start_seconds)]
            weakref.finalize(self, pool.idle.append, self._held[0])
        return self._held[0]

    def _failure(self, what: str, view: View) -> BotError:
        # The other hands are not known here, so the record has some that fit.
        return BotError(f"the program {self.command[0]!r} {what}", 0, view.sample(0).to_json())

    def identity(self) -> Identity:
        """It is known by its command."""
        return Identity(repr(self), releases_gil=True)

    def for_game(self, seed: SupportsIndex) -> Self:
        """A bot that borrows an idle program for as long as it lives. No seed is passed on."""
        bot = subclasses.shallow_copy(self)
        bot._held = []
        return bot

    def close(self) -> None:
        """Ends the programs of this bot and of its copies. A later move starts one anew."""
        from colorcore.bots.program import end

        end(self._held)
        self._programs.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _state(self) -> State:
        return {name: getattr(self, name) for name in ("command", "seconds", "start_seconds")}

    def _restore(self, state: State, version: int) -> None:
        ProcessBot.__init__(self, **state)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """A bot of yours that holds this one is copied for each game, but the programs are not."""
        from copy import deepcopy

        bot = memo[id(self)] = ProcessBot.for_game(self, 0)
        subclasses.restore(bot, deepcopy(subclasses.added(self, self._OWN), memo))
        return bot

    def __repr__(self) -> str:
        import shlex

        return f"{type(self).__name__}({shlex.join(self.command)!r})"


def limited(bot: Bot, seconds: float | None) -> Bot:
    """A `ProcessBot` waits as long as a move may take. Any other bot stays as it is."""
    if seconds is None or type(bot) is not ProcessBot:
        return bot
    copy = bot.for_game(0)
    copy.seconds = seconds
    return copy


def _arguments(command: object) -> tuple[str, ...]:
    if isinstance(command, str):
        import shlex

        try:
            # On Windows a backslash belongs to a path.
            words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
        except ValueError as error:
            raise SetupError(f"command cannot be split into words: {error}") from None
    else:
        single = isinstance(command, os.PathLike)
        words = checks.items("command", [command] if single else command, ordered=True)
    if not words:
        raise SetupError("command must name a program")
    return tuple(map(checks.path, words))
