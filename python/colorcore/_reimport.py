"""Importing the package again, after a reloader or a test has dropped it from `sys.modules`.

The extension is loaded once for each process, and keeps the classes that it returns and raises. So
the modules of the first import stay with it, and a later import takes them up again. Objects and
errors then pass between the two.
"""

import sys

from colorcore import _native

# A native class is what outlives the modules.
_KEEPER = _native.GameOrView
_NAME = "_modules"


def restore() -> None:
    for name, module in getattr(_KEEPER, _NAME, {}).items():
        sys.modules[name] = module
        package, _, child = name.rpartition(".")
        if package == "colorcore":
            setattr(sys.modules[package], child, module)


def keep() -> None:
    """Keeps what `import colorcore` loads. The parts that load later are imported anew."""
    if not hasattr(_KEEPER, _NAME):
        names = [name for name in list(sys.modules) if name.startswith("colorcore.")]
        setattr(_KEEPER, _NAME, {name: sys.modules[name] for name in names})
