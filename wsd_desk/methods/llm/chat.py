"""This speaks the part of OpenAI's chat API that Ollama, llama.cpp, vLLM and hosted servers share."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from wsd_desk.errors import DeskError
from wsd_desk.files.http import HttpClient, TransientError, describe_status
from wsd_desk.methods.llm.question import ModelQuestion, Reply, UnusableReply
from wsd_desk.methods.llm.server import ModelServer
from wsd_desk.phrases import printable, shortened, single_spaced
from wsd_desk.progress import Progress

T = TypeVar("T")
MAX_BYTES = 4 << 20
_MAX_TOKENS = 2000  # a model that thinks aloud needs far more than its answer does
_TOO_LATE = "the server did not answer in time"
_SCHEMA_WORDS = "response_format", "json_schema", "structured", "grammar"
_ADVICE = {401: "check the API key", 403: "check the API key", 404: "check the address and the model's name"}


class ServerRefusal(DeskError):
    """The server refused a request. `words` are its own, and are kept out of the message, which reports may hold."""

    def __init__(self, status: int, words: str) -> None:
        advice = "redirects are not followed" if 300 <= status < 400 else _ADVICE.get(status)
        super().__init__("; ".join(filter(None, [describe_status(status), advice])))
        self.status, self.words = status, "" if status in (401, 403) else words  # those quote part of the key


class Chat:
    """A chat asks one server one question at a time, and learns which options that server refuses."""

    def __init__(self, server: ModelServer, key: str) -> None:
        self.server, self._key = server, key
        self._options: dict[str, Any] = {"temperature": 0, "max_tokens": _MAX_TOKENS}
        self._takes_schema = True

    def models(self, progress: Progress) -> list[str]:
        """List the names of the server's models."""
        try:
            names = [each["id"] for each in self._call("/models", None, progress)["data"]]
            return sorted({self._without_key(name) for name in names if name.isprintable()})
        except (LookupError, TypeError, AttributeError):
            raise UnusableReply("the reply is not a list of models") from None

    def ask(self, question: ModelQuestion, progress: Progress) -> Reply:
        """Put a question to the model. `progress` is called while it waits, with a stage only if there is news."""
        while True:
            try:
                content = _content(self._call("/chat/completions", self._request(question), progress))
            except ServerRefusal as refusal:
                if refusal.status not in (400, 422) or not self._give_way(refusal.words):
                    raise
            else:
                reply = question.read(self._without_key(content))
                return reply._replace(reason=self._without_key(reply.reason))  # JSON may have escaped it

    def _request(self, question: ModelQuestion) -> dict[str, Any]:
        """Some models' templates have no system role, so all is in one message."""
        request = {"model": self.server.model, "messages": [{"role": "user", "content": question.text}]}
        shape = {"name": "sense", "strict": True, "schema": question.schema}
        asked = (
            {"response_format": {"type": "json_schema", "json_schema": shape}} if self._takes_schema else {}
        )
        return request | self._options | asked

    def _give_way(self, words: str) -> bool:
        """Do without an option that the server complains of, and tell whether there was one."""
        if "max_completion_tokens" in words and "max_tokens" in self._options and "nsupported" in words:
            self._options["max_completion_tokens"] = self._options.pop("max_tokens")
        elif self._takes_schema and any(word in words.lower() for word in _SCHEMA_WORDS):
            self._takes_schema = False
        elif named := [option for option in self._options if option in words]:
            del self._options[named[0]]
        else:
            return False
        return True

    def _call(self, path: str, request: dict[str, Any] | None, progress: Progress) -> Any:
        server = self.server
        with HttpClient(server.address, progress, bearer=self._key, direct=server.is_here) as client:
            attempt = partial(
                _awaited, partial(self._attempt, client, path, request), server.timeout, progress
            )
            return client.retry(attempt, "llm", anonymous=True)

    def _attempt(self, client: HttpClient, path: str, request: dict[str, Any] | None) -> Any:
        """Only a busy server is asked again. One that is absent or too slow would keep the column waiting."""
        body, timeout = bytearray(), self.server.timeout
        options = {"json": request, "timeout": timeout, "headers": {"Accept-Encoding": "identity"}}
        try:
            with client.stream("POST" if request else "GET", path, **options) as response:
                for chunk in response.iter_raw():  # a compressed reply could grow past any limit
                    body += chunk
                    if len(body) > MAX_BYTES:
                        raise UnusableReply("the reply is far too long")
        except TransientError as error:
            if error.status:
                raise
            raise DeskError(str(error)) from None
        parsed = None
        with suppress(ValueError, RecursionError):
            parsed = json.loads(body)
        if response.status_code != 200:
            words = self._without_key(_complaint(parsed) or body.decode(errors="replace"))
            raise ServerRefusal(response.status_code, shortened(single_spaced(printable(words[:5000])), 500))
        return parsed

    def _without_key(self, text: str) -> str:
        """A very short key, such as those that local servers ignore, would match ordinary words."""
        return text.replace(self._key, "[key]") if len(self._key) > 7 else text


def _content(reply: Any) -> str:
    try:
        choice = reply["choices"][0]
        content, ending = choice["message"].get("content"), choice.get("finish_reason")
    except (LookupError, TypeError, AttributeError):
        raise DeskError("the reply is not a chat completion; check the address") from None
    if ending == "length":
        raise UnusableReply("the reply was cut off for its length")
    if not isinstance(content, str):
        raise UnusableReply("the reply has no text")
    return content


def _complaint(reply: Any) -> str:
    error = reply.get("error", reply) if isinstance(reply, dict) else None
    message = error.get("message") if isinstance(error, dict) else error
    return message if isinstance(message, str) else ""


def _awaited(work: Callable[[], T], seconds: float, progress: Progress) -> T:
    """Do work that can be cancelled and has a deadline."""
    from wsd_desk.files.waiting import awaited

    deadline = time.monotonic() + seconds

    def poll() -> None:
        progress("", 0, 0)
        if time.monotonic() > deadline:
            raise DeskError(_TOO_LATE)

    return awaited(work, poll)
