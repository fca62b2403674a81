"""An outside file as bytes, text or lines: decompressed, decoded and within limits."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from wsd_desk.errors import DeskError
from wsd_desk.progress import Progress, silent

RECORD_LIMIT = 16 << 20
"""The most that is held at once: one line, one XML or JSON record, or a text that is read whole."""

DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    NotImplementedError,
    RuntimeError,
)
"""What the decompressors raise. The last two are zipfile's, for an unknown method and for a password."""

_EXPANSION_LIMIT = 500
_FREE_EXPANSION = 64 << 20  # small files may compress as well as they like
_SAMPLE = 1 << 20
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_UNDECODED = re.compile("[\udc80-\udcff]")


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    """Refuse a decompression bomb."""
    if unpacked > max(_FREE_EXPANSION, packed * _EXPANSION_LIMIT):
        raise DeskError(
            f"{path}: expands to more than {_EXPANSION_LIMIT} times its size, which is over the limit. "
            "If you trust it, unpack it first."
        )


def too_long(place: object, what: str) -> DeskError:
    return DeskError(f"{place}: {what} is longer than the limit of {RECORD_LIMIT >> 20} MB.")


def damaged(path: Path, error: Exception) -> DeskError:
    if isinstance(error, OSError) and error.strerror:
        return DeskError(f"{path}: cannot be read: {error.strerror}.")
    return DeskError(f"{path}: cannot be unpacked; it is damaged, cut short or locked ({error}).")


class _Watched(io.RawIOBase):
    """Reports progress, holds the limit on expansion and names the file in errors."""

    def __init__(self, path: Path, packed: IO[bytes], unpacked: Any, progress: Progress) -> None:
        self._path, self._packed, self._unpacked, self._progress = path, packed, unpacked, progress
        self._size, self._given = path.stat().st_size, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._unpacked.readinto(memoryview(buffer)[:_SAMPLE])
        except DAMAGE as error:
            raise damaged(self._path, error) from error
        self._given += count
        check_expansion(self._path, self._packed.tell(), self._given)
        self._progress(f"Reading {self._path.name}", self._packed.tell(), self._size)
        return count


@contextmanager
def open_binary(path: Path, progress: Progress = silent) -> Iterator[io.BufferedReader]:
    """The bytes of a file, unpacked if it is gzip, bzip2, xz or a zip of one file, whatever its name."""
    with ExitStack() as stack:
        try:
            if path.exists() and not path.is_file():
                raise DeskError(f"{path}: is not an ordinary file.")
            packed = stack.enter_context(path.open("rb"))
            unpacked = stack.enter_context(_unpacked(path, packed))
        except DAMAGE as error:
            raise damaged(path, error) from error
        yield io.BufferedReader(_Watched(path, packed, unpacked, progress), 1 << 16)


def refuse_bomb(path: Path) -> None:
    """Unpack the start of a file, so that a bomb is refused before time is spent on what it holds."""
    packed = [0]
    with open_binary(path, lambda _, done, __: packed.append(done)) as stream:
        while packed[-1] <= _SAMPLE // 2 and stream.read(_SAMPLE):
            pass


def _unpacked(path: Path, packed: io.BufferedReader) -> Any:
    magic = packed.peek(10)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=packed)
    if magic.startswith(b"BZh") and magic[4:10] == b"1AY&SY":
        return bz2.BZ2File(packed)
    if magic.startswith(b"\xfd7zXZ\0"):
        return lzma.LZMAFile(packed)
    if magic.startswith(b"PK\3\4"):
        archive = zipfile.ZipFile(packed)
        members = [m for m in archive.infolist() if not m.is_dir() and "__MACOSX" not in m.filename]
        if len(members) != 1:
            raise DeskError(f"{path}: holds {len(members)} files where one was expected. Unpack it first.")
        return archive.open(members[0])
    return packed


def encoding_of(path: Path) -> str:
    """UTF-8 if the file's start can be that, else UTF-16 or Windows-1252."""
    with open_binary(path) as stream:
        sample = stream.read(_SAMPLE)
    return "utf_8" if sample.isascii() else _encoding(sample)


@lru_cache(maxsize=1)  # a file is opened once to be recognised and again to be read
def _encoding(sample: bytes) -> str:
    from charset_normalizer import from_bytes

    # UTF-8 with a damaged or cut character must not pass for Windows-1252, which would garble the rest.
    choices = _ENCODINGS if sample.decode(errors="ignore").isascii() else _ENCODINGS[:2]
    possible = from_bytes(sample, cp_isolation=choices, threshold=100, preemptive_behaviour=False)
    return min((match.encoding for match in possible), key=_ENCODINGS.index, default="utf_8")


@contextmanager
def open_text(
    path: Path,
    progress: Progress = silent,
    *,
    encoding: str | None = None,
    errors: str = "surrogateescape",
    newline: str | None = None,
) -> Iterator[io.TextIOWrapper]:
    """The text of a file, without a byte order mark. Prefer `lines` and `read_text`, which hold the limits."""
    encoding = encoding or encoding_of(path)
    with open_binary(path, progress) as stream:
        try:
            yield io.TextIOWrapper(stream, "utf_8_sig" if encoding == "utf_8" else encoding, errors, newline)
        except UnicodeError as error:
            raise DeskError(f"{path}: is not {encoding} text throughout. Save it as UTF-8.") from error


def lines(
    path: Path, progress: Progress = silent, *, encoding: str | None = None, errors: str = ""
) -> Iterator[str]:
    """The lines of a file without their ends: LF, CRLF or CR. Unless `errors` is given, a bad byte is refused."""
    with open_text(path, progress, encoding=encoding, errors=errors or "surrogateescape") as text:
        number = 0
        while line := text.readline(RECORD_LIMIT + 1):
            number += 1
            if len(line) > RECORD_LIMIT:
                raise too_long(f"{path}, line {number}", "the line")
            if not errors and not line.isascii():
                _check_decoded(path, line, number)
            yield line.rstrip("\n")


def read_text(path: Path, *, encoding: str | None = None, newline: str | None = None) -> str:
    """The whole text of a small file. Line ends become LF, unless `newline` is the empty string."""
    with open_text(path, encoding=encoding, newline=newline) as stream:
        text = stream.read(RECORD_LIMIT + 1)
    if len(text) > RECORD_LIMIT:
        raise too_long(path, "the text")
    _check_decoded(path, text, 1)
    return text


def _check_decoded(path: Path, text: str, first_line: int) -> None:
    if bad := _UNDECODED.search(text):
        line = first_line + text.count("\n", 0, bad.start())
        raise DeskError(
            f"{path}, line {line}: byte 0x{ord(bad[0]) - 0xDC00:X} does not fit the encoding of the "
            "rest of the file. Save it as UTF-8."
        )
