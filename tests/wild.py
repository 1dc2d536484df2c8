"""Wrong types and wild values, for any argument."""

import decimal
import itertools

import numpy as np
from hypothesis import strategies as st

import colorcore as cc
from tests.games import BOX, CARDS, ROW

# Counts are either small or past every limit: one in between would be honest work of hours.
NUMBERS = [
    *(-1, 0, 1, 2, 3, 5, 33, 2**40, 2**63, 2**64 - 1, 2**64, -(2**63) - 1),
    *(0.0, 1.0, 2.5, -1e308, 1e308, float("nan"), float("inf"), 1j, decimal.Decimal(2)),
    *(np.int8(-1), np.uint8(2), np.uint64(2**64 - 1), np.float32(1), np.True_, True, False),
]
TEXTS = [
    *("", " ", "2", "\0", "\ud800", "é" * 600, "{}", b"RGB", b"\xff\xfe{", bytearray(2)),
    *("edge", "greedy", "over", "build", "R", "x0,0", "x-1000000,0", "RGB@1000000,0/5"),
    *(BOX[0], CARDS[0], ROW[0], np.str_("RGB")),
]
VALUES = [
    *(None, ..., object(), len, cc.Place, cc.Game, cc.Phase.OVER, cc.Color.RED, cc.Reason.SPLITS),
    *(cc.Tile("RGB"), cc.Card("R>B:G"), cc.Remove((0, 0)), cc.Score("R>B:G"), cc.Board([])),
    *(cc.Rules("edge", BOX[:5]), cc.Game(seed=1), cc.Game(seed=1).view(1), range(20_000)),
]


class Unprintable(int):
    """Too long for Python to print, which a message must allow for."""

    def __repr__(self):
        return "Unprintable(10**5000)"


def _array(shape, dtype, form="plain"):
    array = np.zeros(shape, dtype)
    if form == "masked":
        return np.ma.masked_all(shape, dtype)
    array.flags.writeable = form != "read-only"
    return array.T.copy().T if form == "Fortran order" else array


_SHAPES = [(), (0,), (1,), (3,), (3, 1), (cc.NUM_ACTIONS,), cc.OBSERVATION_SHAPE]
_SHAPES += [(3, *shape) for shape in _SHAPES[-2:]]
ARRAYS = [
    *(_array(shape, dtype) for shape in _SHAPES for dtype in ("?", "i1", ">i8", "u8", "f4", "O")),
    *(_array((3,), dtype) for dtype in ("f8", "U3", "M8[s]", "m8[s]", "i8,i8")),
    *(
        _array(shape, dtype, form)
        for shape in _SHAPES[3:]
        for dtype in ("?", "i8", "f4")
        for form in ("read-only", "Fortran order", "masked")
    ),
]
ATOMS = [*NUMBERS, *TEXTS, *VALUES, Unprintable(10**5000)]
EVERY = [*ATOMS, *ARRAYS, *([atom] * times for atom in ATOMS for times in (2, 3))]

atoms = st.sampled_from(ATOMS)
wild = st.one_of(
    st.sampled_from(EVERY),
    st.lists(atoms | st.lists(atoms, max_size=3), max_size=4),
    st.builds(itertools.repeat, atoms),
    st.dictionaries(st.integers(0, 1), atoms),
)
