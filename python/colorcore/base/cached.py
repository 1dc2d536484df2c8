"""A `functools.cached_property` that a forked child can always use."""

import functools
from contextlib import nullcontext
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    cached_property = functools.cached_property  # noqa: TID251
else:

    class cached_property(functools.cached_property):  # noqa: N801, TID251
        # Python 3.11 has one lock for all instances, which a fork can inherit taken.
        def __init__(self, function: object) -> None:
            super().__init__(function)
            self.lock = nullcontext()
