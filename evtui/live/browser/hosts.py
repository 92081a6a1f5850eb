"""Tells from a host's name alone whether it is this machine."""

from ipaddress import ip_address


def is_localhost(host: str) -> bool:
    """Chromium resolves these names to loopback itself, without asking the system."""
    return host.rpartition(".")[2] == "localhost"


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return is_localhost(host)
