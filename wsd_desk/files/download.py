"""Downloads are checked, retried and resumed."""

import hashlib
import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass
from io import BufferedRandom
from pathlib import Path

from wsd_desk.errors import DeskError
from wsd_desk.files.atomic import atomic_write
from wsd_desk.files.http import HttpClient, TransientError, describe_status
from wsd_desk.progress import Progress, silent

MAX_TEXT_BYTES = 16 << 20
MAX_FILE_BYTES = 64 << 30


class HttpError(DeskError):
    """The server refused a request, and asking again will not help. `status` is its HTTP status."""

    def __init__(self, url: str, status: int) -> None:
        super().__init__(f"{url}: {describe_status(status)}.")
        self.status = status


def download(
    url: str,
    target: Path,
    progress: Progress = silent,
    *,
    md5: str | None = None,
    params: Mapping[str, str] | None = None,
    limit: int = MAX_FILE_BYTES,
) -> Path:
    """Save `url` as `target`, whole and checked or not at all.

    `params` are added to the query, and appear in no message or log: put keys there.
    """
    with (
        atomic_write(target, overwrite=True) as partial,
        partial.open("w+b") as file,
        HttpClient(url, progress, params) as client,
    ):
        client.retry(_Transfer(client, file, partial, md5, limit).attempt, target.name)
    return target


def fetch_text(url: str, progress: Progress = silent) -> str:
    """Download a small text, such as a folder's listing or a checksum."""
    with tempfile.TemporaryDirectory() as folder:
        path = download(url, Path(folder, "index"), progress, limit=MAX_TEXT_BYTES)
        return path.read_text("utf-8", errors="replace")


@dataclass
class _Transfer:
    client: HttpClient
    file: BufferedRandom
    path: Path
    md5: str | None
    limit: int
    version: str = ""  # of the file on the server: without one, each attempt starts afresh

    def attempt(self) -> None:
        self._receive()
        if not self.file.tell():
            raise TransientError("the file is empty")
        if self.md5 is not None:
            self.file.seek(0)
            if hashlib.file_digest(self.file, "md5").hexdigest() != self.md5.lower():
                self._restart()
                raise TransientError("the file does not match its MD5 checksum")

    def _receive(self) -> None:
        url, headers = self.client.url, {"Accept-Encoding": "identity"}
        if self.version and self.file.tell():
            headers |= {"Range": f"bytes={self.file.tell()}-", "If-Range": self.version}
        with self.client.stream("GET", headers=headers, follow_redirects=True) as response:
            if response.status_code == 416:  # the range is past the file's end
                self._restart()
                raise TransientError(describe_status(416))
            if response.status_code == 200:
                self._restart()
                self.version = response.headers.get("Last-Modified") or response.headers.get("ETag", "")
            elif response.status_code != 206:
                raise HttpError(url, response.status_code)
            coming = int(response.headers.get("Content-Length", 0))
            total = coming and self.file.tell() + coming
            self._check_size(total)
            if coming > (free := shutil.disk_usage(self.path).free):
                raise DeskError(f"{url}: needs {coming >> 20:,} MiB of disk, and {free >> 20:,} are free.")
            for chunk in response.iter_raw():
                self.file.write(chunk)
                self._check_size(self.file.tell())
                self.client.progress(f"Downloading {self.path.name}", self.file.tell(), total)

    def _check_size(self, size: int) -> None:
        if size > self.limit:
            raise DeskError(f"{self.client.url}: larger than the limit of {self.limit >> 20:,} MiB.")

    def _restart(self) -> None:
        self.file.seek(0)
        self.file.truncate()
