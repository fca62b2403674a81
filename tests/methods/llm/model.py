"""A stand-in for a language model, which can be served on loopback and told to misbehave."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from wsd_desk.methods.llm import server
from wsd_desk.methods.llm.chat import Chat


def completion(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def answer(request):
    """Choose the sense that shares most words with the passage."""
    question = request["messages"][0]["content"]
    passage = set(re.findall(r"\w{4,}", re.search("Passage: (.*)", question)[1].lower()))
    senses = re.findall(r'(?m)^\d+\. (".*)', question)
    shared = [passage & set(re.findall(r"\w{4,}", sense.lower())) for sense in senses]
    best = max(shared, key=len)
    reason = f"The passage has {', '.join(sorted(best))}."
    return completion(json.dumps({"reason": reason, "choice": shared.index(best) + 1}))


def answering_in_process(monkeypatch):
    """Set a model up that needs no server."""
    monkeypatch.setattr(Chat, "_call", lambda self, path, request, progress: answer(request))
    server.save(server.ModelServer("http://127.0.0.1/v1", "tiny"))


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.respond(None, {"object": "list", "data": [{"id": name} for name in self.server.models]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.respond(request, answer(request))

    def respond(self, request, usual):
        site = self.server
        site.requests.append((self.path, self.headers, request))
        site.open.wait()
        reply = site.replies.pop(0) if site.replies else site.always or usual
        status, body, headers = (*reply, {})[:3] if isinstance(reply, tuple) else (200, reply, {})
        body = completion(body) if isinstance(body, str) else body
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        with suppress(OSError):
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@contextmanager
def serving_a_model(monkeypatch):
    """A server with `.url`, `.models` and `.requests`, which answers only while the event `.open` is set.

    Each request uses up one of `.replies`, or else gets `.always` if that is set. A reply is the model's text, a
    body as JSON or bytes, or a status with a body and perhaps headers.
    """
    monkeypatch.setattr("wsd_desk.files.http.PAUSES", (0, 0))
    monkeypatch.delenv(server.KEY_VARIABLE, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as site:
        site.url, site.models = f"http://127.0.0.1:{site.server_port}/v1", ["tiny"]
        site.requests, site.replies, site.always, site.open = [], [], None, threading.Event()
        site.open.set()
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        try:
            yield site
        finally:
            site.open.set()
            site.shutdown()
