"""Self-play games in NumPy archives, each sealed against damage and against other runs' shards."""

import hashlib
import io
import re
import zipfile
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from colorcore.base.errors import RecordError, explain
from colorcore.matches.folder import VERSION, Folder
from colorcore.records.files import write_atomically

FORMAT = "colorcore-selfplay"
GAMES_PER_SHARD = 32

# Whole games' arrays, by name. In place of "offsets" they have "counts" of legal actions.
Rows = dict[str, NDArray[Any]]

# The archive's comment, which ends the file: the mark, its number of games, and a digest.
_MARK = b"colorcore "
_SEAL = re.compile(re.escape(_MARK) + rb"(\d{6}) ([0-9a-f]{32})\Z")
_DIGITS = 32
# What the first release did not write.
_LATER = ("policy", "value")


def folder_at(path: object) -> Folder:
    return Folder(path, FORMAT, "shard-*.npz")


def name(number: int) -> str:
    return f"shard-{number:06}.npz"


def numbers_in(folder: Folder) -> list[int]:
    found = (re.fullmatch(r"shard-([0-9]{6})\.npz", file.name) for file in folder.root.iterdir())
    return sorted(int(match[1]) for match in found if match)


def _digest(data: bytes, number: int, fingerprint: str) -> bytes:
    digest = hashlib.sha256(f"{fingerprint} {number} ".encode())
    digest.update(memoryview(data)[:-_DIGITS])
    return digest.hexdigest()[:_DIGITS].encode()


def sealed_games(data: bytes, number: int, fingerprint: str) -> int | None:
    """How many games a shard has, if its seal shows it to be this run's, and unchanged."""
    seal = _SEAL.search(data[-100:])
    return int(seal[1]) if seal and seal[2] == _digest(data, number, fingerprint) else None


def is_sealed(data: bytes) -> bool:
    return _MARK in data[-100:]


def write(folder: Folder, number: int, fingerprint: str, parts: Sequence[Rows]) -> None:
    arrays = {key: np.concatenate([part[key] for part in parts]) for key in parts[-1]}
    arrays["offsets"] = np.cumsum(np.append(0, arrays.pop("counts")), dtype=np.int32)
    arrays["version"] = np.array(VERSION, np.int32)
    stream = io.BytesIO()
    # `np.savez_compressed`, but at the fastest level: one process writes for every worker.
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for key, array in arrays.items():
            with archive.open(f"{key}.npy", "w") as member:
                np.save(member, array, allow_pickle=False)
        archive.comment = b"%b%06d %b" % (_MARK, len(np.unique(arrays["game"])), b"0" * _DIGITS)
    data = stream.getvalue()
    sealed = data[:-_DIGITS] + _digest(data, number, fingerprint)
    write_atomically(folder.root / name(number), sealed)


def read(data: bytes, keys: Sequence[str] | None = None) -> Rows:
    """A shard's rows, or only these arrays. The first release's get a policy and no value."""
    try:
        with np.load(io.BytesIO(data)) as archive:
            offsets, wanted = archive["offsets"], archive.files if keys is None else keys
            rows = {key: archive[key] for key in wanted if key in archive or key not in _LATER}
            rows["counts"] = counts = np.diff(offsets)
            if "policy" not in archive:
                visits = archive["visits"].astype(np.float64)
                totals = np.repeat(np.add.reduceat(visits, offsets[:-1]), counts)
                rows["policy"] = (visits / totals).astype(np.float32)
                rows["value"] = np.full(len(counts), np.nan, np.float32)
            return rows
    except MemoryError:
        raise
    except Exception as error:
        # A damaged archive can raise almost anything.
        raise RecordError(f"it is damaged ({explain(error)})") from error
