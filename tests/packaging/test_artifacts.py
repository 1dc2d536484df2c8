"""What the wheel and the source archive hold, and say of themselves."""

import sys
import tarfile
import zipfile

import pytest
from packaging.metadata import Metadata
from packaging.utils import parse_wheel_filename

from tests.packaging.installs import PROJECT, ROOT, project_files

pytestmark = pytest.mark.packaging


def test_the_wheel_is_for_every_python_from_the_oldest(wheel):
    oldest = PROJECT["requires-python"].removeprefix(">=").replace(".", "")
    *_, tags = parse_wheel_filename(wheel.name)
    assert {(tag.interpreter, tag.abi) for tag in tags} == {(f"cp{oldest}", "abi3")}


@pytest.mark.skipif(sys.platform != "linux", reason="a tag for Linux")
def test_the_wheel_is_manylinux(wheel):
    # maturin gives this tag only after it has checked the libraries and symbols that are used.
    *_, tags = parse_wheel_filename(wheel.name)
    assert {tag.platform[:9] for tag in tags} == {"manylinux"}


def test_the_wheel_holds_the_package_one_extension_and_nothing_else(wheel):
    sources = {name for name in project_files() if name.startswith("python/")}
    with zipfile.ZipFile(wheel) as files:
        held = {name for name in files.namelist() if ".dist-info/" not in name}
    extension = "_native.pyd" if sys.platform == "win32" else "_native.abi3.so"
    assert held == {name.removeprefix("python/") for name in sources} | {f"colorcore/{extension}"}
    assert {"colorcore/py.typed", "colorcore/_native.pyi"} <= held


def test_the_metadata_is_valid_and_whole(wheel):
    folder = "-".join(wheel.name.split("-")[:2]) + ".dist-info"
    with zipfile.ZipFile(wheel) as files:
        metadata = Metadata.from_email(files.read(f"{folder}/METADATA"), validate=True)
        assert files.read(f"{folder}/licenses/LICENSE") == (ROOT / "LICENSE").read_bytes()
    assert metadata.license_expression == "MIT"
    assert metadata.description_content_type.startswith("text/markdown")
    assert set(metadata.provides_extra) == set(PROJECT["optional-dependencies"])


def test_the_archive_holds_only_the_projects_own_files(archive):
    with tarfile.open(archive) as files:
        held = {member.name.partition("/")[2] for member in files if member.isfile()}
    assert held - project_files() == {"PKG-INFO"}
    assert {"LICENSE", "README.md", "Cargo.lock", "rust/core/examples/rollouts.rs"} <= held
