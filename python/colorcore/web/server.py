"""Listening, and opening the browser."""

import errno
import socket
import sys
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from colorcore.base.errors import SetupError
from colorcore.table.session import Table
from colorcore.web.app import make_app
from colorcore.web.guard import is_loopback
from colorcore.web.hall import Hall

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def listen(host: str, port: int) -> socket.socket:
    if not host.strip():
        # The system would take this to mean every address.
        raise SetupError("the host is empty; give an address such as 127.0.0.1")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise SetupError(f"port {port} is taken; choose another with --port") from None
        cause = (getattr(error, "strerror", None) or str(error)).partition(" (while")[0]
        raise SetupError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Connections inherit this. Without it, the body of each answer waits 40 ms behind its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(host: str, port: int) -> str:
    name = _EVERYWHERE.get(host, host)
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"


def make_server(hall: Hall, host: str) -> uvicorn.Server:
    config = uvicorn.Config(
        make_app(hall, host),
        # Uvicorn's own set-up would close every logging handler that the process has.
        log_config=None,
        log_level="warning",
        lifespan="off",
        ws="none",
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)


def serve(table: Table | None, host: str, port: int, *, browser: bool) -> None:
    """Serves until Ctrl-C. The page opens at `table`, or else offers a new game."""
    hall = Hall()
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        url = address(host, listener.getsockname()[1])
        if table is not None:
            url += f"#{hall.add(table).key}"
        if not is_loopback(host):
            print(f"colorcore: anyone who can reach {host} can start games", file=sys.stderr)
        print(f"The table is at {url} (Ctrl-C stops it)", flush=True)
        if browser:
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
        make_server(hall, host).run([listener])
