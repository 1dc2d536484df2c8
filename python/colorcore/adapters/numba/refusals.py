"""What Numba may not compile, each with its reason."""

import operator
from typing import Any

from numba.core.errors import TypingError
from numba.core.imputils import lower_builtin, lower_constant
from numba.core.rewrites import Rewrite, register_rewrite

from colorcore.adapters.numba.table import GameOrViewType, actions_type, game_type, view_type


@register_rewrite("after-inference")
class _RefuseThreads(Rewrite):
    """A game's lock assumes that its holder has the GIL, and `prange` loses its threads' errors."""

    def __init__(self, state: Any) -> None:
        flags = state.flags
        option = "parallel" if flags.auto_parallel.enabled else flags.release_gil and "nogil"
        if not option:
            return
        # The name of a list, a tuple or a class has the names of its members' types.
        names = game_type.name, view_type.name, actions_type.name
        if any(name in kind.name for kind in state.typemap.values() for name in names):
            raise TypingError(
                f"a function with {option}=True cannot hold a Game or a View. To use more cores, "
                "search in several processes, or ask rollout() for many games"
            )

    def match(self, *block: Any) -> bool:
        return False


@lower_constant(GameOrViewType)
def _refuse_constant(context: Any, builder: Any, kind: Any, value: Any) -> None:
    raise TypingError("compiled code cannot read a global Game or View: pass it as an argument")


@lower_builtin(operator.is_, GameOrViewType, GameOrViewType)
def _refuse_identity(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    """Numba's own `is` would always be false."""
    raise TypingError("compiled code cannot compare a Game or a View with `is`: compare their keys")
