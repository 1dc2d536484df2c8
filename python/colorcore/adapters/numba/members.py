"""What compiled code can ask of a game, a view and their actions.

Each overload is given the types of the arguments, and returns the function to compile for them.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numba import extending
from numba.core import types
from numba.core.errors import TypingError
from numba.core.rewrites import Rewrite, register_rewrite
from numpy.typing import NDArray

from colorcore.adapters.numba.table import (
    ActionsType,
    GameOrViewType,
    GameType,
    ViewType,
    actions_type,
    function,
    game_type,
    length,
    view_type,
)

# Numba's strict check would want the same annotations on each lambda.
overload = partial(extending.overload, strict=False)
overload_attribute = partial(extending.overload_attribute, strict=False)
overload_method = partial(extending.overload_method, strict=False)


class Preview(NamedTuple):
    """What `preview()` gives in compiled code: the arrays of `colorcore.Preview`."""

    actions: NDArray[np.int64]
    sizes: NDArray[np.int16]
    points: NDArray[np.int16]


class Outcomes(NamedTuple):
    """What `outcomes()` gives in compiled code: the arrays of `colorcore.Outcomes`."""

    actions: NDArray[np.int64]
    sizes: NDArray[np.int16]
    points: NDArray[np.int16]
    counts: NDArray[np.int16]
    features: NDArray[np.float32]
    groups: NDArray[np.int64]


class Rollouts(NamedTuple):
    """What `rollout()` gives in compiled code: the arrays of `colorcore.Rollouts`."""

    scores: NDArray[np.int32]
    lengths: NDArray[np.int32]
    win_rates: NDArray[np.float64]
    margins: NDArray[np.float32]
    done: NDArray[np.bool_]


_IDS = types.int64[::1]
_SIZES = types.int16[:, ::1]
_COUNTS = types.int16[::1]
_FLOATS = types.float32[:, ::1]
_PREVIEW = [_IDS, _SIZES, _COUNTS]
_OUTCOMES = [*_PREVIEW, _COUNTS, _FLOATS, _IDS]
_ROLLOUTS = [types.int32[:, ::1], types.int32[::1], types.float64[::1], _FLOATS, types.boolean[::1]]

_key = function("key", types.uint64)
_action_at = function("action_at", types.int64)
_list_actions = function("list_actions", _IDS)
_copy = function("copy", game_type)
_play = function("play", types.none)
_view = function("view", view_type)
_sample = function("sample", game_type)
_preview = function("preview", types.NamedTuple(_PREVIEW, Preview))
_outcomes = function("outcomes", types.NamedTuple(_OUTCOMES, Outcomes))
_rollout = function("rollout", types.NamedTuple(_ROLLOUTS, Rollouts))

_INTEGER = "an integer", (types.Integer,)
_INTEGER_OR_NONE = "an integer or None", (types.Integer, types.NoneType)
_FLAG = "True or False", (types.Boolean,)
_NAME = "a name", (types.UnicodeType, types.StringLiteral)


def _check(wanted: tuple[str, tuple[type, ...]], **arguments: Any) -> None:
    """The C functions trust these types. An argument that was left out is its default value.

    An integer may be optional, as after `best = None`. Where one is needed, `int()` refuses `None`.
    """
    words, kinds = wanted
    for name, given in arguments.items():
        optional = isinstance(given, types.Optional) and types.Integer in kinds
        kind = given.type if optional else given
        if isinstance(kind, types.Type) and not isinstance(kind, (types.Omitted, *kinds)):
            raise TypingError(f"in compiled code, {name} must be {words}, not {given}")


def _attribute(owner: type, name: str, result: Any) -> None:
    call = function(name, result)

    def get(position: Any) -> Any:
        return call(position)

    # Functions of one name in two cached files would be taken for each other.
    get.__qualname__ = name
    overload_attribute(owner, name)(lambda position: get)


_attribute(GameOrViewType, "players", types.int64)
_attribute(GameOrViewType, "current_player", types.int64)
_attribute(GameOrViewType, "is_over", types.boolean)
_attribute(GameOrViewType, "scores", types.int32[::1])
_attribute(GameOrViewType, "actions", actions_type)
_attribute(ViewType, "player", types.int64)


@overload_method(GameOrViewType, "key")
def key(position: Any) -> Callable[..., Any]:
    return lambda position: _key(position)


@overload_method(GameOrViewType, "legal_actions")
def legal_actions(position: Any) -> Callable[..., Any]:
    return lambda position: _list_actions(position.actions)


@overload_method(GameOrViewType, "preview")
def preview(position: Any) -> Callable[..., Any]:
    return lambda position: _preview(position)


@overload_method(GameOrViewType, "outcomes")
def outcomes(position: Any, grouped: Any = True, features: Any = True) -> Callable[..., Any]:
    _check(_FLAG, grouped=grouped, features=features)
    return lambda position, grouped=True, features=True: _outcomes(position, grouped, features)


@overload_method(GameOrViewType, "rollout")
def rollout(
    position: Any,
    games: Any,
    seed: Any = None,
    policy: Any = "random",
    threads: Any = None,
    max_actions: Any = None,
) -> Callable[..., Any]:
    _check(_INTEGER, games=games)
    _check(_INTEGER_OR_NONE, seed=seed, threads=threads, max_actions=max_actions)
    _check(_NAME, policy=policy)
    return lambda position, games, seed=None, policy="random", threads=None, max_actions=None: (
        _rollout(position, int(games), seed, policy, threads, max_actions)
    )


@overload_method(GameType, "copy")
def copy(game: Any) -> Callable[..., Any]:
    return lambda game: _copy(game)


@overload_method(GameType, "play")
def play(game: Any, move: Any) -> Callable[..., Any]:
    _check(_INTEGER, move=move)
    return lambda game, move: _play(game, int(move))


@overload_method(GameType, "view")
def view(game: Any, player: Any) -> Callable[..., Any]:
    _check(_INTEGER, player=player)
    return lambda game, player: _view(game, int(player))


@register_rewrite("after-inference")
class _RenameView(Rewrite):
    """Numba refuses the name `view` on all but NumPy's values. Once typed, any name will do."""

    def match(self, function: Any, block: Any, typemap: Any, calltypes: Any) -> bool:
        games = game_type, types.Optional(game_type)
        for member in block.find_exprs("getattr"):
            if member.attr == "view" and typemap[member.value.name] in games:
                member.attr = "player_view"
        return False


@overload_method(ViewType, "sample")
def sample(view: Any, seed: Any = None) -> Callable[..., Any]:
    _check(_INTEGER_OR_NONE, seed=seed)
    return lambda view, seed=None: _sample(view, seed)


@overload(len)
def count_actions(actions: Any) -> Callable[..., Any] | None:
    return (lambda actions: length(actions)) if actions == actions_type else None


@overload(operator.getitem)
def action_at(actions: Any, index: Any) -> Callable[..., Any] | None:
    if actions != actions_type:
        return None
    _check(_INTEGER, index=index)
    return lambda actions, index: _action_at(actions, int(index))


@overload(operator.contains)
def has_action(actions: Any, action: Any) -> Callable[..., Any] | None:
    if actions != actions_type:
        return None
    _check(_INTEGER, action=action)
    return lambda actions, action: int(action) in _list_actions(actions)


@extending.lower_builtin("getiter", ActionsType)
def iterate_actions(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    listing = _IDS(actions_type)
    ids = context.compile_internal(builder, lambda every: _list_actions(every), listing, arguments)
    iterator = context.get_function("getiter", signature.return_type(_IDS))(builder, [ids])
    context.nrt.decref(builder, _IDS, ids)
    return iterator
