"""Arrays for results: new ones that fit in memory, or the caller's, checked."""

import math
import re
import sys
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from colorcore.base.checks import wrong_type
from colorcore.base.errors import SetupError

Scalar = TypeVar("Scalar", bound=np.generic)

_SMALL = 2**24
# A result with no more rows needs no check of the memory.
FEW_ROWS = 4096


def _reported(path: str, pattern: str, unit: int, missing: float = math.inf) -> float:
    try:
        with open(path, encoding="ascii") as stream:  # noqa: PTH123 (pathlib is slow to import)
            found = re.search(pattern, stream.read())
    except OSError:
        return missing
    return int(found[1]) * unit if found else missing


def check_memory(what: str, size: int) -> None:
    """Refuses `size` bytes that are not there.

    Linux grants such a request and kills the process when it uses the memory. Other systems are
    not asked: only an allocation that they refuse is reported.
    """
    if size < _SMALL:
        return
    room = min(
        _reported("/proc/meminfo", r"MemAvailable:\s*(\d+)", 1024),
        _reported("/sys/fs/cgroup/memory.max", r"(\d+)", 1)
        # Not `memory.current`, which counts cached files too.
        - _reported("/sys/fs/cgroup/memory.stat", r"(?m)^anon (\d+)", 1, 0),
        *(
            _reported("/proc/self/limits", rf"Max {limit}\s+(\d+)", 1)
            - _reported("/proc/self/status", rf"{used}:\s*(\d+)", 1024, 0)
            for limit, used in (("address space", "VmSize"), ("data size", "VmData"))
        ),
    )
    if size > room:
        raise SetupError(
            f"{what} needs {size / 1e9:,.1f} GB, but only {room / 1e9:,.1f} GB of memory are free"
        )


def empty(shape: tuple[int, ...], dtype: type[Scalar]) -> NDArray[Scalar]:
    if shape[0] > FEW_ROWS:
        check_memory(f"a result of shape {shape}", math.prod(shape) * np.dtype(dtype).itemsize)
    try:
        return np.empty(shape, dtype)
    except MemoryError:
        raise SetupError(f"a result of shape {shape} does not fit in memory") from None


def output(
    out: NDArray[Scalar] | None, shape: tuple[int, ...], dtype: type[Scalar]
) -> NDArray[Scalar]:
    """`out` if the core can write to it, or a new array for `None`."""
    if out is None:
        return empty(shape, dtype)
    if not isinstance(out, np.ndarray):
        raise wrong_type("out", "a NumPy array", out)
    if out.dtype != dtype:
        raise TypeError(f"out must have the dtype {np.dtype(dtype)}, not {out.dtype}")
    if out.shape != shape:
        raise SetupError(f"out must have the shape {shape}, not {out.shape}")
    flags = out.flags
    if not flags.writeable:
        raise SetupError("out is read-only")
    if not (flags.c_contiguous and flags.aligned):
        raise SetupError("out must be contiguous, aligned and in C order")
    return out


def as_array(given: Any) -> NDArray[Any]:
    """An array of any library in NumPy, which has no bfloat16 of its own. That becomes float32."""
    if isinstance(given, getattr(sys.modules.get("torch"), "Tensor", ())):
        tensor: Any = given
        tensor = tensor.detach().cpu()
        given = tensor.float() if tensor.is_floating_point() else tensor
    array = np.asarray(given)
    narrow = array.dtype.kind == "V" and np.can_cast(array.dtype, np.float32)
    return array.astype(np.float32) if narrow else array


def floats(
    name: str, given: object, shape: tuple[int, ...] | None, dtype: type[Scalar]
) -> NDArray[Scalar]:
    """A copy in C order of some numbers. `None` takes any shape, up to 2**24 entries."""
    try:
        # NumPy would try to spell out a range of any length.
        array = as_array(given[: _SMALL + 1] if isinstance(given, range) else given)
    except ValueError:
        wanted = "rows of one length" if shape is None else f"the shape {shape}"
        raise SetupError(f"{name} must have {wanted}") from None
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be numbers, not {array.dtype}")
    if shape is not None and array.shape != shape:
        raise SetupError(f"{name} must have the shape {shape}, not {array.shape}")
    if shape is None and array.size > _SMALL:
        raise SetupError(f"{name} has more than {_SMALL} entries")
    with np.errstate(over="ignore"):
        return array.astype(dtype, order="C")
