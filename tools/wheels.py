"""Builds the source archive, and from it the Linux wheels, into dist/. `make wheels` runs this.

It needs maturin, ziglang, and a Rust that has the standard library of both processors.
"""

import os
import subprocess
import sys
import tarfile
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).parent.parent
DIST = ROOT / "dist"
PROCESSORS = ("x86_64", "aarch64")
# The first gives the abi3 wheel. Neither need be installed: maturin knows how they are built.
PYTHONS = ("python3.11", "python3.14t")


def maturin(*arguments: str | Path, cwd: Path) -> None:
    """Its words are shown only on a failure, since builds run side by side."""
    # maturin looks for zig in the first Python on the path.
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = {name: value for name, value in os.environ.items() if name != "PYO3_PYTHON"}
    done = subprocess.run(
        [sys.executable, "-m", "maturin", *arguments, "--out", DIST],
        cwd=cwd,
        env=variables | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        sys.exit(done.stdout)


def undated(member: tarfile.TarInfo, folder: str) -> tarfile.TarInfo:
    """An archive's files all have one old date, by which Cargo would take them for unchanged."""
    return tarfile.data_filter(member, folder).replace(mtime=int(time.time()))


def build(archive: Path, processor: str) -> None:
    """A processor's wheels share the compiled core. Zig links them against glibc 2.17."""
    with tempfile.TemporaryDirectory() as folder, tarfile.open(archive) as files:
        files.extractall(folder, filter=undated)
        (source,) = Path(folder).iterdir()
        for python in PYTHONS:
            maturin(
                *("build", "--release", "--zig", "--interpreter", python),
                *("--compatibility", "manylinux2014", "--compatibility", "pypi"),
                *("--target", f"{processor}-unknown-linux-gnu"),
                *("--target-dir", ROOT / "target" / "wheels" / processor),
                cwd=source,
            )


def main() -> None:
    for old in DIST.glob("colorcore-*"):
        old.unlink()
    maturin("sdist", cwd=ROOT)
    (archive,) = DIST.glob("colorcore-*.tar.gz")
    # Most of a build is one step on one core.
    with ThreadPoolExecutor() as pool:
        list(pool.map(partial(build, archive), PROCESSORS))
    for built in sorted(DIST.glob("colorcore-*")):
        print(built.relative_to(ROOT))


if __name__ == "__main__":
    main()
