"""No client can keep a connection by doing nothing."""

import socket
from contextlib import suppress

import pytest

from tests.games import played
from tests.web.sites import eventually

REQUEST = b"GET /api/art HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST /api/deal HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n"


@pytest.fixture
def connection(site, monkeypatch):
    monkeypatch.setattr("colorcore.web.connection.TIMEOUT_SECONDS", 0.05)
    # So that only our own limit can end it.
    monkeypatch.setattr(site.server._uvicorn.config, "timeout_keep_alive", 3600)
    with socket.create_connection(("127.0.0.1", site.server.port), timeout=60) as opened:
        yield opened


@pytest.mark.parametrize(
    "sent",
    [b"", REQUEST[:-2], REQUEST + REQUEST[:9], POST + b"\r\n{"],
    ids=["nothing", "half a header", "half a second header", "half a body that is not wanted"],
)
def test_one_that_stops_sending_is_closed(connection, sent):
    with suppress(ConnectionError):
        connection.sendall(sent)
        # It would raise `TimeoutError` if the server kept the connection.
        while connection.recv(2**16):
            pass
        assert connection.recv(1) == b""


def test_one_that_stops_reading_is_closed(connection):
    def is_refused():
        try:
            connection.send(REQUEST * 100)
        except BlockingIOError:
            return False
        except ConnectionError:
            return True

    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    connection.setblocking(False)
    assert eventually(is_refused)


def test_a_body_that_never_ends_is_given_up(site, monkeypatch):
    monkeypatch.setattr("colorcore.web.bodies.TIMEOUT_SECONDS", 0.05)
    with socket.create_connection(("127.0.0.1", site.server.port), timeout=60) as connection:
        connection.sendall(POST + b"Content-Type: application/json\r\n\r\n{")
        assert connection.recv(12) == b"HTTP/1.1 408"


def test_a_stream_outlasts_the_limit(make_site, monkeypatch):
    site = make_site()
    monkeypatch.setattr("colorcore.web.connection.TIMEOUT_SECONDS", 0.05)
    monkeypatch.setattr("colorcore.web.events.HEARTBEAT_SECONDS", 0.2)
    path = f"{site.seat(played(0)).path}/events"
    httpx = pytest.importorskip("httpx")

    def has_a_heartbeat():
        # On a busy machine, the request itself may come too late.
        with suppress(httpx.TransportError), site.client.stream("GET", path) as stream:
            return "event: heartbeat" in stream.iter_lines()

    assert eventually(has_a_heartbeat)
