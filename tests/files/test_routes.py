import os
import select
import socket
import ssl
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

import pytest
import trustme

from tests.server import serving
from wsd_desk.errors import DeskError
from wsd_desk.files.download import fetch_text

AUTHORITY = trustme.CA()


@pytest.fixture
def secure(monkeypatch, tmp_path):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    AUTHORITY.issue_cert("127.0.0.1").configure_cert(context)
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    with serving(monkeypatch, context) as site:
        site.files["/"] = b"hello"
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        yield site


@contextmanager
def proxy(replies, site=None):
    """A proxy that answers each message with one of `replies`, and then relays to `site`."""

    class Handler(BaseRequestHandler):
        def handle(self):
            self.server.calls += 1
            for reply in replies:
                self.request.recv(4096)
                self.request.sendall(reply)
            if site:
                with socket.create_connection(site.server_address) as far, suppress(ConnectionError):
                    other = {far: self.request, self.request: far}
                    while data := (ready := select.select(list(other), [], [])[0][0]).recv(4096):
                        other[ready].sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.address = 0, f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server
        finally:
            server.shutdown()


def test_a_certificate_is_trusted_only_if_this_computer_trusts_its_authority(secure, monkeypatch):
    assert fetch_text(secure.url) == "hello"
    monkeypatch.delenv("SSL_CERT_FILE")
    stages = []
    with pytest.raises(
        DeskError, match=r"certificate of 127\.0\.0\.1 is not trusted: unable to get local issuer"
    ):
        fetch_text(secure.url, lambda *told: stages.append(told))
    assert not stages


@pytest.mark.parametrize(
    ("scheme", "replies"),
    [
        ("", [b"HTTP/1.1 200 OK\r\n\r\n"]),
        ("socks5://", [b"\5\0", b"\5\0\0\1\0\0\0\0\0\0"]),
        ("socks://", [b"\5\0", b"\5\0\0\1\0\0\0\0\0\0"]),
    ],
)
def test_a_request_goes_through_the_proxy_whatever_else_is_excepted(secure, monkeypatch, scheme, replies):
    with proxy(replies, secure) as server:
        monkeypatch.setenv("ALL_PROXY", scheme + server.address)
        monkeypatch.setenv("NO_PROXY", "[::1],::1,10.0.0.0/8,<local>,*.example.invalid")
        assert (fetch_text(secure.url), server.calls) == ("hello", 1)
        monkeypatch.setenv("NO_PROXY", "[::1], 127.0.0.1")
        assert (fetch_text(secure.url), server.calls) == ("hello", 1)


@pytest.mark.parametrize(
    ("scheme", "target", "reply", "message"),
    [
        ("http", "https", b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n", r"wants a user name.*407"),
        ("http", "http", b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n", r"wants a user name.*407"),
        (
            "http",
            "https",
            b"HTTP/1.1 403 Blocked\r\nContent-Length: 0\r\n\r\n",
            "refused the connection: 403",
        ),
        ("socks5", "https", b"HTTP/1.1 400 What\r\n\r\n", "does not answer as a SOCKS5 proxy"),
    ],
)
def test_a_failure_of_the_proxy_is_named_once_without_its_password(
    secure, monkeypatch, scheme, target, reply, message
):
    with proxy([reply]) as server:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://user:hidden@{server.address}")
        with pytest.raises(DeskError, match=f"The proxy {server.address} {message}") as raised:
            fetch_text(secure.url.replace("https", target))
    assert (server.calls, "hidden" in str(raised.value)) == (1, False)


@pytest.mark.parametrize(
    ("scheme", "message"), [("http", "cannot be reached"), ("socks4", "must be an http")]
)
def test_a_proxy_that_cannot_be_used_is_named(secure, monkeypatch, scheme, message):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(DeskError, match=message):
            fetch_text(secure.url)
