"""Checks of arguments: a wrong type is a `TypeError`, a wrong value a `SetupError`."""

import math
import operator
import os
import sys
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from colorcore import _native
from colorcore.base.errors import SetupError

MAX_SEED = 2**64 - 1
MAX_GAMES = 10**12
MAX_SECONDS = 86_400
MAX_SIMULATIONS = 10**9
# Longer sequences are refused unread. Those that are nearly right get the core's exact message.
MAX_ITEMS = 10_000

_ANY_FLOAT = sys.float_info.max
_NOT_LISTS = (str, bytes, bytearray, memoryview, Mapping)


def wrong_type(name: str, wanted: str, value: object) -> TypeError:
    return TypeError(f"{name} must be {wanted}, not {type(value).__name__}")


def shown(value: object) -> str:
    """A value for a message, cut short if it is long."""
    if isinstance(value, int) and value.bit_length() > 128:
        return f"a number of {value.bit_length()} bits"
    text = repr(value[:41] if isinstance(value, str) else value)
    return text if len(text) <= 40 else f"{text[:37]}..."


def index(name: str, value: Any) -> int:
    """An integer of any type, NumPy's too, but no `bool`."""
    if not isinstance(value, (bool, np.bool_)):
        try:
            return operator.index(value)
        except TypeError:
            pass
    raise wrong_type(name, "an integer", value)


def integer(name: str, value: object, least: int, most: int) -> int:
    number = value if type(value) is int else index(name, value)
    if not least <= number <= most:
        raise SetupError(f"{name} must be {least} to {most}, not {shown(number)}")
    return number


def real(name: str, value: object, most: float = _ANY_FLOAT, *, zero: bool = True) -> float:
    """A number of any type from 0, or from above 0, to `most`."""
    if isinstance(value, bool) or not isinstance(value, (int, float, Real)):
        raise wrong_type(name, "a number", value)
    try:
        number = float(value)
    except OverflowError:
        number = math.inf
    if not 0 <= number <= most or not (zero or number):
        low = "at least 0" if zero else "above 0"
        high = "finite" if most == _ANY_FLOAT else f"at most {most}"
        raise SetupError(f"{name} must be {low} and {high}, not {shown(value)}")
    return number


def seconds(value: object) -> float:
    return real("seconds", value, MAX_SECONDS, zero=False)


def budget(seconds_: object, simulations: object, default: float) -> tuple[float | None, int]:
    """The seconds, or else `None` and the simulations. With neither, it is `default` seconds."""
    if simulations is None:
        return seconds(default if seconds_ is None else seconds_), 0
    if seconds_ is not None:
        raise SetupError("give a budget in seconds or in simulations, not both")
    return None, integer("simulations", simulations, 1, MAX_SIMULATIONS)


def flag(name: str, value: object) -> bool:
    if value is True or value is False:
        return value
    if not isinstance(value, np.bool_):
        raise wrong_type(name, "True or False", value)
    return bool(value)


def players(value: object) -> int:
    return integer("players", value, 2, 4)


def seed(value: object) -> int:
    """The seed, or for `None` a fresh one of 53 bits, which a JSON reader's doubles keep whole."""
    if value is None:
        return int.from_bytes(os.urandom(8)) >> 11
    return integer("seed", value, 0, MAX_SEED)


def threads(value: object) -> int | None:
    """More threads than the core would ever start count as its most."""
    return None if value is None else min(integer("threads", value, 1, 2**31), _native.MAX_THREADS)


def word(name: str, value: object, words: Sequence[str]) -> str:
    """One of `words`, whatever its letter case and the spaces around it."""
    if not isinstance(value, str):
        raise wrong_type(name, "a string", value)
    for known in words:
        if value.strip().lower() == known.lower():
            return known
    raise SetupError(f"{name} must be {' or '.join(map(repr, words))}, not {shown(value)}")


def path(value: object) -> str:
    """The name of a file or a folder, with `~` for the home folder as in a shell."""
    name = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(name, str):
        raise wrong_type("path", "a string or a Path", name)
    try:
        if b"\0" not in os.fsencode(name):
            return os.path.expanduser(name)  # noqa: PTH111 (pathlib is slow to import)
    except UnicodeEncodeError:
        pass
    raise SetupError(f"path has a character that no file name can have: {shown(name)}")


def items(name: str, values: object, *, ordered: bool = False) -> list[Any]:
    """The members of a collection. With `ordered`, a set will not do."""
    unfit = (*_NOT_LISTS, Set) if ordered else _NOT_LISTS
    if isinstance(values, unfit) or not isinstance(values, Iterable):
        raise wrong_type(name, "a sequence", values)
    found = list(islice(values, MAX_ITEMS + 1))
    if len(found) > MAX_ITEMS:
        raise SetupError(f"{name} has more than {MAX_ITEMS} entries")
    return found


def many(name: str, values: object) -> Collection[Any]:
    """A sequence of any length, unread. An iterator may be endless, so it has the usual limit."""
    if isinstance(values, (*_NOT_LISTS, Set, range)) or not isinstance(values, Collection):
        return items(name, values, ordered=True)
    return values


def notation(value: object) -> str:
    """A string's own letters, which `str()` does not give for a member of a `(str, Enum)`."""
    return str.__str__(value) if isinstance(value, str) else str(value)


def names(name: str, values: object, kind: type, *, ordered: bool = False) -> list[str]:
    """The notation of each member of a collection of `kind` values or strings."""
    found = items(name, values, ordered=ordered)
    for value in found:
        if not isinstance(value, (str, kind)):
            raise wrong_type(f"each entry of {name}", f"a {kind.__name__} or its notation", value)
    return [notation(value) for value in found]
