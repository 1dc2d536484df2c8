"""Numba's types for a game, a view and their actions, and calls of the extension's C functions.

`rust/bindings/src/numba` has the other side of each layout here.
"""

from collections.abc import Sequence
from typing import Any

from llvmlite import binding, ir
from numba import extending
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.np.arrayobj import populate_array

from colorcore import _native

_TABLE_VERSION, _ACTIONS_WORDS, _ADDRESSES = _native.numba_table()
# Numba's cache knows a type by its name alone.
VERSION = f"{_native.VERSION}/{_TABLE_VERSION}"

_BYTE, _WORD, _INTEGER = ir.IntType(8), ir.IntType(64), ir.IntType(128)
_POINTER = _BYTE.as_pointer()
_NONE = _INTEGER(-(2**127))
# Its start, rows and columns.
_ARRAY = ir.LiteralStructType([_POINTER, _WORD, _WORD])
# The place of `manage_memory` in Numba's `NRT_api_functions`.
_MANAGE_MEMORY = 2

# By name, since code that holds an address cannot be cached.
for _name, _address in _ADDRESSES:
    binding.add_symbol(f"colorcore/{VERSION}/{_name}", _address)


class GameOrViewType(types.Type):
    """A counted reference to Python's own object."""

    def __init__(self, kind: str) -> None:
        super().__init__(f"colorcore.{kind}[{VERSION}]")


class GameType(GameOrViewType):
    pass


class ViewType(GameOrViewType):
    pass


class ActionsType(types.SimpleIterableType):
    """`game.actions`, held by value."""

    def __init__(self) -> None:
        iterator = types.ArrayIterator(types.int64[::1])
        super().__init__(f"colorcore.LegalActions[{VERSION}]", iterator)


game_type = GameType("Game")
"""Numba's type for a `Game`, for signatures and for typed lists and dicts."""
view_type = ViewType("View")
"""Numba's type for a `View`."""
actions_type = ActionsType()

extending.typeof_impl.register(_native.Game)(lambda value, context: game_type)
extending.typeof_impl.register(_native.View)(lambda value, context: view_type)


@extending.register_model(GameType)
@extending.register_model(ViewType)
class _HandleModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        members = [("meminfo", types.MemInfoPointer(types.voidptr)), ("handle", types.voidptr)]
        super().__init__(manager, kind, members)


@extending.register_model(ActionsType)
class _ActionsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.ArrayType(_WORD, _ACTIONS_WORDS))


class _CallError(Exception):
    """Numba raises only a class that it knew when it compiled. This one raises the real error."""

    def __init__(self) -> None:
        raise _native.numba_error()


def _declare(builder: Any, name: str, result: Any, arguments: int) -> Any:
    signature = ir.FunctionType(result, [_POINTER] * arguments)
    return cgutils.get_or_insert_function(builder.module, signature, f"colorcore/{VERSION}/{name}")


def _call(builder: Any, name: str, result: Any, pointers: Sequence[Any]) -> Any:
    function = _declare(builder, name, result, len(pointers))
    return builder.call(function, [builder.bitcast(pointer, _POINTER) for pointer in pointers])


def _counted(context: Any, builder: Any, pointer: Any, release: str) -> Any:
    """A MemInfo, which calls the table's function `release` when the last reference is gone."""
    destructor = _declare(builder, release, ir.VoidType(), 1)
    manage = ir.FunctionType(_POINTER, [_POINTER, destructor.type]).as_pointer()
    api = builder.bitcast(context.nrt.get_nrt_api(builder), manage.as_pointer())
    function = builder.load(builder.gep(api, [_WORD(_MANAGE_MEMORY)]))
    return builder.call(function, [pointer, destructor])


def _from_handle(context: Any, builder: Any, handle: Any) -> Any:
    meminfo = _counted(context, builder, handle, "release_handle")
    return cgutils.make_anonymous_struct(builder, [meminfo, handle])


def _from_arrays(context: Any, builder: Any, kinds: Sequence[Any], written: Any) -> list[Any]:
    meminfo = _counted(context, builder, builder.extract_value(written, 0), "release_arrays")
    arrays = []
    for index, kind in enumerate(kinds):
        start, rows, columns = cgutils.unpack_tuple(
            builder, builder.extract_value(written, [1, index]), 3
        )
        array = context.make_array(kind)(context, builder)
        size = _WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
        populate_array(
            array,
            data=builder.bitcast(start, array.data.type),
            shape=[rows, columns][: kind.ndim],
            strides=[builder.mul(columns, size), size][: kind.ndim],
            itemsize=size,
            meminfo=meminfo,
        )
        arrays.append(array._getvalue())
        if index:
            context.nrt.incref(builder, kind, arrays[-1])
    return arrays


def _widened(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """An integer of any type, or `None`, in 128 bits."""
    if isinstance(kind, types.NoneType):
        return _NONE
    if isinstance(kind, types.Optional):
        optional = context.make_helper(builder, kind, value)
        number = _widened(context, builder, kind.type, optional.data)
        return builder.select(cgutils.as_bool_bit(builder, optional.valid), number, _NONE)
    return builder.sext(value, _INTEGER) if kind.signed else builder.zext(value, _INTEGER)


def _pointer_to(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """An argument, as the table's functions take it."""
    if isinstance(kind, GameOrViewType):
        return builder.extract_value(value, 1)
    if isinstance(kind, (types.Integer, types.NoneType, types.Optional)):
        value = _widened(context, builder, kind, value)
    elif isinstance(kind, types.Boolean):
        value = builder.zext(value, _BYTE)
    elif isinstance(kind, types.UnicodeType):
        text = context.make_helper(builder, kind, value)
        size = builder.mul(text.length, builder.zext(text.kind, _WORD))
        value = cgutils.make_anonymous_struct(builder, [text.data, size])
    pointer = cgutils.alloca_once(builder, value.type)
    pointer.align = 16
    builder.store(value, pointer)
    return pointer


def _checked_call(context: Any, builder: Any, name: str, pointers: list[Any], result: Any) -> Any:
    out = cgutils.alloca_once(builder, result)
    succeeded = builder.trunc(_call(builder, name, _BYTE, [*pointers, out]), cgutils.bool_t)
    with builder.if_then(builder.not_(succeeded), likely=False):
        context.call_conv.return_user_exc(builder, _CallError)
    return builder.load(out)


def _result(context: Any, builder: Any, name: str, pointers: list[Any], kind: Any) -> Any:
    """Calls a function, and makes a value of Numba's from what it wrote."""
    if isinstance(kind, GameOrViewType):
        handle = _checked_call(context, builder, name, pointers, _POINTER)
        return _from_handle(context, builder, handle)
    if isinstance(kind, (types.Array, types.BaseTuple)):
        kinds = [kind] if isinstance(kind, types.Array) else list(kind)
        layout = ir.LiteralStructType([_POINTER, ir.ArrayType(_ARRAY, len(kinds))])
        written = _checked_call(context, builder, name, pointers, layout)
        arrays = _from_arrays(context, builder, kinds, written)
        return arrays[0] if kinds == [kind] else context.make_tuple(builder, kind, arrays)
    model = context.data_model_manager[kind]
    written = _checked_call(context, builder, name, pointers, model.get_data_type())
    return context.get_dummy_value() if kind == types.none else model.from_data(builder, written)


def function(name: str, result: Any) -> Any:
    """One of the table's functions, for compiled code to call with the arguments that it takes."""

    def generate(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
        arguments = zip(signature.args[0], cgutils.unpack_tuple(builder, packed[0]), strict=True)
        pointers = [_pointer_to(context, builder, kind, value) for kind, value in arguments]
        return _result(context, builder, name, pointers, result)

    def typer(context: Any, *arguments: Any) -> Any:
        return result(types.StarArgTuple.from_types([*map(types.unliteral, arguments)])), generate

    return extending.intrinsic(typer)


@extending.intrinsic
def length(context: Any, actions: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.extract_value(arguments[0], 0)

    return types.intp(actions), generate


@extending.unbox(GameOrViewType)
def _unbox(kind: Any, value: Any, c: Any) -> Any:
    handle = _call(c.builder, "hold", _POINTER, [cgutils.alloca_once_value(c.builder, value)])
    held = cgutils.alloca_once(c.builder, c.context.get_value_type(kind), zfill=True)
    with c.builder.if_then(cgutils.is_not_null(c.builder, handle)):
        c.builder.store(_from_handle(c.context, c.builder, handle), held)
    return extending.NativeValue(c.builder.load(held), is_error=cgutils.is_null(c.builder, handle))


@extending.box(GameOrViewType)
def _box(kind: Any, value: Any, c: Any) -> Any:
    given = _call(c.builder, "object", c.pyapi.pyobj, [c.builder.extract_value(value, 1)])
    c.context.nrt.decref(c.builder, kind, value)
    return given
