"""`--forbid-skips`, on which CI relies to notice a missing extra."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

SKIPPING = {
    "test_import.py": "import pytest\npytest.importorskip('no_such_module')\n",
    "test_call.py": "import pytest\ndef test_it(): pytest.skip()\n",
}


def run(folder, files, *options):
    shutil.copy(Path(__file__).with_name("conftest.py"), folder)
    for name, source in {"test_fine.py": "def test_it(): pass\n", **files}.items():
        (folder / name).write_text(source)
    plugins = ["-p", "xdist.plugin", "-p", "_hypothesis_pytestplugin"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", *plugins, *options],
        cwd=folder,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.mark.parametrize("workers", ["0", "1"])
def test_a_skip_on_import_or_in_a_test_fails_the_run(tmp_path, workers):
    done = run(tmp_path, SKIPPING, "--forbid-skips", "-n", workers)
    assert done.returncode == 1
    assert "test_import.py was skipped" in done.stdout
    assert "test_call.py::test_it was skipped" in done.stdout


def test_a_run_without_skips_passes(tmp_path):
    assert run(tmp_path, {}, "--forbid-skips").returncode == 0
