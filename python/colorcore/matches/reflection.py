"""The fallback for a bot that is not `Repeatable`: its name and its copies, from its attributes."""

import copy
import dataclasses
import random
import re
import sys
import zlib
from contextlib import suppress
from enum import Enum
from functools import partial
from pathlib import PurePath
from types import MemberDescriptorType, MethodType, SimpleNamespace
from typing import Any

import numpy as np

from colorcore.base.seeds import derive
from colorcore.bots.protocol import Identity, Repeatable, is_built_in, is_repeatable

PLAIN = (bool, int, float, str, type(None))

_MAX_DEPTH = 4
_MAX_SETTING = 80


def _extends_a_built_in(value: object) -> bool:
    return any(map(is_built_in, type(value).__mro__)) and isinstance(value, Repeatable)


def identity_of(bot: Any) -> Identity:
    """Its own, or that of the built-in bot that it extends, whose play it may have changed."""
    if is_repeatable(bot):
        return bot.identity()
    if _extends_a_built_in(bot):
        base: Any = next(kind for kind in type(bot).__mro__ if is_built_in(kind))
        inherited: Identity = base.identity(bot)
        return dataclasses.replace(inherited, releases_gil=False)
    return Identity(f"{type(bot).__name__}()")


@dataclasses.dataclass(frozen=True)
class Naming:
    """Puts bots into words that are alike in every process.

    The folders of the first release know a bot without its slots and its dataclasses of settings.
    """

    first_release: bool = False

    def describe(self, bot: object, depth: int = 0) -> str:
        """The name that it gives, its own `repr`, or else its class and public settings."""
        author = next(kind for kind in type(bot).__mro__ if "__repr__" in vars(kind))
        if not (is_repeatable(bot) or author is object or is_built_in(author)):
            with suppress(Exception):
                return re.sub(r" at 0x[0-9a-fA-F]+", "", repr(bot))
        identity = identity_of(bot)
        attributes = {} if is_repeatable(bot) else self._attributes(bot)
        settings = {name: self.spelt(value, depth + 1) for name, value in attributes.items()}
        settings["guided_by"] = self._guide(identity.guide, depth + 1) or settings.get("guided_by")
        more = [f"{key}={_short(value)}" for key, value in settings.items() if value is not None]
        if not more:
            return identity.name
        name, _, given = identity.name.removesuffix(")").partition("(")
        return f"{name}({', '.join(filter(None, [given, *more]))})"

    def _attributes(self, owner: object) -> dict[str, object]:
        found = dict(getattr(owner, "__dict__", {}))
        for kind in () if self.first_release else reversed(type(owner).__mro__):
            for name, member in vars(kind).items():
                if isinstance(member, MemberDescriptorType) and hasattr(owner, name):
                    found[name] = getattr(owner, name)
        return {name: value for name, value in found.items() if not name.startswith("_")}

    def _guide(self, guide: object, depth: int) -> str | None:
        """What there is to say of a guide beyond its name, which its bot gives."""
        if isinstance(guide, partial):
            given = [*guide.args, *guide.keywords.items()]
            return self.spelt([getattr(guide.func, "__qualname__", None), *given], depth)
        owner = guide.__self__ if isinstance(guide, MethodType) else guide
        if owner is None or hasattr(owner, "__qualname__") or depth > _MAX_DEPTH:
            return None
        text = self.describe(owner, depth)
        return None if text == f"{type(owner).__name__}()" else text

    def spelt(self, value: object, depth: int = 0) -> str | None:
        """`None` for what is no setting, such as a lock, a generator or a network."""
        if depth > _MAX_DEPTH or isinstance(value, type):
            return None
        if isinstance(value, np.ndarray) and value.size > 8 and not value.dtype.hasobject:
            return f"array{value.shape}#{zlib.crc32(value.tobytes()):08x}"
        if isinstance(value, (np.generic, np.ndarray)):
            value = value.tolist()
        if isinstance(value, PurePath):
            return repr(value.as_posix())
        if isinstance(value, (*PLAIN, Enum)):
            return repr(value)

        def part(member: object) -> str:
            return self.spelt(member, depth + 1) or "..."

        if isinstance(value, dict):
            return f"{{{', '.join(sorted(f'{part(k)}: {part(v)}' for k, v in value.items()))}}}"
        if isinstance(value, (list, tuple)):
            return f"[{', '.join(map(part, value))}]"
        if isinstance(value, (set, frozenset)):
            return f"[{', '.join(sorted(map(part, value)))}]"
        if hasattr(type(value), "choose"):
            return self.describe(value, depth)
        holds_settings = dataclasses.is_dataclass(value) or isinstance(value, SimpleNamespace)
        if holds_settings and not self.first_release:
            return self.spelt(self._attributes(value), depth)
        return None


def _short(text: str) -> str:
    """The checksum keeps apart two settings that begin alike."""
    if len(text) <= _MAX_SETTING:
        return text
    return f"{text[: _MAX_SETTING - 12]}...#{zlib.crc32(text.encode(errors='replace')):08x}"


class _Memo(dict[int, Any]):
    """Spares `deepcopy` the 625 numbers of each of these `Random`s, which will be reseeded anyway.

    That would cost more than all else in a game. Each joins the copies when its turn comes.
    """

    def __init__(self, dice: set[int]) -> None:
        self._dice = dice

    def get(self, key: int, missing: Any = None) -> Any:
        if key in self._dice and key not in self:
            self[key] = random.Random(0)
        return super().get(key, missing)


def fresh(bot: Any, seed: int) -> Any:
    """A copy of `bot` for one game, whose random choices follow from `seed`."""
    if is_repeatable(bot):
        return bot.for_game(seed)
    dice = {id(own) for own in getattr(bot, "__dict__", {}).values() if type(own) is random.Random}
    copied: dict[int, Any] = _Memo(dice) if dice else {}
    twin = copy.deepcopy(bot, copied)
    # Left as copied, a generator would give every game the same numbers. Sources go first, and are
    # counted apart, so that the generators keep the seeds that stored runs gave them.
    sources = (np.random.SeedSequence, np.random.BitGenerator)
    for use, parts in (
        ("source", [part for part in copied.values() if isinstance(part, sources)]),
        ("generator", [part for part in copied.values() if _is_generator(part)]),
    ):
        for number, part in enumerate(parts):
            _reseed(part, derive(seed, use, number))
    return twin


def _is_generator(part: object) -> bool:
    torch = getattr(sys.modules.get("torch"), "Generator", ())
    kinds = (random.Random, np.random.Generator, np.random.RandomState, torch)
    return isinstance(part, kinds) or (hasattr(type(part), "choose") and _extends_a_built_in(part))


def _reseed(part: Any, seed: int) -> None:
    if isinstance(part, np.random.Generator):
        _reseed(part.bit_generator, seed)
    elif isinstance(part, np.random.RandomState):
        _reseed(part._bit_generator, seed)
    elif isinstance(part, (np.random.SeedSequence, np.random.BitGenerator)):
        # A new state would not do: `spawn` draws on the seed sequence.
        part.__init__(seed)  # type: ignore[misc]
    elif isinstance(part, random.Random):
        part.seed(seed)
    elif _extends_a_built_in(part):
        vars(part).update(vars(part.for_game(seed)))
    else:
        part.manual_seed(seed)
