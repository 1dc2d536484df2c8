"""Benchmarks are races: colorcore and a peer take turns in one run, and the ratio is reported."""

import statistics
import time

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


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("ratios: the median of the rounds, then their range")
    for result in _RESULTS:
        terminalreporter.line(
            "{ratio:7.2f} x ({lowest:.2f} to {highest:.2f})  {title}: "
            "{ours:,.0f} against {theirs:,.0f} {unit} a second".format_map(result)
        )
