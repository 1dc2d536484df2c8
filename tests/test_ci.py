"""What CI relies on: the options of conftest.py, and the locked versions."""

import os
import shutil
import subprocess
import sys
import tomllib
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent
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


@pytest.mark.long
@pytest.mark.parametrize("workers", ["0", "1"])
def test_a_skip_on_import_or_in_a_test_fails_the_run(tmp_path, workers):
    done = run(tmp_path, SKIPPING, "--forbid-skips", "-n", workers)
    assert done.returncode == 1
    assert "test_import.py was skipped" in done.stdout
    assert "test_call.py::test_it was skipped" in done.stdout


@pytest.mark.long
def test_a_second_run_takes_just_what_the_first_skipped_and_passes_without_skips(tmp_path):
    assert run(tmp_path, SKIPPING, "--write-passed=passed.txt", "-n", "1").returncode == 0
    mended = dict.fromkeys(SKIPPING, "def test_it(): pass\n")
    done = run(tmp_path, mended, "--deselect-passed=passed.txt", "--forbid-skips", "-rp")
    passed = {line for line in done.stdout.splitlines() if line.startswith("PASSED")}
    assert (done.returncode, passed) == (0, {f"PASSED {name}::test_it" for name in SKIPPING})


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14"])
def test_all_that_the_tests_install_has_one_locked_version_that_fits(python):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    here = {"python_version": python, "python_full_version": f"{python}.0"}
    wanted = chain(
        project["project"]["dependencies"],
        *project["project"]["optional-dependencies"].values(),
        *(group for name, group in project["dependency-groups"].items() if name != "bench"),
    )
    for requirement in map(Requirement, wanted):
        fits = [
            str(pin.specifier).removeprefix("==") in requirement.specifier
            for pin in pins
            if pin.name == canonicalize_name(requirement.name)
            and (not pin.marker or pin.marker.evaluate(here))
        ]
        assert fits == [True], f"run `make lock` for {requirement}"
