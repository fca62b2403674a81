"""A file server on loopback that can be told to misbehave."""

import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        site, address = self.server, urlsplit(self.path)
        site.requests.append((self.path, self.headers.get("Range")))
        fault = site.faults.pop(0) if site.faults else None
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
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        body = body[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", '"1"')
        self.end_headers()
        self.wfile.write({"cut": body[: len(body) // 2], "garble": body[::-1]}.get(fault, body))

    def log_message(self, *_):
        pass


@contextmanager
def serving(monkeypatch):
    """A server with `.url`, `.files`, `.faults` and `.requests`.

    `files` maps a path to bytes, a status, an address to redirect to, or a function of the query that
    gives one of those. Each request uses up one of `faults`: a status, "cut" or "garble".
    """
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("wsd_desk.files.http.PAUSES", (0, 0))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.url, site.files, site.faults, site.requests = f"http://127.0.0.1:{site.server_port}", {}, [], []
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        try:
            yield site
        finally:
            site.shutdown()
