"""A copy for each game of a bot that is not `Repeatable`, with its generators seeded anew."""

import copy
import random
import re
import sys
import traceback
from types import FunctionType
from typing import Any

import numpy as np

from colorcore.base import subclasses
from colorcore.base.seeds import derive
from colorcore.bots.protocol import built_in_base

_MAX_SHARED = 1000
INSTALLED = re.compile("(site|dist)-packages")
_NO_DEL = {"__slots__": (), "__del__": lambda _: None}
_NOT_USERS = {"colorcore", *sys.stdlib_module_names}
# The modules whose objects stand for a lock, a thread, a file, a socket or a process.
_HANDLES = {"asyncio", "concurrent", "logging", "multiprocessing", "queue", "socket", "ssl"}
_HANDLES |= {"subprocess", "tempfile", "threading"}


def package_of(module: object) -> str:
    return str(module).partition(".")[0]


def is_users(module: object, own_packages: set[str]) -> bool:
    """Whether it is no library's. A bot's own packages count, even if they are installed."""
    package = package_of(module)
    found = getattr(sys.modules.get(package), "__dict__", {})
    installed = INSTALLED.search(str(found.get("__file__") or found.get("__path__")))
    return package not in _NOT_USERS and (package in own_packages or not installed)


def is_handle(kind: type) -> bool:
    return any(package_of(base.__module__) in _HANDLES for base in kind.__mro__)


class Copier:
    """Copies all that can be copied. The copies share the rest, such as a lock or a socket."""

    def __init__(self, bot: Any) -> None:
        self._bot = bot
        self._packages = {package_of(type(bot).__module__)}
        self._shared: dict[int, Any] = {}
        self._only_random: list[int] = []

    def __call__(self, seed: int) -> Any:
        twin, parts = self._copy()
        sources = [key for key in parts if is_source(parts[key])]
        generators = [key for key in parts if is_generator(parts[key]) or built_in_base(parts[key])]
        # Sources go first, and are counted apart: stored runs rely on these seeds.
        for use, keys in ("source", sources), ("generator", generators):
            for number, key in enumerate(keys):
                _reseed(parts[key], derive(seed, use, number))
        # Copying a `Random` costs more than all else in a game. Where their order allows, skip it.
        own = {id(value) for value in getattr(self._bot, "__dict__", {}).values()}
        if all(type(parts[key]) is random.Random and key in own for key in generators):
            self._only_random = generators
        return twin

    def _copy(self) -> tuple[Any, dict[int, Any]]:
        """The copy, and every object that was made for it."""
        for _ in range(_MAX_SHARED):
            shared = self._shared.copy()
            memo = shared | {key: random.Random(0) for key in self._only_random}
            try:
                clone = _by_attribute if id(self._bot) in shared else copy.deepcopy
                twin = clone(self._bot, memo)
                return twin, {key: memo[key] for key in memo if key not in shared}
            except Exception as error:
                # The objects that `deepcopy` was in the middle of, the outermost first.
                frames = (frame for frame, _ in traceback.walk_tb(error.__traceback__))
                path = [at.f_locals["x"] for at in frames if at.f_code is copy.deepcopy.__code__]
                if not path or isinstance(error, (MemoryError, RecursionError)):
                    raise
                part = next(filter(self._is_resource, path), path[-1])
                self._shared[id(part)] = part
            finally:
                # A copy's `__del__` would close what it shares.
                for key, part in memo.items() if self._shared else ():
                    kind: Any = type(part)
                    if key != id(part) and type(getattr(kind, "__del__", 0)) is FunctionType:
                        object.__setattr__(part, "__class__", type(kind.__name__, (kind,), _NO_DEL))
        raise ValueError(f"it has more than {_MAX_SHARED} parts that cannot be copied")

    def _is_resource(self, part: object) -> bool:
        """Such as a queue or a library's client, which is shared whole, not its lock alone."""
        kind = type(part)
        is_client = hasattr(kind, "close") and not is_users(kind.__module__, self._packages)
        return part is not self._bot and (is_client or is_handle(kind))


def _by_attribute(bot: Any, memo: dict[int, Any]) -> Any:
    """For a bot that itself refuses to be copied."""
    try:
        twin = object.__new__(type(bot))
    except TypeError:
        raise TypeError("its state is native: give it identity() and for_game(seed)") from None
    memo[id(bot)] = twin
    subclasses.restore(twin, copy.deepcopy(subclasses.added(bot), memo))
    return twin


def is_source(part: object) -> bool:
    return isinstance(part, (np.random.SeedSequence, np.random.BitGenerator))


def is_generator(part: object) -> bool:
    torch = getattr(sys.modules.get("torch"), "Generator", ())
    return isinstance(part, (random.Random, np.random.Generator, np.random.RandomState, torch))


def _reseed(part: Any, seed: int) -> None:
    if isinstance(part, np.random.Generator):
        _reseed(part.bit_generator, seed)
    elif isinstance(part, np.random.RandomState):
        _reseed(part._bit_generator, seed)
    elif is_source(part):
        # A new state would not do: `spawn` draws on the seed sequence.
        part.__init__(seed)
    elif isinstance(part, random.Random):
        part.seed(seed)
    elif built_in_base(part):
        vars(part).update(vars(part.for_game(seed)))
    else:
        part.manual_seed(seed)
