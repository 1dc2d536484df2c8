"""Makes sure that a run plays one version of each bot.

A pickle holds a bot's attributes, but only the names of its classes and functions. A worker imports
those anew: it gets a file that was edited since, and misses what a script has set in a module.
"""

import inspect
import os
import sys
import sysconfig
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, Literal

from colorcore.base.errors import SetupError
from colorcore.matches.entrant import Entrant
from colorcore.matches.reflection import PLAIN, Naming

# A "setting" is a public number or string. "data" is any other value, which may well be a cache.
Kind = Literal["file", "code", "setting", "data"]
# By module, then by dotted name.
Facts = dict[str, dict[str, tuple[Kind, str]]]

# A script's classes travel whole, with the globals that they use.
_NOT_COMPARED = {"__main__", "__mp_main__", "colorcore", *sys.stdlib_module_names}
_MAX_MEMBERS = 10_000


class MismatchError(SetupError):
    """A worker has another version of a bot."""


class Version:
    """The bots as this process has them.

    A worker that was not `started_here` is the user's to set up, so only its code is compared.
    """

    def __init__(self, entrants: Sequence[Entrant], *, started_here: bool) -> None:
        self._started_here = started_here
        roots = {name for entrant in entrants for name in entrant.modules()}
        # Before any game, which may change what a module holds.
        self._facts = facts_of(users_modules(roots))

    def check(self, theirs: Facts) -> None:
        for module, facts in theirs.items():
            if module not in self._facts:
                # Of a module that is not loaded here, the first worker's version stands.
                self._facts[module] = facts_of([module]).get(module, facts)
            for name, (kind, value) in facts.items():
                ours = self._facts[module].get(name, (kind, value))[1]
                if ours == value:
                    continue
                if kind in ("file", "code"):
                    raise MismatchError(
                        f"{name} is other code in another process: "
                        "if its file was edited, import it anew"
                    )
                if self._started_here and (kind == "setting" or _was_edited(module)):
                    raise MismatchError(
                        f"{name} = {ours:.40}, but would have {value:.40} in another process"
                    )


def _was_edited(module: str) -> bool:
    import psutil

    with suppress(OSError, KeyError):
        changed = Path(_file(sys.modules[module])).stat().st_mtime
        return bool(changed > psutil.Process().create_time())
    return False


def _file(module: object) -> str:
    return str(_members(module).get("__file__") or "")


def _members(owner: object) -> dict[str, Any]:
    """Without asking the object, since a lazy module would load."""
    try:
        return dict(object.__getattribute__(owner, "__dict__"))
    except AttributeError:
        return {}


def _is_library(module: object) -> bool:
    folders = _file(module).split(os.sep)  # noqa: PTH206
    installed = "site-packages" in folders or "dist-packages" in folders
    return installed or not folders[-1] or _file(module).startswith(sysconfig.get_path("stdlib"))


def users_modules(roots: Iterable[str], loaded: Iterable[str] = ()) -> set[str]:
    """The `roots`, and the modules outside libraries among the `loaded` and all that these use."""
    roots = set(roots)
    found, waiting = set(), [*roots, *loaded]
    while waiting:
        name = waiting.pop()
        module = sys.modules.get(name)
        if name in found or module is None or name.partition(".")[0] in _NOT_COMPARED:
            continue
        if not _is_library(module):
            found.add(name)
            for value in _members(module).values():
                if issubclass(type(value), ModuleType):
                    waiting.append(_members(value).get("__name__", ""))
                elif issubclass(type(value), (type, FunctionType)):
                    waiting.append(str(value.__module__))
        elif name in roots:
            found.add(name)
    return found


def facts_of(modules: Iterable[str]) -> Facts:
    facts: Facts = {}
    for name in modules:
        if (module := sys.modules.get(name)) is None:
            continue
        found = dict(_facts(name, module))
        # Libraries patch their own code, and an import hook such as pytest's rewrites it.
        if _is_library(module) or type(_members(module).get("__loader__")) is not SourceFileLoader:
            found = {key: fact for key, fact in found.items() if fact[0] == "setting"}
        else:
            with suppress(OSError):
                found[name] = "file", _checksum(Path(_file(module)).read_bytes().splitlines())
        facts[name] = found
    return facts


def _facts(prefix: str, owner: object) -> Iterator[tuple[str, tuple[Kind, str]]]:
    for key, value in _members(owner).items():
        name, kind = f"{prefix}.{key}", type(value)
        if issubclass(kind, type):
            if f"{value.__module__}.{value.__qualname__}" == name:
                yield from _facts(name, value)
        elif code := _code_of(value):
            yield name, ("code", _checksum(code))
        elif kind in PLAIN and not key.startswith("_"):
            yield name, ("setting", repr(value))
        elif not key.startswith("__") and (text := _data(value)):
            yield name, ("data", text)


def _data(value: Any) -> str | None:
    """`None` for what a cache or a counter begins as."""
    with suppress(Exception):
        if not isinstance(value, (dict, list, set)) or len(value) < _MAX_MEMBERS:
            text = Naming().spelt(value)
            return None if text in ("None", "0", "False", "[]", "{}") else text
    return None


def _code_of(value: Any, depth: int = 0) -> list[object]:
    """What a function does, whatever wraps it, and wherever in its file it stands."""
    if depth > 4:
        return []
    if type(value) is not FunctionType:
        inner = [inspect.getattr_static(value, "__wrapped__", None)]
        if type(value) in (staticmethod, classmethod, property):
            inner = [value.fget if type(value) is property else value.__func__]
        return [] if inner[0] is None else _code_of(inner[0], depth + 1)
    defaults = [*(value.__defaults__ or ()), *(value.__kwdefaults__ or {}).values()]
    parts = [_spelt(value.__code__), [repr(each) for each in defaults if type(each) in PLAIN]]
    for cell in value.__closure__ or ():
        with suppress(ValueError):
            parts += _code_of(cell.cell_contents, depth + 1)
    return parts


def _spelt(constant: object) -> object:
    if isinstance(constant, CodeType):
        return constant.co_code, constant.co_names, [*map(_spelt, constant.co_consts)]
    return sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant


def _checksum(parts: object) -> str:
    return f"{zlib.crc32(repr(parts).encode(errors='replace')):08x}"
