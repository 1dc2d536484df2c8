"""A network of the user's own, in place of the shipped one."""

from __future__ import annotations

import os
from typing import cast

from colorcore import _native
from colorcore.base import checks
from colorcore.base.errors import SetupError

Weights = str | os.PathLike[str] | None
# Far more than a network has, so that a wrong file is refused without being read whole.
_MAX_BYTES = 1 << 22


def network_from(weights: Weights) -> _native.Network | None:
    """The network in that file. A bot keeps it, so its copies and pickles need no file."""
    if weights is None:
        return None
    if not isinstance(weights, (str, os.PathLike)):
        raise checks.wrong_type("weights", "the path of a network's file", weights)
    path = checks.path(weights)
    with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        contents = file.read(_MAX_BYTES)
    try:
        return _native.Network(contents)
    except SetupError as error:
        raise SetupError(f"{path!r} {error}") from None


def network_settings(network: _native.Network | None) -> list[str]:
    """For a bot's name. A file may be moved or trained on, so it goes by its contents."""
    return [] if network is None else [f"weights=<{network.checksum:016x}>"]


def stored(network: _native.Network | None) -> bytes | None:
    """The contents of the network's file, for a pickle."""
    return None if network is None else cast("bytes", network.__reduce__()[1][0])


def unstored(contents: bytes | _native.Network | None) -> _native.Network | None:
    """A pickle without a version holds the network itself."""
    return _native.Network(contents) if isinstance(contents, bytes) else contents
