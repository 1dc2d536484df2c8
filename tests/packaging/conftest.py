"""Each artifact is built once. Run these in one process: `pytest -m packaging tests/packaging`."""

import shutil
import sys
import tarfile

import pytest

from tests.packaging.installs import PROJECT, ROOT, Environment, project_files, run

MATURIN = (sys.executable, "-m", "maturin")


@pytest.fixture(scope="session")
def cargo(tmp_path_factory):
    """One target folder for all builds, so that they share their dependencies."""
    return {"CARGO_TARGET_DIR": str(tmp_path_factory.mktemp("target"))}


@pytest.fixture(scope="session")
def hasty_cargo(cargo):
    """For the builds that only show that a way of installing works."""
    return cargo | {
        "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
        "CARGO_PROFILE_RELEASE_LTO": "off",
        "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
    }


@pytest.fixture(scope="session")
def archive(tmp_path_factory, cargo):
    folder = tmp_path_factory.mktemp("archive")
    run(*MATURIN, "sdist", "--out", folder, cwd=ROOT, **cargo)
    (path,) = folder.iterdir()
    return path


@pytest.fixture(scope="session")
def wheel(tmp_path_factory, archive, cargo):
    """Fully optimised, as it is released, and from the source archive alone."""
    unpacked, folder = tmp_path_factory.mktemp("unpacked"), tmp_path_factory.mktemp("wheel")
    with tarfile.open(archive) as files:
        files.extractall(unpacked, filter="data")
    (source,) = unpacked.iterdir()
    run(*MATURIN, "build", "--release", "-i", sys.executable, "--out", folder, cwd=source, **cargo)
    (path,) = folder.iterdir()
    return path


@pytest.fixture(scope="session")
def from_wheel(tmp_path_factory, wheel):
    return Environment(tmp_path_factory.mktemp("from_wheel"), f"{wheel}[web]")


@pytest.fixture(scope="session")
def from_archive(tmp_path_factory, archive, hasty_cargo):
    return Environment(tmp_path_factory.mktemp("from_archive"), f"{archive}[web]", **hasty_cargo)


@pytest.fixture(scope="session")
def from_git(tmp_path_factory, hasty_cargo):
    """From a repository made of the working tree, so that a change is tested before its commit."""
    repository = tmp_path_factory.mktemp("repository")
    for name in project_files():
        (repository / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, repository / name)
    git = ("git", "-c", "user.name=test", "-c", "user.email=", "-c", "commit.gpgsign=false")
    for step in (["init"], ["add", "."], ["commit", "--message", "Copy the working tree"]):
        run(*git, *step, cwd=repository)
    requirement = f"colorcore[web] @ git+{repository.as_uri()}"
    return Environment(tmp_path_factory.mktemp("from_git"), requirement, **hasty_cargo)


@pytest.fixture(scope="session")
def oldest(tmp_path_factory, wheel):
    """The wheel with no extra, and the oldest version that it allows of each dependency."""
    if sys.version_info >= (3, 13):
        pytest.skip("the oldest NumPy has no wheel for this Python")
    pins = [requirement.replace(">=", "==") for requirement in PROJECT["dependencies"]]
    return Environment(tmp_path_factory.mktemp("oldest"), wheel, *pins)


@pytest.fixture(scope="session")
def expected(from_wheel):
    """What the probe prints on this processor, with the newest NumPy."""
    return from_wheel.probe()
