"""Optional libraries, each installed by an extra."""

import importlib
from types import ModuleType


def require(module: str, extra: str) -> ModuleType:
    """Imports `module`, or says which extra installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        # A library that is there but broken should tell its own story.
        if not f"{module}.".startswith(f"{error.name}."):
            raise
        raise ModuleNotFoundError(
            f"{module} is not installed. It comes with the {extra!r} extra, colorcore[{extra}]: "
            f'in a clone of colorcore, run pip install ".[{extra}]"',
            name=error.name,
        ) from None
