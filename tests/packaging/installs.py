"""Clean environments outside the checkout, and the commands that run in them."""

import json
import os
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
PROBE = Path(__file__).with_name("probe.py")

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


class Environment:
    """A new virtual environment that holds only what it is asked to install."""

    def __init__(self, folder, *requirements, **variables):
        venv.create(folder, symlinks=os.name != "nt")
        self.folder = folder
        scripts, suffix = ("Scripts", ".exe") if os.name == "nt" else ("bin", "")
        self.python = folder / scripts / f"python{suffix}"
        self.command = folder / scripts / f"colorcore{suffix}"
        pip = (sys.executable, "-m", "pip", "--python", self.python)
        run(*pip, "install", "--no-compile", *requirements, cwd=folder, **variables)

    def run(self, *command):
        return run(*command, cwd=self.folder)

    def evaluate(self, code, under=()):
        """Runs Python code that prints JSON."""
        return json.loads(self.run(*under, self.python, "-c", code))

    def probe(self, under=()):
        return json.loads(self.run(*under, self.python, "-I", "-W", "error", PROBE))
