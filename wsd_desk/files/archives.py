"""Zip and tar archives are unpacked into a temporary folder within limits."""

import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wsd_desk.errors import DeskError
from wsd_desk.files import streams
from wsd_desk.files.names import file_name
from wsd_desk.progress import Progress

MAX_MEMBERS = 200_000
MAX_DEPTH = 2  # INCEpTION's project export is a zip of zips


def is_archive(path: Path) -> bool:
    """Say whether a file is a zip (but not an office document, which is one too) or a tar."""
    if (names := streams.zip_members(path)) is not None:
        return not {"[Content_Types].xml", "mimetype"} & set(names)
    with streams.open_binary(path) as stream:
        return stream.read(263)[257:] in (b"ustar\0", b"ustar ")


@contextmanager
def unpacked(path: Path, progress: Progress) -> Iterator[Path]:
    """Give a folder of the archive's ordinary files. An archive inside it becomes a folder of the same name."""
    with tempfile.TemporaryDirectory(prefix="wsd-desk-") as folder:
        try:
            _Unpacking(path, progress).unpack(path, Path(folder), 1)
        except (*streams.DAMAGE, tarfile.TarError, UnicodeError) as error:
            raise streams.damaged(path, error) from error
        yield Path(folder)


class _Unpacking:
    """The limits hold for an archive and those inside it together."""

    def __init__(self, outermost: Path, progress: Progress) -> None:
        self._outermost, self._progress = outermost, progress
        self._bytes = self._members = 0

    def unpack(self, archive: Path, folder: Path, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise DeskError(f"{self._outermost}: archives are nested more than {MAX_DEPTH} deep.")
        for name, content in self._members_of(archive):
            parts = [part for part in name.replace("\\", "/").split("/") if part.strip(".")]
            if not parts or any(part.startswith(".") or part == "__MACOSX" for part in parts):
                continue
            target = folder.joinpath(*(file_name(part, keep="%") for part in parts))
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("xb") as file:
                shutil.copyfileobj(content, file)
            if is_archive(target):
                inner = target.rename(target.with_name(f".{target.name}"))
                self.unpack(inner, target, depth + 1)
                inner.unlink()

    def _members_of(self, path: Path) -> Iterator[tuple[str, IO[bytes]]]:
        if zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                members = [member for member in archive.infolist() if not member.is_dir()]
                self._count(len(members), sum(member.file_size for member in members))
                for done, member in enumerate(members):
                    self._progress(f"Unpacking {self._outermost.name}", done, len(members))
                    with archive.open(member) as content:
                        yield member.filename, content
            return
        with streams.open_binary(path, self._progress) as stream, tarfile.open(None, "r|", stream) as tar:
            for entry in tar:
                self._count(1, entry.size)
                if entry.isreg() and (data := tar.extractfile(entry)):
                    yield entry.name, data

    def _count(self, members: int, size: int) -> None:
        self._members += members
        self._bytes += size
        streams.check_expansion(self._outermost, self._outermost.stat().st_size, self._bytes)
        if self._members > MAX_MEMBERS:
            raise DeskError(f"{self._outermost}: holds more than {MAX_MEMBERS:,} files, the limit.")
