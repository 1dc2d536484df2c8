"""What the wheels and the source archive hold, and say of themselves."""

import tarfile
import zipfile
from itertools import product

import pytest
from packaging.metadata import Metadata
from packaging.utils import parse_wheel_filename

from tests.packaging.installs import PROJECT, ROOT, project_files, wheel_for

pytestmark = pytest.mark.packaging
each_wheel = pytest.mark.parametrize(
    ("abi", "processor"), list(product(["abi3", "cp314t"], ["x86_64", "aarch64"]))
)


def extension(abi, processor):
    kind = "abi3" if abi == "abi3" else f"cpython-314t-{processor}-linux-gnu"
    return f"colorcore/_native.{kind}.so"


@each_wheel
def test_a_wheel_has_the_tags_of_its_pythons_and_of_manylinux(abi, processor):
    oldest = PROJECT["requires-python"].removeprefix(">=").replace(".", "")
    python = f"cp{oldest}" if abi == "abi3" else "cp314"
    # maturin gives such a tag only after it has checked the libraries and symbols that are used.
    *_, tags = parse_wheel_filename(wheel_for(abi, processor).name)
    assert set(map(str, tags)) == {
        f"{python}-{abi}-{system}_{processor}" for system in ("manylinux2014", "manylinux_2_17")
    }


@each_wheel
def test_a_wheel_holds_the_package_one_extension_and_nothing_else(abi, processor):
    sources = {name for name in project_files() if name.startswith("python/")}
    with zipfile.ZipFile(wheel_for(abi, processor)) as files:
        held = {name for name in files.namelist() if ".dist-info/" not in name}
    assert held == {name.removeprefix("python/") for name in sources} | {extension(abi, processor)}
    assert {"colorcore/py.typed", "colorcore/_native.pyi"} <= held


@each_wheel
def test_a_wheel_holds_the_shipped_weights(abi, processor):
    with zipfile.ZipFile(wheel_for(abi, processor)) as files:
        code = files.read(extension(abi, processor))
    assert code.count((ROOT / "rust/core/src/net/shipped.net").read_bytes()) == 1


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


def test_the_archive_is_of_the_code_as_it_is_now(archive):
    with tarfile.open(archive) as files:
        for member in files:
            name = member.name.partition("/")[2]
            # maturin rewrites the manifests.
            if name.startswith(("python/", "rust/")) and not name.endswith(".toml"):
                same = files.extractfile(member).read() == (ROOT / name).read_bytes()
                assert same, f"{name} has changed: run `make wheels`"
