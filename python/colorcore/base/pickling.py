"""The state in a pickle, which has a version and names no private attribute.

A value that its public constructor can make again, such as a move or an error, pickles as that
call, and needs no state. Every other public class is `Versioned`.
"""

from collections.abc import Collection
from dataclasses import fields
from typing import Any, ClassVar, TypeAlias

import numpy as np

from colorcore.base import subclasses
from colorcore.base.errors import RecordError

State: TypeAlias = dict[str, Any]

# The key of the version and the state, among the attributes that a subclass adds.
_KEY = "colorcore.state"


class Versioned:
    """Pickles and copies as `_state()`, with `_VERSION` and any attribute that is not `_OWN`.

    By default the state is the `_OWN` attributes, without their leading underscore. When it
    changes, raise `_VERSION` and convert the older ones in `_restore`. Version 0 is a pickle from
    before there were versions, whose state is the attributes that the object had then.
    """

    __slots__ = ()
    _VERSION: ClassVar[int] = 1
    _OWN: ClassVar[Collection[str]] = ()
    # Attributes that only version 0 has.
    _FORMER: ClassVar[Collection[str]] = ()

    def _own(self) -> Collection[str]:
        return self._OWN

    def _state(self) -> State:
        return {name.removeprefix("_"): getattr(self, name) for name in self._own()}

    def _restore(self, state: State, version: int) -> None:
        for name in self._own():
            object.__setattr__(self, name, state[name.removeprefix("_")])

    def __getstate__(self) -> Any:
        plain, slots = subclasses.parts(subclasses.added(self, self._own()))
        # Through the class, since a subclass may well have an attribute `_state`.
        plain[_KEY] = self._VERSION, type(self)._state(self)
        return (plain, slots) if slots else plain

    def __setstate__(self, pickled: Any) -> None:
        plain, slots = map(dict, subclasses.parts(pickled))
        if _KEY in plain:
            version, state = plain.pop(_KEY)
        else:
            version = 0
            own = plain.keys() & {*self._own(), *self._FORMER}
            state = {name.removeprefix("_"): plain.pop(name) for name in own}
        if version > self._VERSION:
            kind = type(self).__name__
            raise RecordError(f"this {kind} has the newer version {version}: upgrade colorcore")
        self._restore(state, version)
        subclasses.restore(self, (plain, slots))


class Fields(Versioned):
    """A dataclass that pickles and compares by its fields, arrays among them.

    A field that a pickle lacks has its default. With arrays, pass `eq=False` to keep this `==`.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def _own(self) -> Collection[str]:
        return [field.name for field in fields(self)]

    def _restore(self, state: State, version: int) -> None:
        for name, value in state.items():
            object.__setattr__(self, name, value)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Fields) or self._own() != other._own():
            return NotImplemented
        return all(_same(getattr(self, name), getattr(other, name)) for name in self._own())


def _same(ours: object, theirs: object) -> bool:
    """NaN marks a missing number, so it equals NaN."""
    if any(isinstance(value, (np.ndarray, float)) for value in (ours, theirs)):
        ours, theirs = np.asarray(ours), np.asarray(theirs)
        return np.array_equal(ours, theirs, equal_nan=ours.dtype.kind == theirs.dtype.kind == "f")
    return ours == theirs
