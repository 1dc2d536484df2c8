"""The modules that old pickles name, and that are gone.

Today's pickles name only public modules. Those of the first two releases name the module that had a
class's source: when you move one of these, add its name to `GONE`. A pickle finds its module
through `sys.modules`, once the package is imported.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

GONE = [
    "adapters.gymnasium.tables",
    "batch",
    "board",
    "errors",
    "game",
    "matches",
    "matches.dataset",
    "matches.errors",
    "matches.samples",
    "matches.standings",
    "moves",
    "pieces",
    "results",
    "rules",
]
# What they name that is not public, with the module that has it now.
_PRIVATE = {
    "Shard": "data.shards",
    "Tables": "adapters.gymnasium.migration",
    "restore_board": "engine.board",
}


def _find(name: str) -> Any:
    if name in _PRIVATE:
        return getattr(import_module(f"colorcore.{_PRIVATE[name]}"), name)
    for module in map(import_module, ("colorcore", "colorcore.bots")):
        if name in module.__all__:
            return getattr(module, name)
    raise AttributeError(name)


def register() -> None:
    for name in GONE:
        module = sys.modules[f"colorcore.{name}"] = ModuleType(f"colorcore.{name}")
        vars(module)["__getattr__"] = _find
