"""What `make wheels` has built, installed in each way. `make test-wheels` runs these tests."""

import shutil
import sys

import pytest

from tests.packaging.installs import (
    PROJECT,
    PYPROJECT,
    ROOT,
    UV,
    Environment,
    built,
    floors,
    project_files,
    run,
    wheel_for,
)


@pytest.fixture(scope="session")
def hasty_cargo(tmp_path_factory):
    """For the builds that only show that a way of installing works. They share dependencies."""
    return {
        "CARGO_TARGET_DIR": str(tmp_path_factory.mktemp("target")),
        "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
        "CARGO_PROFILE_RELEASE_LTO": "off",
        "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
    }


@pytest.fixture(scope="session")
def archive():
    return built(".tar.gz")


@pytest.fixture(scope="session")
def wheel():
    return wheel_for("abi3", "x86_64")


@pytest.fixture(scope="session")
def from_wheel(tmp_path_factory, wheel):
    return Environment(tmp_path_factory.mktemp("from_wheel"), f"{wheel}[web]")


@pytest.fixture(scope="session")
def from_links(tmp_path_factory, wheel):
    """Each installed file is a symbolic link into uv's cache."""
    return Environment(
        tmp_path_factory.mktemp("from_links"),
        f"{wheel}[web]",
        installer=(*UV, "--link-mode=symlink", "--cache-dir", tmp_path_factory.mktemp("cache")),
    )


@pytest.fixture(scope="session")
def from_archive(tmp_path_factory, archive, hasty_cargo):
    """Built by the oldest maturin that the package allows."""
    folder = tmp_path_factory.mktemp("from_archive")
    (maturin,) = PYPROJECT["build-system"]["requires"]
    (folder / "oldest.txt").write_text(maturin.replace(">=", "=="), encoding="utf-8")
    return Environment(folder, f"{archive}[web]", "--build-constraint=oldest.txt", **hasty_cargo)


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
    return Environment(tmp_path_factory.mktemp("oldest"), wheel, *floors())


@pytest.fixture(scope="session")
def oldest_extras(tmp_path_factory, wheel, oldest):
    """The same with every extra but the one that brings PyTorch, which takes gigabytes."""
    extras = sorted(PROJECT["optional-dependencies"].keys() - {"sb3"})
    folder, requirement = tmp_path_factory.mktemp("extras"), f"{wheel}[{','.join(extras)}]"
    return Environment(folder, requirement, *floors(*extras), installer=UV)


@pytest.fixture(scope="session")
def expected(from_wheel):
    """What the probe prints on this processor, with the newest NumPy."""
    return from_wheel.probe()
