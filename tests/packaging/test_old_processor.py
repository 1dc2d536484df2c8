"""The wheel on an emulated Core 2, which has no AVX2, BMI2 or even POPCNT."""

import platform
import shutil
import sys

import pytest

# A setting that names the real processor would make NumPy use its instructions on the emulated one.
QEMU = ("qemu-x86_64", "-cpu", "core2duo", "-U", "OPENBLAS_CORETYPE,NPY_ENABLE_CPU_FEATURES")

pytestmark = [
    pytest.mark.packaging,
    pytest.mark.skipif(
        (sys.platform, platform.machine()) != ("linux", "x86_64") or not shutil.which(QEMU[0]),
        reason="needs x86-64 Linux with qemu-user",
    ),
]


def test_the_emulated_processor_is_old(oldest):
    code = "import json; from numpy.core._multiarray_umath import __cpu_features__ as f; "
    features = oldest.evaluate(code + "print(json.dumps(f))", under=QEMU)
    assert [features[name] for name in ("SSE2", "POPCNT", "AVX2")] == [True, False, False]


def test_a_seed_gives_the_same_results(oldest, expected):
    # The newest NumPy does not run on this processor.
    assert oldest.probe(under=QEMU) == expected
