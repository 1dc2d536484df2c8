"""The wheels for Arm, under QEMU, and for free-threaded Python do what the x86-64 one does."""

from functools import cache

import pytest

from tests.packaging.installs import Foreign

pytestmark = pytest.mark.packaging
each_wheel = pytest.mark.parametrize(
    ("abi", "processor"), [("abi3", "aarch64"), ("cp314t", "x86_64"), ("cp314t", "aarch64")]
)

# Importing an extension that has not declared itself safe would turn the GIL back on.
KIND = """
import json, platform, sys
import colorcore.cli, colorcore.runner.workers

print(json.dumps([platform.machine(), getattr(sys, "_is_gil_enabled", lambda: True)()]))
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return cache(lambda abi, processor: Foreign(tmp_path_factory.mktemp(abi), abi, processor))


@each_wheel
def test_the_processor_and_the_gil_are_as_named(python, abi, processor):
    assert python(abi, processor).evaluate(KIND) == [processor, abi == "abi3"]


@each_wheel
def test_a_seed_gives_the_same_results(python, abi, processor, expected):
    assert python(abi, processor).probe() == expected


@pytest.mark.parametrize(("abi", "processor"), [("abi3", "aarch64"), ("cp314t", "x86_64")])
def test_the_vectors_and_the_seeded_deals(python, abi, processor):
    files = "tests/reference/test_vectors.py", "tests/test_releases.py", "tests/test_pickles.py"
    python(abi, processor).pytest(*files, "-k", "not test_reference and not openspiel")


def test_threads_share_games_and_batches_without_the_gil(python):
    python("cp314t", "x86_64").pytest(
        "tests/engine/test_sharing.py", "tests/engine/test_threads.py"
    )
