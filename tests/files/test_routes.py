import base64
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
from wsd_desk.errors import Cancelled, DeskError
from wsd_desk.files.download import fetch_text

AUTHORITY = trustme.CA()
TUNNEL = b"HTTP/1.1 200 OK\r\n\r\n"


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
        monkeypatch.setattr("wsd_desk.files.routes._have_worked", set())
        yield site


@contextmanager
def proxy(replies, site=None):
    """A proxy that answers each message with one of `replies`, and then relays to `site`."""

    class Handler(BaseRequestHandler):
        def handle(self):
            self.server.calls += 1
            for reply in replies:
                self.server.heard.append(self.request.recv(4096))
                self.request.sendall(reply)
            if site:
                with socket.create_connection(site.server_address) as far, suppress(ConnectionError):
                    other = {far: self.request, self.request: far}
                    while data := (ready := select.select(list(other), [], [])[0][0]).recv(4096):
                        other[ready].sendall(data)

    with ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.address = 0, f"127.0.0.1:{server.server_address[1]}"
        server.heard = []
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
        fetch_text(secure.url, lambda stage, *_: stages.append(stage))
    assert set(stages) == {"Downloading index"}


@pytest.mark.parametrize(
    ("scheme", "replies"),
    [
        ("", [TUNNEL]),
        ("socks5://", [b"\5\0", b"\5\0\0\1\0\0\0\0\0\0"]),
        ("socks://", [b"\5\0", b"\5\0\0\1\0\0\0\0\0\0"]),
    ],
)
def test_a_request_goes_through_the_proxy_whatever_else_is_excepted(secure, monkeypatch, scheme, replies):
    with proxy(replies, secure) as server:
        monkeypatch.setenv("ALL_PROXY", scheme + server.address)
        monkeypatch.setenv("NO_PROXY", "[::1],::1,10.0.0.0/8,<local>,*.example.invalid")
        assert (fetch_text(secure.url), server.calls) == ("hello", 1)
        for excepted in ("[::1], 127.0.0.1", "127.0.0.0/8", "a.invalid;127.*"):
            monkeypatch.setenv("NO_PROXY", excepted)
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
            "refused the connection to 127.0.0.1: 403",
        ),
        ("socks5", "https", b"\5\xff", "refused the connection"),
        ("http", "https", b"", "does not answer as an HTTP proxy"),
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


@pytest.mark.parametrize("password", ["p@s/w#r?d", "p%40s%2Fw%23r%3Fd"])
def test_a_password_may_hold_any_sign(secure, monkeypatch, password):
    with proxy([TUNNEL], secure) as server:
        monkeypatch.setenv("HTTPS_PROXY", f"http://lab\\me:{password}@{server.address}")
        assert fetch_text(secure.url) == "hello"
    assert base64.b64encode(b"lab\\me:p@s/w#r?d") in server.heard[0]


@pytest.mark.parametrize(
    ("variable", "scheme"), [("https_proxy", "https"), ("HTTP_PROXY", "http"), ("ALL_PROXY", "http")]
)
def test_the_password_is_asked_for_in_the_variable_that_counts(secure, monkeypatch, variable, scheme):
    with proxy([b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n"]) as server:
        monkeypatch.setenv(variable, server.address)
        with pytest.raises(DeskError, match=f"Give them in {variable}, as http://user"):
            fetch_text(secure.url.replace("https", scheme))


def test_a_socks_proxy_that_wants_a_password_says_so(secure, monkeypatch):
    with proxy([b"\5\xff"]) as server:
        monkeypatch.setenv("HTTPS_PROXY", f"socks5://{server.address}")
        with pytest.raises(DeskError, match=r"wants a user name.*socks5://user:password@"):
            fetch_text(secure.url)


def test_a_link_that_drops_beyond_the_proxy_is_tried_again(secure, monkeypatch):
    with proxy([TUNNEL]) as server:
        monkeypatch.setenv("HTTPS_PROXY", server.address)
        with pytest.raises(DeskError, match="no connection could be made, in 3 attempts"):
            fetch_text(secure.url)


def test_a_proxy_that_has_worked_is_tried_again_and_then_named(secure, monkeypatch):
    with proxy([TUNNEL], secure) as server:
        monkeypatch.setenv("HTTPS_PROXY", server.address)
        assert fetch_text(secure.url) == "hello"
    with pytest.raises(DeskError, match=f"the proxy {server.address} cannot be reached, in 3 attempts"):
        fetch_text(secure.url)


@pytest.fixture
def mute():
    """The address of a port that takes connections and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.parametrize("scheme", ["socks5", "http"])
def test_a_proxy_that_never_answers_is_given_up(secure, monkeypatch, mute, scheme):
    monkeypatch.setattr("wsd_desk.files.http._TIMEOUT_SECONDS", 0.3)
    monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://{mute}")
    with pytest.raises(DeskError, match=f"The proxy {mute} did not answer in time"):
        fetch_text(secure.url)


@pytest.mark.parametrize(("scheme", "through"), [("http", ""), ("https", ""), ("https", "socks5")])
def test_a_silence_can_be_cancelled(secure, monkeypatch, mute, scheme, through):
    monkeypatch.setenv("HTTPS_PROXY", through and f"{through}://{mute}")
    stages = []

    def cancel(stage, *_):
        stages.append(stage)
        if len(stages) > 4:
            raise Cancelled

    with pytest.raises(Cancelled):
        fetch_text(f"{scheme}://{mute}/", cancel)
    assert set(stages) == {"Downloading index"}
