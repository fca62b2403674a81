"""A vocabulary's file holds flat arrays and then a JSON table of contents. It opens by memory map.

A concept's text is stored as a delimited record, and records are compressed in small blocks.
"""

import hashlib
import mmap
import threading
import weakref
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import orjson

from wsd_desk.errors import DeskError
from wsd_desk.mapped import track
from wsd_desk.records import Concept, ConceptId, Definition, Name, SemanticType

FORMAT = 2
_MAGIC = b"WSDVOCAB"
_ALIGNMENT = 8
_FINGERPRINT = 16  # hexadecimal digits
_SMALL = 2 << 20  # bytes
BLOCK = 8
"""This many concepts are compressed together. More would make the file smaller and each look-up slower."""

RECORD, PART, ITEM, FIELD = "\x1c", "\x1d", "\x1e", "\x1f"


def is_store(path: Path) -> bool:
    """Tell whether a file begins as a built vocabulary does."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def damaged(path: Path) -> DeskError:
    return DeskError(f"{path}: this is not a vocabulary, or it is damaged. Import it again.")


class ArrayFile:
    """This gives a file's arrays by name, read-only and without loading them."""

    def __init__(self, path: Path) -> None:
        try:
            self._file = path.open("rb", buffering=0)
            weakref.finalize(self, self._file.close)
            data = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
            track(data, path)
            if not data[:8] == data[-8:] == _MAGIC:
                raise damaged(path)
            contents = orjson.loads(data[int.from_bytes(data[-16:-8], "little") : -16])
            if contents["format"] > FORMAT:
                raise DeskError(
                    f"{path}: made by a newer WSD Desk (format {contents['format']}; this one reads"
                    f" {FORMAT}). Upgrade WSD Desk, or import the vocabulary again."
                )
            self.header: dict[str, Any] = contents["header"]
            # In format 1, the fingerprint was of the indexes too.
            self.checksum: str = contents.get("checksum") or self.header["info"]["fingerprint"]
            self._places = contents["arrays"]
            self._arrays = {
                name: np.frombuffer(data, np.dtype(kind), count, offset)
                for name, (kind, offset, count) in self._places.items()
            }
        except OSError as error:
            raise DeskError(f"{path}: cannot be read: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise damaged(path) from error
        self.path, self._reading = path, threading.Lock()
        self._views: dict[str, Sequence[int]] = {}

    def __getitem__(self, name: str) -> np.ndarray:
        if name not in self._arrays:
            raise damaged(self.path)
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def items(self, name: str) -> Sequence[int]:
        """Give an array of integers in the form in which single items are quickest to read."""
        if name not in self._views:
            self._views[name] = self[name].data
        return self._views[name]

    def read(self, name: str, start: int, end: int) -> np.ndarray:
        """Give a part of an array. That of a large one is copied, or the pages around it would stay in memory too."""
        array = self[name]
        if array.nbytes <= _SMALL:
            return array[start:end]
        with self._reading:
            self._file.seek(self._places[name][1] + start * array.itemsize)
            return np.frombuffer(self._file.read(array[start:end].nbytes), array.dtype)

    def texts(self, name: str, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        """Copy several parts of a large array of UTF-8."""
        size, offset, texts = len(self[name]), self._places[name][1], []
        with self._reading:
            for start, end in zip(starts.tolist(), ends.tolist(), strict=True):
                self._file.seek(offset + start)
                texts.append(self._file.read(max(0, min(end, size) - start)).decode(errors="replace"))
        return texts

    def check(self) -> None:
        """Read the whole file, and refuse it unless it is as it was written."""
        digest = hashlib.sha256()
        for array in self._arrays.values():
            digest.update(array.view(np.uint8).data)
        if digest.hexdigest()[:_FINGERPRINT] != self.checksum:
            raise damaged(self.path)

    def json(self, name: str) -> Any:
        try:
            return orjson.loads(self[name].data)
        except ValueError as error:
            raise damaged(self.path) from error

    def rows(self, name: str, key: int) -> slice:
        """Find where a key stands in a sorted array of keys, and so in the arrays that run beside it."""
        keys = self.items(name)
        start = end = bisect_left(keys, key)
        while end < len(keys) and keys[end] == key:  # runs are short
            end += 1
        return slice(start, end)


class ArrayWriter:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._places: dict[str, tuple[str, int, int]] = {}
        self._digest = hashlib.sha256()
        file.write(_MAGIC)

    @property
    def fingerprint(self) -> str:
        """This is a hash of all that has been written, so it is equal for equal content."""
        return self._digest.hexdigest()[:_FINGERPRINT]

    def add(self, name: str, array: np.ndarray) -> None:
        self.stream(name, array.dtype, [array])

    def add_json(self, name: str, value: Any) -> None:
        self.add(name, np.frombuffer(orjson.dumps(value), np.uint8))

    def stream(self, name: str, kind: Any, pieces: Iterable[np.ndarray]) -> None:
        """Write one array from its pieces, without holding them all."""
        self._file.write(bytes(-self._file.tell() % _ALIGNMENT))
        offset, count = self._file.tell(), 0
        for piece in pieces:
            data = np.ascontiguousarray(piece, kind).view(np.uint8).data
            self._file.write(data)
            self._digest.update(data)
            count += len(piece)
        self._places[name] = np.dtype(kind).str, offset, count

    def finish(self, header: dict[str, Any]) -> None:
        offset = self._file.tell()
        contents = {"format": FORMAT, "checksum": self.fingerprint, "header": header, "arrays": self._places}
        self._file.write(orjson.dumps(contents))
        self._file.write(offset.to_bytes(8, "little") + _MAGIC)


def names_in(record: str) -> tuple[list[str], list[str]]:
    """Return just the texts of a record's names, and their sources, which is quicker than to unpack it."""
    fields = record[: record.index(PART)].replace(ITEM, FIELD).split(FIELD)
    return fields[::2], fields[1::2]


def unpack(concept: ConceptId, record: str, types: tuple[SemanticType, ...]) -> Concept:
    """Parse a record, whose parts are names (the preferred one first), definitions and codes."""
    names, definitions, codes = (part.split(ITEM) if part else [] for part in record.split(PART))
    return Concept(
        concept,
        names[0].partition(FIELD)[0],
        tuple([Name(*name.split(FIELD)) for name in names]),
        tuple([Definition(*definition.split(FIELD)) for definition in definitions]),
        types,
        tuple(codes),
    )
