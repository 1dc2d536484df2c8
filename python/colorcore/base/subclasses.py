"""The attributes that a user's subclass adds, which every kind of copy must keep."""

from collections.abc import Container
from typing import Any, TypeAlias, TypeVar

# What `pickle` takes as an object's state: its `__dict__`, or that and its slots.
Added: TypeAlias = dict[str, Any] | tuple[dict[str, Any] | None, dict[str, Any]] | None
Instance = TypeVar("Instance")


def added(instance: object, own: Container[str] = ()) -> Added:
    """The attributes in the instance's `__dict__` and its slots, less the names in `own`."""
    state: Any = object.__getstate__(instance)
    plain, slots = (
        {name: value for name, value in part.items() if name not in own} for part in parts(state)
    )
    return (plain or None, slots) if slots else plain or None


def restore(instance: object, state: Added) -> None:
    """Gives an instance what `added` found on another."""
    plain, slots = parts(state)
    if plain:
        vars(instance).update(plain)
    for name, value in slots.items():
        object.__setattr__(instance, name, value)


def shallow_copy(instance: Instance) -> Instance:
    """Another object with the same attributes. It is quicker than a copy through a state."""
    other = object.__new__(type(instance))
    restore(other, object.__getstate__(instance))  # type: ignore[arg-type]
    return other


def parts(state: Added) -> tuple[dict[str, Any], dict[str, Any]]:
    plain, slots = state if isinstance(state, tuple) else (state, {})
    return plain or {}, slots
