"""The wheel on an emulated Core 2, which has no AVX2, BMI2 or even POPCNT."""

import shutil

import pytest

from tests.packaging.installs import UNTUNED, Python

QEMU = ("qemu-x86_64", "-cpu", "core2duo", *UNTUNED)

pytestmark = [
    pytest.mark.packaging,
    pytest.mark.skipif(not shutil.which(QEMU[0]), reason="needs qemu-user"),
]


@pytest.fixture
def emulated(oldest):
    # The newest NumPy does not run on this processor.
    return Python(oldest.folder, oldest.python, QEMU)


def test_the_emulated_processor_is_old(emulated):
    code = "import json; from numpy.core._multiarray_umath import __cpu_features__ as f; "
    features = emulated.evaluate(code + "print(json.dumps(f))")
    assert [features[name] for name in ("SSE2", "POPCNT", "AVX2")] == [True, False, False]


def test_a_seed_gives_the_same_results(emulated, expected):
    assert emulated.probe() == expected
