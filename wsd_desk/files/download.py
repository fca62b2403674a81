"""Downloading a file: checked, retried, resumed, and silent about secrets."""

import hashlib
import logging
import shutil
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BufferedRandom
from pathlib import Path
from urllib.parse import quote_plus

import httpx

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.progress import Progress, silent

PAUSES = (1.0, 4.0, 15.0)
"""Seconds before each new attempt."""

MAX_TEXT_BYTES = 16 << 20
MAX_FILE_BYTES = 64 << 30
_TIMEOUT_SECONDS = 20


class Refused(DeskError):
    """The server answered, and asking again will not help. `status` is its HTTP status."""

    def __init__(self, url: str, status: int) -> None:
        super().__init__(f"{url}: the server answered {_describe(status)}.")
        self.status = status


class _TryAgain(Exception):
    """An attempt failed in a way that may pass."""


def download(
    url: str,
    target: Path,
    progress: Progress = silent,
    *,
    md5: str | None = None,
    size: int | None = None,
    params: Mapping[str, str] | None = None,
    limit: int = MAX_FILE_BYTES,
) -> Path:
    """Save `url` as `target`, whole and checked or not at all.

    `params` are added to the query, and appear in no message or log: put keys there.
    """
    with (
        atomic_write(target, overwrite=True) as partial,
        partial.open("w+b") as file,
        _kept_out_of_logs(params or {}),
        httpx.Client(follow_redirects=True, timeout=_TIMEOUT_SECONDS) as client,
    ):
        transfer = _Transfer(url, params or {}, file, partial, progress, limit)
        for pause in (*PAUSES, None):
            try:
                transfer.attempt(client)
                transfer.check(md5, size)
                break
            except _TryAgain as cause:
                if pause is None:
                    raise DeskError(f"{url}: {cause}, in {len(PAUSES) + 1} attempts.") from None
                wait(pause, f"{target.name}: {cause}; trying again", progress)
    return target


def fetch_text(url: str, progress: Progress = silent) -> str:
    """A small text, such as a folder's listing or a checksum."""
    with tempfile.TemporaryDirectory() as folder:
        path = download(url, Path(folder, "index"), progress, limit=MAX_TEXT_BYTES)
        return path.read_text("utf-8", errors="replace")


class _Transfer:
    """One file on its way, over as many attempts as it takes."""

    def __init__(
        self,
        url: str,
        params: Mapping[str, str],
        file: BufferedRandom,
        path: Path,
        progress: Progress,
        limit: int,
    ) -> None:
        self._url, self._params, self._file, self._path = url, params, file, path
        self._progress, self._limit = progress, limit
        self._version = ""  # of the file on the server: without one, a transfer starts afresh

    def attempt(self, client: httpx.Client) -> None:
        headers = {"Accept-Encoding": "identity", "User-Agent": "wsd-desk"}
        if self._version and self._file.tell():
            headers |= {"Range": f"bytes={self._file.tell()}-", "If-Range": self._version}
        # The library's errors may quote the whole address, so none is chained or shown.
        try:
            address = httpx.URL(self._url).copy_merge_params(self._params) if self._params else self._url
            with client.stream("GET", address, headers=headers) as response:
                self._receive(response)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise DeskError(f"{self._url} is not an http or https address.") from None
        except httpx.TimeoutException:
            raise _TryAgain("the server did not answer in time") from None
        except httpx.ConnectError:
            raise _TryAgain("no connection could be made") from None
        except httpx.HTTPError:
            raise _TryAgain("the transfer broke off") from None

    def check(self, md5: str | None, size: int | None) -> None:
        received = self._file.tell()
        if not received:
            raise _TryAgain("the file is empty")
        if size is not None and received != size:
            self._restart()
            raise _TryAgain(f"the file has {received:,} bytes and should have {size:,}")
        if md5 is not None:
            self._file.seek(0)
            if hashlib.file_digest(self._file, "md5").hexdigest() != md5.lower():
                self._restart()
                raise _TryAgain("the file does not match its MD5 checksum")

    def _receive(self, response: httpx.Response) -> None:
        status = response.status_code
        if status in (408, 416, 429) or status >= 500:
            if status == 416:
                self._restart()
            raise _TryAgain(f"the server answered {_describe(status)}")
        if status not in (200, 206):
            raise Refused(self._url, status)
        if status == 200:
            self._restart()
            self._version = response.headers.get("Last-Modified") or response.headers.get("ETag", "")
        coming = int(response.headers.get("Content-Length", 0))
        total = coming and self._file.tell() + coming
        self._within_limit(total)
        if coming > (free := shutil.disk_usage(self._path).free):
            raise DeskError(f"{self._url}: needs {coming >> 20:,} MiB of disk, and {free >> 20:,} are free.")
        for chunk in response.iter_raw():
            self._file.write(chunk)
            self._within_limit(self._file.tell())
            self._progress(f"Downloading {self._path.name}", self._file.tell(), total)

    def _within_limit(self, size: int) -> None:
        if size > self._limit:
            raise DeskError(f"{self._url}: larger than the limit of {self._limit >> 20:,} MiB.")

    def _restart(self) -> None:
        self._file.seek(0)
        self._file.truncate()


def _describe(status: int) -> str:
    return f"{status} {httpx.codes.get_reason_phrase(status)}".strip()


def wait(seconds: float, stage: str, progress: Progress) -> None:
    """Pause, and stay open to Cancel."""
    until = time.monotonic() + seconds
    while time.monotonic() < until:
        progress(stage, 0, 0)
        time.sleep(0.05)


@contextmanager
def _kept_out_of_logs(params: Mapping[str, str]) -> Iterator[None]:
    """httpx logs each address, and httpcore each redirect, wherever a program has turned logging on."""
    secrets = [form for value in params.values() if value for form in (value, quote_plus(value))]

    def harmless(record: logging.LogRecord) -> bool:
        return not any(secret in record.getMessage() for secret in secrets)

    loggers = [logging.getLogger(name) for name in ("httpx", "httpcore.http11", "httpcore.proxy")]
    for logger in loggers:
        logger.addFilter(harmless)
    try:
        yield
    finally:
        for logger in loggers:
            logger.removeFilter(harmless)
