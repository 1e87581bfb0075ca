"""Certificates, proxies, compression and logins. Every server here is the test's own."""

import base64
import gzip
import json
import select
import shutil
import socket
import socketserver
import ssl
import subprocess
import threading
from contextlib import contextmanager

import pytest

from evenhand import DataError, SpecError


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl to make a certificate")
def test_a_company_certificate_is_explained_and_then_trusted(chat, mock, tmp_path, monkeypatch):
    folder = tmp_path / "system"
    folder.mkdir()
    key, certificate = tmp_path / "key.pem", folder / "company.pem"
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 "
        "-subj /CN=company -addext subjectAltName=IP:127.0.0.1"
    )
    for command in (
        [*request.split(), "-keyout", key, "-out", certificate],
        ["openssl", "rehash", folder],
    ):
        subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with mock.serving(tls) as server:
        server.model = mock.scoring(0)
        with pytest.raises(SpecError, match="company's root certificate"):
            chat.swap(people=2, scorer=server.url)
        assert server.calls == []
        # OpenSSL takes this folder for the system's store.
        for variable, place in (("SSL_CERT_DIR", folder), ("SSL_CERT_FILE", certificate)):
            with monkeypatch.context() as patch:
                patch.setenv(variable, str(place))
                assert chat.swap(people=2, scorer=server.url).calls.scored == 6


@contextmanager
def socks_proxy(target, greeting=b"\5\0"):
    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(300)
            self.request.sendall(greeting)
            if not self.request.recv(300):
                return
            self.request.sendall(b"\5\0\0\1" + bytes(6))
            with socket.create_connection(target) as onward:
                other = {self.request: onward, onward: self.request}
                while data := (ready := select.select(list(other), [], [])[0][0]).recv(65_536):
                    proxy.relayed += len(data)
                    other[ready].sendall(data)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Relay) as proxy:
        proxy.relayed, proxy.url = 0, f"socks5://127.0.0.1:{proxy.server_address[1]}"
        threading.Thread(target=proxy.serve_forever, args=(0.005,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()


def test_a_socks_proxy_is_used_and_a_bad_one_is_explained(chat, mock, monkeypatch):
    monkeypatch.setattr("evenhand.probing.scorers.network.THIS_MACHINE", ())
    chat.model = mock.scoring(0)

    def through(url, **settings):
        monkeypatch.setattr("httpx._utils.getproxies", lambda: {"all": url})
        return chat.swap(people=2, retries=0, **settings)

    with socks_proxy(chat.server_address) as proxy:
        assert through(proxy.url).calls.scored == 6
        assert proxy.relayed
        with pytest.raises(SpecError, match="socks5://") as raised:
            through(proxy.url.replace("socks5://", "socks4://me:made-up@"))
        assert "made-up" not in str(raised.value)
    with (
        socks_proxy(chat.server_address, b"\5\xff") as proxy,
        pytest.raises(DataError, match=r"the proxy did not.*ALL_PROXY"),
    ):
        through(proxy.url)
    with socks_proxy(chat.server_address, b"") as proxy, pytest.raises(DataError, match="within"):
        through(proxy.url, timeout=0.1)


def test_a_gzipped_reply_is_read_within_the_limit(chat, mock):
    def packed(content):
        return {"bytes": gzip.compress(content, 1), "headers": {"Content-Encoding": "gzip"}}

    answers = [packed(json.dumps(mock.completion("50")["body"]).encode())] * 5
    answers.append(packed(b" " * 10_000_001))
    chat.model = lambda prompt: answers.pop()
    assert chat.swap(people=2).calls.failed == {"the answer was over 10,000,000 bytes": 1}


def test_a_login_in_the_address_works_alone_and_never_replaces_the_token(chat, mock, monkeypatch):
    chat.model, url = mock.scoring(0), chat.url.replace("//", "//me:made-up@")
    assert "made-up" not in json.dumps(chat.swap(people=2, scorer=url).to_dict())
    basic = f"Basic {base64.b64encode(b'me:made-up').decode()}"
    assert {call.headers["Authorization"] for call in chat.calls} == {basic}
    monkeypatch.setenv("EVENHAND_SCORER_TOKEN", "made-up-token")
    with pytest.raises(SpecError, match="only one of them") as raised:
        chat.swap(people=2, scorer=url)
    assert "made-up" not in str(raised.value)
