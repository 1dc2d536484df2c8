"""Benchmarks are races: colorcore and a peer take turns in one run, and the ratio is reported."""

import multiprocessing
import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor

import pytest

ROUNDS = 15
_RESULTS = []


def _rate(work):
    start = time.perf_counter()
    units = work()
    return units / (time.perf_counter() - start)


@pytest.fixture
def race(benchmark):
    """`ours` and `theirs` each do a piece of work, and return how many units it had.

    They alternate, so that a drift in the machine's speed affects both. pytest-benchmark's own
    table shows the times of `ours`.
    """

    def run(title, ours, theirs, *, unit, rounds=ROUNDS):
        ours(), theirs()
        our_rates, their_rates = [], []
        benchmark.pedantic(
            lambda: our_rates.append(_rate(ours)),
            setup=lambda: their_rates.append(_rate(theirs)),
            rounds=rounds,
        )
        ratios = sorted(mine / peer for mine, peer in zip(our_rates, their_rates, strict=True))
        result = {
            "title": title,
            "unit": unit,
            "ours": statistics.median(our_rates),
            "theirs": statistics.median(their_rates),
            "ratio": statistics.median(ratios),
            "lowest": ratios[0],
            "highest": ratios[-1],
        }
        benchmark.extra_info.update(result)
        _RESULTS.append(result)
        return result["ratio"]

    return run


@pytest.fixture
def one_core():
    """Holds this thread to one core, and gives a process for the peer that begins on the same.

    A library that starts there makes no threads that would wait for each other.
    """
    if not hasattr(os, "sched_setaffinity"):
        pytest.skip("this system cannot hold a process to one core")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as peer:
            yield peer
    finally:
        os.sched_setaffinity(0, cores)


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("ratios: the median of the rounds, then their range")
    for result in _RESULTS:
        terminalreporter.line(
            "{ratio:7.2f} x ({lowest:.2f} to {highest:.2f})  {title}: "
            "{ours:,.0f} against {theirs:,.0f} {unit} a second".format_map(result)
        )
