"""The numbers and strings that a bot's class and module hold, which a pickle leaves behind.

Another process imports the module anew, so it misses what a script has set there since.
"""

import sys
from typing import Any

from colorcore.matches.naming import PLAIN


def constants(bot: object) -> dict[str, str]:
    """The `repr` of each, by its dotted name."""
    evaluator = getattr(bot, "_evaluator", None)
    code = evaluator if hasattr(evaluator, "__qualname__") else type(evaluator)
    found = {}
    owners: list[Any] = [*type(bot).__mro__, code]
    for owner in owners:
        module = getattr(owner, "__module__", None) or ""
        # A script's classes travel whole, with the globals that they use.
        if module.partition(".")[0] in ("", "__main__", "builtins", "colorcore"):
            continue
        homes = {module: sys.modules.get(module), f"{module}.{owner.__qualname__}": owner}
        for prefix, home in homes.items():
            for name, value in list(getattr(home, "__dict__", {}).items()):
                if type(value) in PLAIN and not name.startswith("_"):
                    found[f"{prefix}.{name}"] = repr(value)
    return found
