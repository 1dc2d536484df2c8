"""A bot in words: its name in the standings, and what a self-play run knows it by."""

import re
import zlib
from contextlib import suppress
from enum import Enum
from functools import partial
from pathlib import PurePath
from types import MethodType

import numpy as np

from colorcore.matches.copies import BUILT_IN

PLAIN = (bool, int, float, str, type(None))

_BARE_REPRS = {kind.__repr__ for kind in (object, *BUILT_IN)}
_MAX_DEPTH = 4
_MAX_SETTING = 80


def describe(bot: object, depth: int = 0) -> str:
    """The bot's own `repr`, or else its class and public settings. Alike in every process."""
    if type(bot).__repr__ not in _BARE_REPRS:
        with suppress(Exception):
            return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(bot))
    text = f"{type(bot).__name__}()"
    settings = {
        name: _spelt(value, depth + 1)
        for name, value in getattr(bot, "__dict__", {}).items()
        if not name.startswith("_")
    }
    if isinstance(bot, BUILT_IN):
        text = next(kind.__repr__(bot) for kind in BUILT_IN if isinstance(bot, kind))
        settings["guided_by"] = _guide(getattr(bot, "_evaluator", None), depth + 1)
    name, _, given = text.removesuffix(")").partition("(")
    more = (f"{key}={_short(value)}" for key, value in settings.items() if value is not None)
    return f"{name}({', '.join(filter(None, [given, *more]))})"


def _guide(evaluator: object, depth: int) -> str | None:
    """What there is to say of an evaluator beyond its name, which a `SearchBot` gives."""
    if isinstance(evaluator, partial):
        given = [*evaluator.args, *evaluator.keywords.items()]
        return _spelt([getattr(evaluator.func, "__qualname__", None), *given], depth)
    owner = evaluator.__self__ if isinstance(evaluator, MethodType) else evaluator
    if owner is None or hasattr(owner, "__qualname__") or depth > _MAX_DEPTH:
        return None
    text = describe(owner, depth)
    return None if text == f"{type(owner).__name__}()" else text


def _spelt(value: object, depth: int) -> str | None:
    """`None` for what is no setting, such as a lock, a generator or a network."""
    if depth > _MAX_DEPTH:
        return None
    if isinstance(value, np.ndarray) and value.size > 8 and not value.dtype.hasobject:
        return f"array{value.shape}#{zlib.crc32(value.tobytes()):08x}"
    if isinstance(value, (np.generic, np.ndarray)):
        value = value.tolist()
    if isinstance(value, PurePath):
        return repr(value.as_posix())
    if isinstance(value, (*PLAIN, Enum)):
        return repr(value)
    if isinstance(value, dict):
        pairs = ([_spelt(part, depth + 1) or "..." for part in pair] for pair in value.items())
        return f"{{{', '.join(sorted(map(': '.join, pairs)))}}}"
    if isinstance(value, (list, tuple, set, frozenset)):
        parts = [_spelt(part, depth + 1) or "..." for part in value]
        return f"[{', '.join(parts if isinstance(value, (list, tuple)) else sorted(parts))}]"
    if not isinstance(value, type) and hasattr(type(value), "choose"):
        return describe(value, depth)
    return None


def _short(text: str) -> str:
    """The checksum keeps apart two settings that begin alike."""
    if len(text) <= _MAX_SETTING:
        return text
    return f"{text[: _MAX_SETTING - 12]}...#{zlib.crc32(text.encode(errors='replace')):08x}"
