import pytest

from colorcore import _native
from colorcore.data import shards
from colorcore.runner import run as running


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    """Whether processes start should not depend on how busy the machine is."""
    monkeypatch.setattr(_native, "cores", lambda: 1)


@pytest.fixture
def two_cores(one_core, monkeypatch):
    """Even a short series leaves this process."""
    monkeypatch.setattr(_native, "cores", lambda: 2)
    monkeypatch.setattr(running, "_HEAD_START", -1)


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "GAMES_PER_SHARD", 2)
