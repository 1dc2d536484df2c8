import pytest

from colorcore.matches import pools, running


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    """Whether processes start should not depend on how busy the machine is."""
    monkeypatch.setattr(pools, "cores", lambda: 1)


@pytest.fixture
def two_cores(one_core, monkeypatch):
    """Even a short series leaves this process."""
    monkeypatch.setattr(pools, "cores", lambda: 2)
    monkeypatch.setattr(running, "_HEAD_START", -1)
