"""A policy's file: an `.npz` of plain arrays, so that opening one runs no code."""

import io
import os
import zipfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore.base import checks
from colorcore.base.errors import RecordError, explain
from colorcore.engine.policy_spec import PolicySpec, packed
from colorcore.records.files import replacing

FORMAT = "colorcore-policy"
VERSION = 1
# Far more than the largest policy has, packed or unpacked.
_MAX_BYTES = 32 * 2**20


def write(path: str | os.PathLike[str], spec: PolicySpec) -> None:
    with replacing(path) as stream:
        np.savez(
            stream,
            format=FORMAT,
            version=np.int64(VERSION),
            kind=spec.kind,
            widths=np.array(spec.widths, np.int64),
            parameters=np.frombuffer(spec.parameters, "<f4"),
            looks=np.int64(spec.looks),
            network=np.frombuffer(spec.network or b"", np.uint8),
            epsilon=spec.epsilon,
            temperature=spec.temperature,
        )


def _arrays(contents: bytes) -> dict[str, NDArray[Any]]:
    if not contents.startswith(b"PK"):
        raise RecordError("this is not a policy's file, which is an .npz from Policy.save")
    try:
        with zipfile.ZipFile(io.BytesIO(contents)) as archive:
            if max(len(contents), sum(one.file_size for one in archive.infolist())) > _MAX_BYTES:
                raise RecordError("this is larger than any policy's file")
            # Each is read to its end first, which is where its checksum is compared.
            members = {name: io.BytesIO(archive.read(name)) for name in archive.namelist()}
        return {
            name.removesuffix(".npy"): np.lib.format.read_array(member, allow_pickle=False)
            for name, member in members.items()
            if name.endswith(".npy") and "/" not in name
        }
    except RecordError:
        raise
    except Exception as error:
        # Damage surfaces as an error of any kind, from three libraries.
        raise RecordError(f"the file is damaged ({explain(error)})") from error


def read(path: str) -> PolicySpec:
    """The types and shapes are checked here, and the values when the policy is made."""
    with open(path, "rb") as stream:  # noqa: PTH123 (`Path` would take "" for ".")
        found = _arrays(stream.read(_MAX_BYTES + 1))

    def array(name: str, kinds: str, axes: int) -> NDArray[Any]:
        if name not in found:
            raise RecordError(f"the file is damaged: it has no '{name}'")
        one = found[name]
        if one.ndim != axes or (one.size and one.dtype.kind not in kinds):
            raise RecordError(f"the file is damaged: '{name}' is {one.dtype}, {one.shape}")
        return one

    if "format" not in found or array("format", "U", 0) != FORMAT:
        raise RecordError("this .npz is not from Policy.save; for bare weights, use Policy.linear")
    version = checks.integer("version", array("version", "iu", 0).item(), 1, 2**63)
    if version > VERSION:
        raise RecordError(f"this policy has the newer version {version}: upgrade colorcore")
    return PolicySpec(
        kind=array("kind", "U", 0).item(),
        widths=tuple(checks.items("widths", array("widths", "iu", 1).tolist())),
        parameters=packed(array("parameters", "f", 1)),
        looks=array("looks", "iu", 0).item(),
        network=array("network", "u", 1).tobytes() or None,
        epsilon=array("epsilon", "fiu", 0).item(),
        temperature=array("temperature", "fiu", 0).item(),
    )
