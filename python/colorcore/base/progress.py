"""Progress bars that show on a terminal only, and leave the process as they found it."""

import sys
from typing import TYPE_CHECKING, NoReturn

from tqdm import std

if TYPE_CHECKING:
    _Base = std.tqdm[NoReturn]
else:
    _Base = std.tqdm


class _Bar(_Base):
    # tqdm's monitor thread would outlive the bar.
    monitor_interval = 0


# The thread half of tqdm's own lock. Making the other half fixes multiprocessing's start method.
_Bar.set_lock(std.TqdmDefaultWriteLock.th_lock)  # type: ignore[attr-defined]


def games_bar(total: int, done: int = 0, *, delay: float = 0) -> _Bar:
    """It appears after `delay` seconds, and is wiped at the end."""
    return _Bar(
        total=total,
        initial=done,
        unit=" games",
        unit_scale=total >= 10**6,
        # A windowed program has no standard error.
        disable=True if sys.stderr is None else None,
        leave=False,
        delay=delay,
        miniters=1,
    )
