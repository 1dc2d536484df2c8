"""Public names, by which pickles and tracebacks know a class wherever its source lies."""

from collections.abc import Callable
from typing import Any, TypeVar

Named = TypeVar("Named", bound=Callable[..., Any])


def public(module: str) -> Callable[[Named], Named]:
    """Names a class or a function by the module that users import it from."""

    def rename(named: Named) -> Named:
        named.__module__ = module
        return named

    return rename
