"""Listening on a port, which no forked process may keep."""

import errno
import os
import socket
from contextlib import suppress
from typing import Any
from weakref import WeakSet

from colorcore.base.errors import SetupError
from colorcore.web.addresses import family

_open_sockets: WeakSet[socket.socket] = WeakSet()


def _close_in_child() -> None:
    """A child's copies would keep the port taken and the pages connected, with nobody to answer."""
    for inherited in list(_open_sockets):
        socket.socket.close(inherited)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_close_in_child)


class _Listener(socket.socket):
    def accept(self) -> tuple[socket.socket, Any]:
        connection, address = super().accept()
        _open_sockets.add(connection)
        return connection, address

    def close(self) -> None:
        # On Linux this frees the port even if a new child has not yet closed its copy.
        with suppress(OSError):
            self.shutdown(socket.SHUT_RDWR)
        super().close()


def listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        # The system would take this to mean every address.
        raise SetupError("the host is empty; give an address such as 127.0.0.1")
    try:
        plain = socket.create_server((host, port), family=family(host))
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise SetupError(f"port {port} is taken; choose another with --port") from None
        cause = (getattr(error, "strerror", None) or str(error)).partition(" (while")[0]
        raise SetupError(f"cannot listen on {host}, port {port}: {cause}") from None
    listener = _Listener(fileno=plain.detach())
    _open_sockets.add(listener)
    # Connections inherit this. Without it, the body of each answer waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
