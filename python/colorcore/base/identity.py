"""What a match knows a bot by. It lies here since a policy, which is below the bots, has one."""

from dataclasses import dataclass

from colorcore.base.pickling import Fields
from colorcore.base.public import public


@public("colorcore.bots")
@dataclass(frozen=True)
class Identity(Fields):
    """What a match needs to know of a bot.

    Attributes:
        name: Has every setting that changes its play, and is the same in every process.
        guide: A function that it calls, whose settings and code count as the bot's.
        threads: How many cores it keeps busy, with `None` for all.
        releases_gil: Whether its games can run in threads rather than in processes.
    """

    name: str
    guide: object = None
    threads: int | None = 1
    releases_gil: bool = False
