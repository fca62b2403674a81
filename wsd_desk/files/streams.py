"""An outside file is read here as bytes, text or lines: decompressed, decoded and within limits."""

import bz2
import codecs
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

from wsd_desk.errors import DeskError
from wsd_desk.files.report import Report
from wsd_desk.progress import Progress, silent

RECORD_LIMIT = 16 << 20
"""No more than this is held at once: one line, one XML or JSON record, or a text that is read whole."""

DAMAGE = (
    OSError,
    EOFError,
    zlib.error,
    lzma.LZMAError,
    zipfile.BadZipFile,
    NotImplementedError,
    RuntimeError,
)
"""The decompressors raise these. The last two are zipfile's, for an unknown method and for a password."""

MAX_EXPANSION = 500
_FREE_EXPANSION = 64 << 20  # small files may compress as well as they like
_SAMPLE = 1 << 20
_NOT_ASCII = bytes(range(128, 256))
GUESSED = "a guess. If letters look wrong, name another with --encoding, or under Encoding in the window"
UNICODE = ("utf_8", "utf_16", "utf_32")
_DEFAULT_ENCODINGS = (*UNICODE, "cp1252")


def check_expansion(path: Path, packed: int, unpacked: int) -> None:
    """Refuse a decompression bomb."""
    if unpacked > max(_FREE_EXPANSION, packed * MAX_EXPANSION):
        raise DeskError(
            f"{path}: expands to more than {MAX_EXPANSION} times its size, which is over the limit. "
            "If you trust it, unpack it first."
        )


def too_long(place: object, what: str) -> DeskError:
    return DeskError(f"{place}: {what} is longer than the limit of {RECORD_LIMIT >> 20} MB.")


def damaged(path: Path, error: Exception) -> DeskError:
    if isinstance(error, OSError) and error.strerror:
        return DeskError(f"{path}: cannot be read: {error.strerror}.")
    return DeskError(f"{path}: cannot be unpacked; it is damaged, cut short or locked ({error}).")


class _MonitoredStream(io.RawIOBase):
    """This stream reports progress, holds the limit on expansion and names the file in errors."""

    def __init__(
        self, path: Path, packed: IO[bytes], unpacked: Any, extent: range, progress: Progress
    ) -> None:
        self._path, self._packed, self._unpacked, self._progress = path, packed, unpacked, progress
        self._extent, self._given = extent, 0  # where the packed bytes lie in their file

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            count: int = self._unpacked.readinto(memoryview(buffer)[:_SAMPLE])
        except DAMAGE as error:
            raise damaged(self._path, error) from error
        self._given += count
        read = self._packed.tell() - self._extent.start
        check_expansion(self._path, read, self._given)
        self._progress(f"Reading {self._path.name}", read, len(self._extent))
        return count


@contextmanager
def open_binary(path: Path, progress: Progress = silent, member: str = "") -> Iterator[io.BufferedReader]:
    """Give the bytes of a file, unpacked if it is gzip, bzip2, xz or a zip of one file, whatever its name.

    With a `member`, the path is a zip, and that file of it is read in the same way.
    """
    with ExitStack() as stack:
        try:
            if path.exists() and not path.is_file():
                raise DeskError(f"{path}: is not an ordinary file.")
            packed = stack.enter_context(path.open("rb"))
            source: Any = packed
            extent = range(path.stat().st_size)
            if member:
                archive = zipfile.ZipFile(packed)
                source, listed = stack.enter_context(archive.open(member)), archive.getinfo(member)
                extent = range(packed.tell(), packed.tell() + listed.compress_size)
                check_expansion(path / member, listed.compress_size, listed.file_size)
            unpacked = stack.enter_context(_unpacked(path / member, source))
        except DAMAGE as error:
            raise damaged(path / member, error) from error
        yield io.BufferedReader(_MonitoredStream(path / member, packed, unpacked, extent, progress), 1 << 16)


def zip_members(path: Path) -> list[str] | None:
    """Return the names in a zip, which may be an office document, or None if the file is no zip."""
    try:
        with path.open("rb") as file:
            return zipfile.ZipFile(file).namelist() if file.read(4) == b"PK\3\4" else None
    except DAMAGE as error:
        raise damaged(path, error) from error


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


@contextmanager
def open_text(
    path: Path,
    progress: Progress = silent,
    report: Report | None = None,
    *,
    encodings: Sequence[str] = _DEFAULT_ENCODINGS,
    newline: str | None = None,
    member: str = "",
) -> Iterator[io.TextIOWrapper]:
    """Open a file as text, in the report's encoding or else the first of `encodings` that fits its start.

    This is the one place where bytes become text. The report names any encoding but UTF-8, and a byte that does
    not fit becomes U+FFFD. Prefer `lines` and `read_text`, which hold the limits and report those bytes too.
    """
    report = report or Report()
    known = report.encoding or _detected(path, member, encodings)
    encoding = codecs.lookup(known or "utf-8").name
    if not known:
        report.remark("Files read as utf-8, which does not fit all of them", path / member, detail=GUESSED)
    elif not encoding.startswith("utf-8"):
        guessed = not (report.encoding or encoding.startswith("utf-"))
        report.remark(f"Files read as {encoding}, not UTF-8", path / member, detail=GUESSED * guessed)
    with open_binary(path, progress, member) as stream:
        try:
            yield io.TextIOWrapper(
                stream, "utf-8-sig" if encoding == "utf-8" else encoding, "replace", newline
            )
        except UnicodeError as error:
            raise DeskError(f"{path / member}: cannot be read as {encoding}: {error}.") from error


def _detected(path: Path, member: str, encodings: Sequence[str]) -> str:
    from charset_normalizer import from_bytes

    with open_binary(path, member=member) as stream:
        sample = stream.read(_SAMPLE)
    if len(whole := sample.rstrip(_NOT_ASCII)) > _SAMPLE // 2 or not whole.isascii():
        sample = whole  # it may have been cut inside a character
    # With one chunk of one character the library does not judge style, which takes "5°" for Windows-1252.
    best = from_bytes(
        sample, steps=1, chunk_size=1, threshold=100, cp_isolation=list(encodings), preemptive_behaviour=False
    ).best()
    return best.encoding if best else ""


def lines(
    path: Path,
    progress: Progress = silent,
    report: Report | None = None,
    *,
    encodings: Sequence[str] = _DEFAULT_ENCODINGS,
) -> Iterator[str]:
    """Yield the lines of a file without their ends, which may be LF, CRLF or CR."""
    with open_text(path, progress, report, encodings=encodings) as text:
        number = 0
        while line := text.readline(RECORD_LIMIT + 1):
            number += 1
            if len(line) > RECORD_LIMIT:
                raise too_long(f"{path}, line {number}", "the line")
            if "\ufffd" in line:
                remark_on_damage(line, number, path, report)
            yield line.rstrip("\n")


def read_text(path: Path, report: Report | None = None, *, newline: str | None = None) -> str:
    """Return the whole text of a small file. Line ends become LF, unless `newline` is the empty string."""
    with open_text(path, silent, report, newline=newline) as stream:
        text = stream.read(RECORD_LIMIT + 1)
    if len(text) > RECORD_LIMIT:
        raise too_long(path, "the text")
    remark_on_damage(text, 1, path, report)
    return text


def remark_on_damage(text: str, first_line: int, path: Path, report: Report | None) -> None:
    """Report each line of some text in which a byte did not fit the encoding."""
    if report and "\ufffd" in text:
        for number, line in enumerate(text.split("\n"), first_line):
            if "\ufffd" in line:
                report.remark(
                    "Lines with \ufffd, for a damaged character or one in another encoding", path, number
                )
