"""Progress bars for a terminal or a notebook, which leave the process as they found it."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

from tqdm import std

if TYPE_CHECKING:
    _Base = std.tqdm[NoReturn]
else:
    _Base = std.tqdm

PARTS = 1000


class _Bar(_Base):
    # tqdm's monitor thread would outlive the bar.
    monitor_interval = 0
    score: Callable[[], str] = str

    @property
    def format_dict(self) -> Any:
        # The score is worked out only when the bar is drawn.
        return {**super().format_dict, "postfix": self.score()}


# The thread half of tqdm's own lock. Making the other half fixes multiprocessing's start method.
_Bar.set_lock(std.TqdmDefaultWriteLock.th_lock)  # type: ignore[attr-defined]


def _in_a_notebook() -> bool:
    ipython = getattr(sys.modules.get("IPython"), "get_ipython", None)
    return ipython is not None and hasattr(ipython(), "kernel")


def games_bar(
    total: int, done: int = 0, *, delay: float = 0, score: Callable[[], str] = str
) -> _Bar:
    """It appears after `delay` seconds, with the `score` so far, and is wiped at the end."""
    # A notebook redraws a line as a terminal does, and shows standard error as an alarm.
    notebook = _in_a_notebook()
    bar = _Bar(
        total=total,
        initial=done,
        unit=" games",
        unit_scale=total >= 10**6,
        # A windowed program has no standard error.
        disable=False if notebook else True if sys.stderr is None else None,
        file=sys.stdout if notebook else sys.stderr,
        mininterval=0.5 if notebook else 0.1,
        leave=False,
        delay=delay,
        miniters=1,
    )
    bar.score = score
    return bar


def part_bar(label: str) -> _Bar:
    """The same for work that has no games to count, in `PARTS`."""
    bar = games_bar(PARTS, delay=0.2)
    bar.bar_format = label + " {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    return bar
