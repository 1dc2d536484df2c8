"""Bots by name: `greedy`, `search:seconds=0.1`, `policy=FILE`, `package.module:MyBot`."""

import ast
import os
import sys
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any

from colorcore import bots
from colorcore.base.errors import RecordError, SetupError, explain
from colorcore.engine.policy import Policy

HELP = (
    "random, greedy, fast, net, search, or your own as package.module:Class; "
    "settings follow a colon, as in search:seconds=0.1,threads=2; "
    "policy=FILE is a saved policy; cmd=COMMAND is a bot in another program"
)
PROGRAM = "cmd="
POLICY = "policy="
BUILT_IN: dict[str, Any] = {
    "random": bots.RandomBot,
    "greedy": bots.GreedyBot,
    "fast": Policy.fast,
    "net": bots.NetBot,
    "search": bots.SearchBot,
}


def bot_from(spec: str) -> bots.Bot:
    """The bot that `spec` names, or a `SetupError`."""
    try:
        return _build(spec)
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, (SetupError, RecordError)) else explain(error)
        raise SetupError(f"bot {spec!r}: {cause}") from error


def is_unnamed(entry: str) -> bool:
    """Whether the start of `NAME=...` is part of a bot, though it might be a name for one."""
    if not entry.startswith(POLICY):
        return entry.startswith(PROGRAM)
    rest = entry.removeprefix(POLICY)
    may_be_bot = rest in BUILT_IN or ":" in rest or "=" in rest
    return not may_be_bot or os.path.isfile(os.path.expanduser(rest))  # noqa: PTH111, PTH113


def _build(spec: str) -> bots.Bot:
    if spec.startswith(PROGRAM):
        return bots.ProcessBot(spec.removeprefix(PROGRAM))
    if spec.startswith(POLICY):
        return Policy.load(spec.removeprefix(POLICY))
    name, _, rest = spec.partition(":")
    # A module of the user's may be called `search` too.
    if name in BUILT_IN and not rest.partition(":")[0].isidentifier():
        settings = _settings(rest)
        maker = BUILT_IN[name]
        if "seed" in settings:
            raise SetupError("--seed seeds the bots too, so a bot takes no seed of its own")
    elif rest:
        attribute, _, rest = rest.partition(":")
        maker, settings = _imported(name, attribute), _settings(rest)
    else:
        raise SetupError(f"a bot is {HELP}")
    ready = not isinstance(maker, type) and isinstance(maker, bots.Bot)
    if ready and settings:
        raise SetupError("it is a bot already, not a class or a function, so it takes no settings")
    bot = maker if ready else maker(**settings)
    if isinstance(bot, type) or not callable(getattr(bot, "choose", None)):
        raise SetupError(f"it gives a {type(bot).__name__}, not an object with choose(view)")
    checked: bots.Bot = bot
    return checked


def _imported(module: str, attribute: str) -> Any:
    if module.endswith(".py") or not all(module.split(".")) or os.sep in module:
        raise SetupError("name the module as in an import, such as mybot:MyBot for mybot.py")
    if not all(part.isidentifier() for part in attribute.split(".")):
        raise SetupError(f"a bot is {HELP}")
    # `python -m colorcore` finds modules in the working directory, and so should `colorcore`.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    return attrgetter(attribute)(import_module(module))


def _settings(text: str) -> dict[str, Any]:
    """`a=1,b=best.pt`: a value is a Python literal without commas, or else text."""
    settings: dict[str, Any] = {}
    for setting in text.split(",") if text else ():
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or not key.isidentifier():
            raise SetupError(f"a setting is written name=value, not {setting!r}")
        if key in settings:
            raise SetupError(f"{key} is set twice")
        try:
            settings[key] = ast.literal_eval(value)
        except (ValueError, SyntaxError):
            settings[key] = value
    return settings
