"""Settings for every test: Hypothesis profiles, and the options by which CI runs each once."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# No test, nor any program that it starts, may touch the games of whoever runs it.
os.environ["COLORCORE_STORE"] = ":memory:"
# NumPy's idle threads would spin for a third of the processor time that a short child takes.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# `pytest --hypothesis-profile=fuzz` searches afresh, and far longer.
settings.register_profile(
    "quick",
    derandomize=True,
    deadline=None,
    database=None,
    print_blob=True,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile(
    "fuzz", settings.get_profile("quick"), derandomize=False, max_examples=2000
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


class WritePassed:
    """Lists the tests that passed, one to a line."""

    def __init__(self, path):
        self.path = path

    def pytest_terminal_summary(self, terminalreporter):
        stats = terminalreporter.stats
        broken = {report.nodeid for report in stats.get("error", [])}
        passed = {report.nodeid for report in stats.get("passed", [])} - broken
        self.path.write_text("\n".join(sorted(passed)), encoding="utf-8")


def pytest_addoption(parser):
    parser.addoption("--forbid-skips", action="store_true", help="fail if any test is skipped")
    parser.addoption("--write-passed", type=Path, help="list the tests that pass in this file")
    parser.addoption("--deselect-passed", type=Path, help="leave out the tests in such a file")


def pytest_collection_modifyitems(config, items):
    if path := config.getoption("--deselect-passed"):
        passed = set(path.read_text(encoding="utf-8").splitlines())
        config.hook.pytest_deselected(items=[item for item in items if item.nodeid in passed])
        items[:] = [item for item in items if item.nodeid not in passed]


def pytest_configure(config):
    settings.load_profile(config.getoption("--hypothesis-profile") or "quick")
    if config.getoption("--forbid-skips"):
        config.pluginmanager.register(ForbidSkips())
    path = config.getoption("--write-passed")
    if path and not hasattr(config, "workerinput"):
        config.pluginmanager.register(WritePassed(path))
