"""Where the modules that earlier pickles name have gone.

A pickle finds its module through `sys.modules`, once the package is imported.
"""

import importlib
import sys

MOVED = {
    "batch": "engine.batch",
    "board": "engine.board",
    "errors": "base.errors",
    "game": "engine.game",
    "matches.errors": "base.errors",
    "moves": "engine.moves",
    "pieces": "engine.pieces",
    "results": "engine.results",
    "rules": "engine.rules",
}


def register() -> None:
    for old, new in MOVED.items():
        sys.modules[f"colorcore.{old}"] = importlib.import_module(f"colorcore.{new}")
