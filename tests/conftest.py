"""Settings for every test: Hypothesis profiles, and an option that makes a skip a failure."""

import os

import pytest
from hypothesis import HealthCheck, settings

# No test, nor any program that it starts, may touch the games of whoever runs it.
os.environ["COLORCORE_STORE"] = ":memory:"

# `pytest --hypothesis-profile=long` searches afresh, and far longer.
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    print_blob=True,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "long", settings.get_profile("quick"), derandomize=False, max_examples=2000
)


class ForbidSkips:
    """Fails the run on any skip. Under pytest-xdist, the workers' reports arrive here too."""

    def __init__(self):
        self.skipped = set()

    def pytest_collectreport(self, report):
        if report.skipped:
            self.skipped.add(report.nodeid)

    def pytest_runtest_logreport(self, report):
        if report.skipped and not hasattr(report, "wasxfail"):
            self.skipped.add(report.nodeid)

    def pytest_sessionfinish(self, session):
        passing = (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
        if self.skipped and session.exitstatus in passing:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter):
        for name in sorted(self.skipped):
            terminalreporter.write_line(f"--forbid-skips: {name} was skipped", red=True)


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail if any test is skipped")


def pytest_configure(config):
    settings.load_profile(config.getoption("--hypothesis-profile") or "quick")
    if config.getoption("--forbid-skips"):
        config.pluginmanager.register(ForbidSkips())
