"""An HTTP client that works inside a company: its certificates, its proxy and its secrets."""

import os
import re
import ssl
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import certifi
import httpx
import truststore

from evenhand._version import __version__
from evenhand.errors import SpecError

TOKEN_VARIABLE = "EVENHAND_SCORER_TOKEN"
PROXY_VARIABLES = "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY"
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class Address:
    """Where a scorer is, and what lets us in."""

    def __init__(self, typed: str) -> None:
        try:
            url = httpx.URL(typed)
        except httpx.InvalidURL:
            url = httpx.URL()
        if not url.host or (url.port or 0) > 65_535:
            raise SpecError("--scorer is not a valid URL. Write it as https://host/path.")
        self.url = url.copy_with(userinfo=b"")
        self._login = (url.username, url.password) if url.userinfo else None
        self._token = os.environ.get(TOKEN_VARIABLE, "").strip()
        # A password or a key in the address is as secret as the token.
        self.name = str(self.url.copy_with(query=None, fragment=None))
        if self._token:
            self._check_token()
            self.name = self.name.replace(self._token, "TOKEN")

    def _check_token(self) -> None:
        if not re.fullmatch(r"[!-~]+", self._token):
            raise SpecError(f"{TOKEN_VARIABLE} holds spaces or accents. Set it to the token alone.")
        if self._login:
            raise SpecError(
                f"The URL of --scorer holds a user name, and {TOKEN_VARIABLE} holds a token. A "
                "call can carry only one of them. Take the user and password out of the URL, or "
                "unset the variable."
            )
        if self.url.scheme != "https" and self.url.host not in THIS_MACHINE:
            raise SpecError(f"{TOKEN_VARIABLE} would be sent unencrypted. Use an https address.")

    def client(self, timeout: float) -> httpx.Client:
        headers = {"User-Agent": f"evenhand/{__version__}", "Accept-Encoding": "gzip"}
        if self._token:
            headers["Authorization"] = f"Bearer {self._token}"
        trusted = self._trusted()
        try:
            return httpx.Client(
                headers=headers,
                auth=self._login,
                timeout=timeout,
                verify=trusted,
                follow_redirects=False,
                # A proxy could not reach a server on this machine.
                trust_env=self.url.host not in THIS_MACHINE,
            )
        # The library's message would quote the proxy's address, which may hold a password.
        except (ValueError, httpx.InvalidURL):
            raise SpecError(
                f"The proxy settings cannot be used. Check {PROXY_VARIABLES}: a proxy's address "
                "starts with http://, https://, socks5:// or socks5h://."
            ) from None

    def _trusted(self) -> ssl.SSLContext:
        """The system's certificates, and the public ones for a system that has none."""
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if self.url.scheme == "https":
            bundle = Path(os.environ.get("SSL_CERT_FILE") or certifi.where())
            try:
                context.load_verify_locations(bundle)
            except OSError:
                raise SpecError(
                    f"Cannot read certificates from {bundle}. Set SSL_CERT_FILE to a PEM file of "
                    "them, or unset it."
                ) from None
        return context


def socks_guard(timeout: float) -> Callable[[str, dict[str, Any]], None]:
    """Left alone, httpcore waits forever for a SOCKS greeting, and leaves a failed one open."""
    streams = []

    def trace(event: str, details: dict[str, Any]) -> None:
        if event == "socks.setup_socks5_connection.started":
            streams.append(stream := details["stream"])
            stream.read = partial(stream.read, timeout=timeout)
        elif event == "socks.setup_socks5_connection.failed":
            streams.pop().close()

    return trace


def is_about_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
