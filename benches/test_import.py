"""What `import colorcore` adds to `import numpy`, each time in a new interpreter."""

import os
import statistics
import subprocess
import sys

SCRIPT = """
from time import perf_counter
start = perf_counter()
import numpy
middle = perf_counter()
import colorcore
print(middle - start, perf_counter() - middle)
"""


def test_import_after_numpy(benchmark, capsys, tmp_path):
    # An installed package has its bytecode. The first run, which is not counted, writes it.
    environment = {
        **os.environ,
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPYCACHEPREFIX": str(tmp_path),
    }
    times = []

    def run():
        output = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment)
        times.append([1000 * float(seconds) for seconds in output.split()])

    run()
    times.clear()
    benchmark.pedantic(run, rounds=21)
    numpy_ms, added_ms = map(statistics.median, zip(*times, strict=True))
    ratio = statistics.median(added / numpy for numpy, added in times)
    benchmark.extra_info.update(numpy_ms=numpy_ms, added_ms=added_ms, ratio=ratio)
    with capsys.disabled():
        print(f"\nimport colorcore adds {added_ms:.1f} ms to NumPy's {numpy_ms:.1f}: {ratio:.2f} x")
