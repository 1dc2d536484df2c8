"""What a real terminal can do and a pipe cannot."""

import os
import re
import sys

_COLOR_CODES = {"R": 91, "G": 92, "B": 94, "Y": 93}
_COLOR_LETTERS = re.compile(r"\b[RGBY]{1,3}(?![^\W\d])")


def _supports_ansi() -> bool:
    return os.environ.get("TERM") != "dumb" and (os.name != "nt" or "WT_SESSION" in os.environ)


def clear() -> None:
    """Clears the lines that have scrolled away too: they show the last player's cards."""
    if not sys.stdout.isatty():
        return
    if _supports_ansi():
        print("\x1b[H\x1b[2J\x1b[3J", end="", flush=True)
    else:
        print("\n" * 200)


def colored(text: str) -> str:
    """The letters of colours in their colours, unless `NO_COLOR` is set."""
    if os.environ.get("NO_COLOR") or not (sys.stdout.isatty() and _supports_ansi()):
        return text
    return _COLOR_LETTERS.sub(
        lambda word: "".join(f"\x1b[{_COLOR_CODES[letter]}m{letter}\x1b[0m" for letter in word[0]),
        text,
    )
