"""Downloads are checked, retried and resumed, also by a later run."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from wsd_desk.errors import DeskError
from wsd_desk.files.http import HttpClient, TransientError, describe_status, is_web_page
from wsd_desk.progress import Progress, silent

MAX_TEXT_BYTES = 16 << 20
MAX_FILE_BYTES = 64 << 30


class HttpError(DeskError):
    """The server does not give a file, and asking again will not help. `status` is its HTTP status."""

    def __init__(self, url: str, status: int) -> None:
        problem = (
            "the server sent a web page instead of the file" if status == 200 else describe_status(status)
        )
        super().__init__(f"{url}: {problem}.")
        self.status = status


def download(
    url: str,
    target: Path,
    progress: Progress = silent,
    *,
    md5: str | None = None,
    params: Mapping[str, str] | None = None,
    limit: int = MAX_FILE_BYTES,
    web_page: bool = False,
) -> Path:
    """Save `url` as `target`, which appears whole and checked or not at all.

    What has arrived is kept in hidden files beside it, so that the next call carries on, or only asks whether the
    file has changed. `params` are added to the query, and appear in no message or log: put keys there. Unless a
    `web_page` is wanted, one is refused: some servers, and any network's login page, answer 200 for everything.
    """
    try:
        with HttpClient(url, progress, params) as client:
            client.retry(_Transfer(client, target, md5, limit, web_page).attempt, target.name)
    except OSError as error:
        raise DeskError(f"{target}: cannot be written: {error.strerror or error}.") from error
    return target


def fetch_text(url: str, progress: Progress = silent) -> str:
    """Download a small text, such as a folder's listing or a checksum."""
    with tempfile.TemporaryDirectory() as folder:
        path = download(url, Path(folder, "index"), progress, limit=MAX_TEXT_BYTES, web_page=True)
        return path.read_text("utf-8", errors="replace")


class _Version(NamedTuple):
    """This tells a file on the server from a later one under the same address."""

    validator: str = ""
    size: int = 0

    @classmethod
    def of(cls, headers: Mapping[str, str]) -> "_Version":
        tag = headers.get("ETag", "")
        size = headers.get("Content-Range", "").rpartition("/")[2] or headers.get("Content-Length", "")
        validator = headers.get("Last-Modified") or (
            "" if tag.startswith("W/") else tag
        )  # If-Range takes no weak tag
        return cls(validator if validator.isascii() else "", int(size) if size.isdecimal() else 0)


class _Transfer:
    def __init__(self, client: HttpClient, target: Path, md5: str | None, limit: int, web_page: bool) -> None:
        self._client, self._target = client, target
        self._md5, self._limit, self._web_page = md5, limit, web_page
        self._partial = target.with_name(f".partial-{target.name}")
        self._note = target.with_name(f".version-{target.name}.json")
        try:
            self._version = _Version(*json.loads(self._note.read_bytes()))
        except (OSError, ValueError, TypeError):
            self._version = _Version()
        self._furthest = self._held()

    def attempt(self) -> None:
        self._report(self._held())
        try:
            if self._receive():
                self._finish()
        except TransientError as error:
            error.gained, self._furthest = self._held() > self._furthest, max(self._held(), self._furthest)
            raise

    def _report(self, done: int) -> None:
        self._client.report(f"Downloading {self._target.name}", done, self._version.size)

    def _held(self) -> int:
        return self._partial.stat().st_size if self._partial.exists() else 0

    def _receive(self) -> bool:
        """Add to the partial file. Return false if the finished one is still the server's."""
        known, headers = self._version, {"Accept-Encoding": "identity"}
        start = min(self._held(), known.size - 1 if known.size else self._limit) if any(known) else 0
        if start:
            headers |= {"Range": f"bytes={start}-"} | (
                {"If-Range": known.validator} if known.validator else {}
            )
        with self._client.stream("GET", headers=headers, follow_redirects=True) as response:
            status, offered = response.status_code, _Version.of(response.headers)
            if status not in (200, 206, 416):
                raise HttpError(self._client.url, status)
            if status == 200 and all(known) and offered == known and self._is_finished():
                return False
            if status != 200 and not (status == 206 and self._continues(response.headers, start)):
                self._discard()
                raise TransientError("the file on the server has changed")
            chunks: Iterable[bytes] = response.iter_raw()
            if status == 200:
                start, first = 0, next(iter(chunks), b"")
                if not first:
                    raise TransientError("the file is empty")
                if not self._web_page and is_web_page(first):
                    raise HttpError(self._client.url, status)
                self._discard()
                self._version, chunks = offered, chain([first], chunks)
            self._write(chunks, start)
        return True

    def _is_finished(self) -> bool:
        return (
            not self._partial.exists()
            and self._target.is_file()
            and self._target.stat().st_size == self._version.size
        )

    def _continues(self, headers: Mapping[str, str], start: int) -> bool:
        """A server may ignore `If-Range`, so its answer is compared with what has arrived."""
        alike = all(
            not (old and new) or old == new
            for old, new in zip(self._version, _Version.of(headers), strict=True)
        )
        return alike and headers.get("Content-Range", "").startswith(f"bytes {start}-")

    def _write(self, chunks: Iterable[bytes], done: int) -> None:
        url, size = self._client.url, self._version.size
        self._check_size(size)
        if size - done > (free := shutil.disk_usage(self._target.parent).free):
            raise DeskError(f"{url}: needs {(size - done) >> 20:,} MiB of disk, and {free >> 20:,} are free.")
        with self._partial.open("ab") as file:
            file.truncate(done)
            self._note.write_text(json.dumps(self._version))
            for chunk in chunks:
                done += len(chunk)
                self._check_size(done)
                file.write(chunk)
                self._report(done)
        if done < size:
            raise TransientError("the transfer broke off")

    def _finish(self) -> None:
        with self._partial.open("r+b") as file:
            os.fsync(file.fileno())
            is_right = self._md5 is None or hashlib.file_digest(file, "md5").hexdigest() == self._md5.lower()
        if not is_right:
            self._discard()
            raise TransientError("the file does not match its MD5 checksum")
        self._partial.replace(self._target)

    def _check_size(self, size: int) -> None:
        if size > self._limit:
            self._discard()
            raise DeskError(f"{self._client.url}: larger than the limit of {self._limit >> 20:,} MiB.")

    def _discard(self) -> None:
        self._version = _Version()
        self._note.unlink(missing_ok=True)
        self._partial.unlink(missing_ok=True)
