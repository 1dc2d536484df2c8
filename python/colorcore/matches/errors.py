"""What a series of games raises when a bot fails."""

from typing import Self

from colorcore.base.errors import ColorcoreError


class BotError(ColorcoreError):
    """A bot raised, or answered with something that cannot be played.

    `bot` is its index in the list of bots, and `record` the game so far, for `Game.from_json`.
    """

    def __init__(self, message: str, bot: int, record: str) -> None:
        super().__init__(message)
        self.bot = bot
        self.record = record

    def __reduce__(self) -> tuple[type[Self], tuple[str, int, str], dict[str, object]]:
        return type(self), (self.args[0], self.bot, self.record), self.__dict__
