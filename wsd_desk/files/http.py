"""The HTTP client has one policy of retries, and errors that never quote a secret.

httpx and tenacity are slow to import, so they load with the first request.
"""

from __future__ import annotations

import logging
import re
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Self, TypeVar
from urllib.parse import quote_plus

from wsd_desk.errors import DeskError
from wsd_desk.progress import Progress

if TYPE_CHECKING:
    from httpx import Response
    from tenacity import RetryCallState

T = TypeVar("T")

PAUSES = (1.0, 4.0, 15.0)
"""Each new attempt waits this many seconds, unless the server asks for more."""
MAX_PAUSE = 60
_OUTAGE_ATTEMPTS = 20  # about five minutes, for which a transfer that has gained ground waits for the network
_TIMEOUT_SECONDS = 30
_WEB_PAGE = re.compile(
    rb"(?is)(\xef\xbb\xbf)?\s*((<!--.*?-->|<\?xml.*?\?>)\s*)*+<(!doctype\s+html|html|head|body|meta|script|title)\b"
)
_LOGGERS = "httpx", "httpcore.http11", "httpcore.proxy"  # they quote addresses if a program turns logging on


class TransientError(Exception):
    """An attempt failed in a way that may pass. `pause` is how many seconds the server asked us to wait.

    `status` is the server's answer, or 0 if there was none. An attempt that `gained` ground starts the count afresh.
    """

    def __init__(self, cause: str, pause: float = 0, status: int = 0) -> None:
        super().__init__(cause)
        self.pause, self.status, self.gained = pause, status, False


def describe_status(status: int) -> str:
    from httpx import codes

    return f"the server answered {status} {codes.get_reason_phrase(status)}".strip()


def is_web_page(body: bytes) -> bool:
    return _WEB_PAGE.match(body[:4096]) is not None


class _Outage(TransientError):
    """The server was not reached."""


class HttpClient:
    """A client talks to one server, and follows no redirect unless a request says so.

    `secrets` are added to each query and `bearer` to its headers, and they appear in no message or log.
    A `direct` client goes through no proxy.
    """

    def __init__(
        self,
        url: str,
        progress: Progress,
        secrets: Mapping[str, str] | None = None,
        *,
        bearer: str = "",
        direct: bool = False,
    ) -> None:
        import httpx

        from wsd_desk.files.routes import Routes

        self.url, self._progress, self._secrets, self._bearer = url, progress, secrets or {}, bearer
        headers = {"User-Agent": "wsd-desk"} | ({"Authorization": f"Bearer {bearer}"} if bearer else {})
        self._state: tuple[str, int, int] | None = None
        routes = Routes(direct, self._report_again)
        self._client = httpx.Client(timeout=_TIMEOUT_SECONDS, headers=headers, transport=routes)

    def __enter__(self) -> Self:
        for name in _LOGGERS:
            logging.getLogger(name).addFilter(self._has_no_secret)
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()
        for name in _LOGGERS:
            logging.getLogger(name).removeFilter(self._has_no_secret)

    def report(self, stage: str, done: int, total: int) -> None:
        """Report progress. It is repeated while the server is silent, so that the wait can be cancelled."""
        self._state = stage, done, total
        self._progress(stage, done, total)

    def retry(self, attempt: Callable[[], T], subject: str, *, anonymous: bool = False) -> T:
        """Call `attempt` until it raises no `TransientError`. The pauses between calls can be cancelled.

        The error at the end names the address, unless it is to be `anonymous`.
        """
        from tenacity import Retrying, retry_if_exception_type

        stage, failures, outages, has_gained = "", 0, 0, False

        def pause(state: RetryCallState) -> float:
            nonlocal stage, failures, outages, has_gained
            cause: Any = state.outcome and state.outcome.exception()
            stage = f"{subject}: {cause}; trying again"
            if cause.gained:
                failures, outages, has_gained = 1, 0, True
            elif has_gained and isinstance(cause, _Outage):
                outages += 1
            else:
                failures += 1
            return max(cause.pause, PAUSES[min(failures + outages, len(PAUSES)) - 1])

        def is_hopeless(_: RetryCallState) -> bool:
            return failures > len(PAUSES) or outages >= _OUTAGE_ATTEMPTS

        def sleep(seconds: float) -> None:
            until = time.monotonic() + seconds
            while time.monotonic() < until:
                self._progress(stage, 0, 0)
                time.sleep(0.05)

        try:
            return Retrying(sleep, is_hopeless, pause, retry_if_exception_type(TransientError), reraise=True)(
                attempt
            )
        except TransientError as cause:
            problem = f"{cause}, in {failures + outages} attempts"
            raise DeskError(problem if anonymous else f"{self.url}: {problem}.") from None

    @contextmanager
    def stream(self, method: str, path: str = "", **options: Any) -> Iterator[Response]:
        """Make one request. A busy server or a failed transfer raises `TransientError`, also within the block."""
        import httpx

        failure: type[TransientError] = _Outage
        try:  # httpx's errors may quote the whole address, so none is chained or shown
            address = httpx.URL(self.url + path)
            address = address.copy_merge_params(self._secrets) if self._secrets else address
            with self._client.stream(method, address, **options) as response:
                failure = TransientError
                if response.status_code in (408, 429) or response.status_code >= 500:
                    after = response.headers.get("Retry-After", "")
                    pause = min(int(after), MAX_PAUSE) if after.isdecimal() else 0
                    raise TransientError(describe_status(response.status_code), pause, response.status_code)
                yield response
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise DeskError(f"{self.url} is not an http or https address.") from None
        except httpx.ProxyError as error:  # `Routes` has worded it
            raise failure(str(error)) from None
        except httpx.TimeoutException:
            raise failure("the server did not answer in time") from None
        except httpx.ConnectError:
            raise failure("no connection could be made") from None
        except httpx.HTTPError:
            raise failure("the transfer broke off") from None

    def _report_again(self) -> None:
        if self._state:
            self._progress(*self._state)

    def _has_no_secret(self, record: logging.LogRecord) -> bool:
        secrets = *self._secrets.values(), self._bearer
        forms = (form for secret in secrets if secret for form in (secret, quote_plus(secret)))
        return not any(form in record.getMessage() for form in forms)
