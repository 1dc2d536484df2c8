"""Properties that are worked out once."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class cached_property(Generic[Value]):  # noqa: N801
    """That of `functools` has a lock in Python 3.11, which a fork can inherit taken."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute

    def __get__(self, instance: object, owner: type) -> Value:
        if instance is None:
            raise AttributeError(self._compute.__name__)
        value = self._compute(instance)
        vars(instance)[self._compute.__name__] = value
        return value
