"""Clean environments outside the checkout, and the commands that run in them."""

import json
import os
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
PROJECT = PYPROJECT["project"]
PROBE = Path(__file__).with_name("probe.py")
PIP = (sys.executable, "-m", "pip")
UV = (sys.executable, "-m", "uv", "pip", "install", "--system-certs")
ARM_LIBRARIES = Path("/usr/aarch64-linux-gnu")
# A setting that names the real processor would make NumPy use its instructions on an emulated one.
UNTUNED = ("-U", "OPENBLAS_CORETYPE,NPY_ENABLE_CPU_FEATURES")

# These would lead a command back to the checkout, or to its environment.
_LEADS_BACK = ("PYTHONPATH", "VIRTUAL_ENV", "CONDA_PREFIX", "PYO3_PYTHON", "GIT_")
CLEAN = {name: value for name, value in os.environ.items() if not name.startswith(_LEADS_BACK)}


def run(*command, cwd, **variables):
    """Returns the standard output of a command that must succeed."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=CLEAN | variables,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=1200,
    )
    assert done.returncode == 0, f"{command} gave {done.returncode}:\n{done.stdout}{done.stderr}"
    return done.stdout


def project_files():
    """What a commit of the working tree would hold."""
    listing = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    return {name for name in listing.split("\0") if (ROOT / name).is_file()}


def built(ending):
    """The one file of that ending from `make wheels`."""
    found = list((ROOT / "dist").glob(f"colorcore-*{ending}"))
    assert len(found) == 1, f"dist/ must hold one *{ending}: run `make wheels`"
    return found[0]


def wheel_for(abi, processor):
    return built(f"-{abi}-*_{processor}.whl")


def floors(*extras):
    """The oldest version that the package allows of each dependency."""
    lists = [PROJECT["dependencies"], *map(PROJECT["optional-dependencies"].get, extras)]
    return {requirement.replace(">=", "==") for each in lists for requirement in each}


class Python:
    """An interpreter outside the checkout."""

    def __init__(self, folder, python, under=()):
        self.folder, self.python, self.under = folder, python, under

    def run(self, *command):
        return run(*self.under, *command, cwd=self.folder)

    def evaluate(self, code):
        """Runs Python code that prints JSON."""
        return json.loads(self.run(self.python, "-c", code))

    def probe(self):
        return json.loads(self.run(self.python, "-I", "-W", "error", PROBE))

    def pytest(self, *arguments):
        """Runs some of the project's tests on what is installed here. None may be skipped."""
        options = ("-q", "--noconftest", "-p", "no:cacheprovider", "-m", "not packaging")
        command = (*self.under, self.python, "-B", "-m", "pytest", *options, *arguments)
        summary = run(*command, cwd=ROOT).splitlines()[-1]
        assert "skipped" not in summary, summary


class Environment(Python):
    """A new virtual environment that holds only what it is asked to install."""

    def __init__(self, folder, *requirements, installer=(*PIP, "install"), **variables):
        venv.create(folder, symlinks=True)
        super().__init__(folder, folder / "bin" / "python")
        self.command = folder / "bin" / "colorcore"
        chosen = {"PIP_PYTHON": str(self.python), "UV_PYTHON": str(self.python)}
        run(*installer, "--no-compile", *requirements, cwd=folder, **variables, **chosen)


class Foreign(Python):
    """A Python from conda-forge with its wheel and pytest. One for Arm runs under QEMU."""

    def __init__(self, folder, abi, processor):
        arm = processor == "aarch64"
        if not shutil.which("micromamba"):
            pytest.skip("needs micromamba")
        if arm and not (shutil.which("qemu-aarch64") and (ARM_LIBRARIES / "lib").is_dir()):
            pytest.skip("needs qemu-user and libc6-arm64-cross")
        version, build = {"abi3": ("3.11", "cpython"), "cp314t": ("3.14", "cp314t")}[abi]
        prefix = folder / "python"
        run(
            *("micromamba", "create", "--yes", "--no-pyc", "--prefix", prefix),
            *("--override-channels", "--channel", "conda-forge"),
            *("--platform", "linux-aarch64" if arm else "linux-64", f"python={version}=*_{build}"),
            cwd=folder,
        )
        under = ("qemu-aarch64", "-L", ARM_LIBRARIES, *UNTUNED) if arm else ()
        super().__init__(folder, prefix / "bin" / "python", under)
        packages = self.run(self.python, "-c", "import site; print(site.getsitepackages()[0])")
        run(
            *(*PIP, "install", "--no-compile", "--target", packages.strip(), "--only-binary=:all:"),
            *("--python-version", version, "--abi", "cp311" if abi == "abi3" else abi),
            *(f"--platform=manylinux{glibc}_{processor}" for glibc in ("2014", "_2_28")),
            *(wheel_for(abi, processor), "pytest"),
            cwd=folder,
        )
