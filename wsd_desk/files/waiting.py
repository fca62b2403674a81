"""Every wait for the network has an end, and can be cancelled meanwhile."""

import ssl
import threading
import time
from collections.abc import Callable
from concurrent import futures
from functools import partial
from typing import Any, TypeVar

import httpcore

T = TypeVar("T")
Poll = Callable[[], object]
"""This is called again and again during a wait, and may raise to end it."""

_POLL_SECONDS = 0.05


def awaited(work: Callable[[], T], poll: Poll) -> T:
    """Do work that cannot be interrupted on a thread that nothing waits for at exit."""
    result: futures.Future[T] = futures.Future()

    def run() -> None:
        try:
            result.set_result(work())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not futures.wait([result], _POLL_SECONDS).done:
        poll()
    return result.result()


class PollingBackend(httpcore.SyncBackend):
    """This makes connections that call `poll` while they wait."""

    def __init__(self, poll: Poll) -> None:
        self._poll = poll

    def connect_tcp(
        self, host: str, port: int, timeout: float | None = None, *others: Any, **options: Any
    ) -> httpcore.NetworkStream:
        connect = partial(super().connect_tcp, host, port, timeout, *others, **options)
        return _PollingStream(awaited(connect, self._poll), self._poll, timeout or 0)


class _PollingStream(httpcore.NetworkStream):
    """httpcore sets no timeout for a SOCKS proxy's handshake, so that of connecting serves as the default."""

    def __init__(self, stream: httpcore.NetworkStream, poll: Poll, timeout: float) -> None:
        self._stream, self._poll, self._timeout = stream, poll, timeout

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        deadline = time.monotonic() + (timeout or self._timeout)
        while True:
            try:
                return self._stream.read(max_bytes, _POLL_SECONDS)
            except httpcore.ReadTimeout:
                if time.monotonic() > deadline:
                    raise
            self._poll()

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, timeout or self._timeout)

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        secure = awaited(partial(self._stream.start_tls, ssl_context, server_hostname, timeout), self._poll)
        return _PollingStream(secure, self._poll, self._timeout)

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)

    def close(self) -> None:
        self._stream.close()
