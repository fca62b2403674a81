"""A file server on loopback that can be told to misbehave."""

import threading
import zlib
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, address = self.server, urlsplit(self.path)
        site.requests.append((self.path, self.headers.get("Range")))
        fault = site.faults.pop(0) if site.faults else None
        if fault == "drop":
            return
        body = site.files.get(address.path, 404)
        if callable(body):
            body = body({key: values[0] for key, values in parse_qs(address.query).items()})
        if isinstance(fault, int) or isinstance(body, int):
            self.send_error(fault if isinstance(fault, int) else body, explain=self.path)
            return
        if isinstance(body, str):
            self.send_response(302)
            self.send_header("Location", body)
            self.end_headers()
            return
        version, whole = f'"{zlib.crc32(body)}"' if site.validators else None, len(body)
        is_same = self.headers.get("If-Range", version) == version
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if site.ranges and is_same else 0
        body = body[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        if start:
            self.send_header("Content-Range", f"bytes {start}-{whole - 1}/{whole}")
        if version:
            self.send_header("ETag", version)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write({"cut": body[: len(body) // 2], "garble": body[::-1]}.get(fault, body))

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch, tls=None):
    """A server with `.url`, `.files`, `.faults` and `.requests`.

    `files` maps a path to bytes, a status, an address to redirect to, or a function of the query that
    gives one of those. Each request uses up one of `faults`: a status, "drop", "cut" or "garble". `ranges` and
    `validators` can be switched off. With a `tls` context it serves https.
    """
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("wsd_desk.files.http.PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.url, site.files, site.faults, site.requests = f"http://127.0.0.1:{site.server_port}", {}, [], []
        site.ranges = site.validators = True
        if tls:
            site.socket, site.url = (
                tls.wrap_socket(site.socket, server_side=True),
                site.url.replace("http", "https"),
            )
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        try:
            yield site
        finally:
            site.shutdown()
