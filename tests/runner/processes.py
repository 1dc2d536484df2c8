"""For the tests that start, stop and count processes."""

import os
import time
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]
# A script in another folder finds the tests' bots.
_PATHS = filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])
ENVIRONMENT = {**os.environ, "PYTHONPATH": os.pathsep.join(_PATHS)}


def alive(process):
    try:
        return psutil.Process(int(process)).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def soon(condition):
    """Whether it comes true. The limit is far longer than a busy machine needs."""
    deadline = time.monotonic() + 60
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.02)
    return bool(condition())
