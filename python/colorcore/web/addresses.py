"""Where a browser finds the server."""

import socket
from ipaddress import ip_address

import psutil

from colorcore.web.guard import is_loopback

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def family(host: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in host else socket.AF_INET


def address(host: str, port: int) -> str:
    """For a browser on this computer."""
    name = _EVERYWHERE.get(host, host)
    return f"http://[{name}]:{port}/" if ":" in name else f"http://{name}:{port}/"


def address_for_others(host: str, port: int) -> str | None:
    """For a browser on another computer, if one can reach the server."""
    if host not in _EVERYWHERE:
        return None if is_loopback(host) else address(host, port)
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    own = [
        ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in running and entry.family == family(host)
    ]
    fit = [str(ip) for ip in own if not (ip.is_loopback or ip.is_link_local)]
    # A home network is a better guess than a container's bridge or a tunnel.
    fit.sort(key=lambda ip: not ip.startswith("192.168."))
    return address(fit[0], port) if fit else None
