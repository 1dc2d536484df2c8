import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.runner.processes import ENVIRONMENT, ROOT


def isolated_command():
    """The command that runs `on_ray.py` with nothing but loopback."""
    if shutil.which("unshare"):
        for flags in (["--net"], ["--user", "--map-root-user", "--net"]):
            command = ["unshare", *flags, sys.executable, "-m", "tests.runner.on_ray"]
            trial = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
            if trial.returncode == 0:
                return command
            assert "Traceback" not in trial.stderr or "PermissionError" in trial.stderr
    pytest.skip("Ray may only start in a network namespace with loopback alone; none can be made")


@pytest.mark.long
def test_on_a_real_cluster():
    if not find_spec("ray"):
        pytest.skip("ray is not installed")
    command = isolated_command()
    # Ray's sockets need a shorter path than `tmp_path`.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        log = Path(folder, "log")
        with log.open("wb") as output:
            child = subprocess.Popen(
                [*command, folder],
                cwd=ROOT,
                # Ray writes into the home folder.
                env={**ENVIRONMENT, "HOME": folder},
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        with suppress(subprocess.TimeoutExpired):
            child.wait(timeout=900)
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        assert child.wait() == 0, log.read_text()
        assert "all checked" in log.read_text()
