"""Telling this machine from others, and opening its browser."""

import ipaddress
import socket
import threading
import time
import webbrowser
from contextlib import suppress

_MOST_SECONDS = 120


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def open_when_ready(link: str, host: str, port: int) -> None:
    """Returns at once. A browser that came before the server would show an error."""

    def wait_and_open() -> None:
        give_up = time.monotonic() + _MOST_SECONDS
        while time.monotonic() < give_up:
            with suppress(OSError):
                socket.create_connection((host, port), timeout=1).close()
                webbrowser.open(link)
                return
            time.sleep(0.1)

    threading.Thread(target=wait_and_open, daemon=True).start()
