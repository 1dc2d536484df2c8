"""What an arena and a self-play run have in common."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Generic, TypeVar

from colorcore.matches.entrant import Entrant

Result = TypeVar("Result")


class Series(Generic[Result]):
    """Numbered games that give the same results wherever and in whatever order they are played."""

    # The most games whose results travel together.
    most_in_a_task: ClassVar[int]

    def __init__(self, entrants: Sequence[Entrant]) -> None:
        self.entrants = entrants
        # Tells the tasks in this process's threads that nobody waits for them any more.
        self.stopped = False

    def play(self, number: int, give_up: Callable[[], bool]) -> Result | None:
        """Plays one game. It asks `give_up` before each move, and on a yes returns `None`."""
        raise NotImplementedError
