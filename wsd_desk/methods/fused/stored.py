"""Profiles are stored in SQLite files: those prepared for a vocabulary and a background, and the latest others."""

import hashlib
import math
import sqlite3
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import orjson

from wsd_desk.background import Background, BackgroundInfo
from wsd_desk.errors import DeskError
from wsd_desk.methods.fused.profiles import ARRAYS, VERSION, TermProfile
from wsd_desk.paths import RESOURCES, home, scratch, sqlite_uri
from wsd_desk.vocabulary import Vocabulary, VocabularyInfo
from wsd_desk.vocabulary.terms import RULES

T = TypeVar("T")

PREPARED = "profiles"
"""The resources and the data folder each have a folder of this name, with a file for each prepared pair."""
_MAX_CACHED = 5000  # terms, for all vocabularies and backgrounds together; the oldest go first
_MAX_BYTES = 256 << 20  # of one profile, unpacked
_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS profiles (key BLOB UNIQUE, packed BLOB);
"""
_ADD = "REPLACE INTO profiles VALUES (?, ?)"


def pair_key(vocabulary: VocabularyInfo, background: BackgroundInfo) -> str:
    """Return a file name that changes with anything that all of a pair's profiles are made from."""
    sources = VERSION, RULES, vocabulary.fingerprint, background.fingerprint, background.built
    return f"{hashlib.sha256(repr(sources).encode()).hexdigest()[:20]}.sqlite"


def write_prepared(path: Path, profiles: Iterable[tuple[bytes, bytes]]) -> None:
    """Make a file of packed profiles, given with their keys."""
    try:
        with closing(sqlite3.connect(path)) as disk, disk:
            disk.executescript(f"PRAGMA journal_mode = OFF; {_SCHEMA}")
            disk.executemany(_ADD, profiles)
    except sqlite3.Error as error:
        raise DeskError(f"{path.parent}: profiles cannot be written there: {error}.") from error


class ProfileStore:
    """This reads a pair's stored profiles. It keeps no file open, and a file that fails only costs time."""

    def __init__(self, vocabulary: Vocabulary, background: Background) -> None:
        self.pair = pair_key(vocabulary.info, background.info)
        installed = [each.path.parent for each in (vocabulary, background) if each.path.parent != RESOURCES]
        # A cluster's worker has a data folder of its own, and finds the profiles beside the stores.
        homes = RESOURCES, home(), *(folder.parent for folder in installed)
        self._prepared = [folder / PREPARED / self.pair for folder in dict.fromkeys(homes)]
        self._cache = scratch("cache") / f"profiles-{VERSION}.sqlite"
        for outdated in set(self._cache.parent.glob("profiles-*.sqlite")) - {self._cache}:
            with suppress(OSError):
                outdated.unlink()

    def read(self, keys: Sequence[bytes]) -> dict[bytes, TermProfile]:
        """Return those of some profiles that are prepared or cached."""
        return self.read_with(_unpacked, keys)

    def read_with(self, unpack: Callable[[bytes], T], keys: Sequence[bytes]) -> dict[bytes, T]:
        """Do as `read` for whatever else a method has had prepared."""
        found: dict[bytes, T] = {}
        for path in (*self._prepared, self._cache):
            if (wanted := [key for key in keys if key not in found]) and path.is_file():
                found |= _read(path, wanted, unpack)
        return found

    def add(self, profiles: dict[bytes, TermProfile]) -> None:
        """Put profiles in the cache."""
        try:
            with closing(sqlite3.connect(self._cache, timeout=0.05)) as disk, disk:
                disk.executescript(_SCHEMA)
                disk.executemany(_ADD, ((key, packed(made)) for key, made in profiles.items()))
                sql = "DELETE FROM profiles WHERE rowid <= (SELECT max(rowid) FROM profiles) - ?"
                disk.execute(sql, [_MAX_CACHED])
        except sqlite3.OperationalError:  # read-only, full or busy
            pass
        except sqlite3.DatabaseError:  # damaged: the next profile starts a new one
            with suppress(OSError):
                self._cache.unlink()


def _read(path: Path, keys: Sequence[bytes], unpack: Callable[[bytes], T]) -> dict[bytes, T]:
    found: dict[bytes, T] = {}
    address = f"{sqlite_uri(path.absolute())}?mode=ro"
    with suppress(sqlite3.Error), closing(sqlite3.connect(address, timeout=0.05, uri=True)) as disk:
        for key in keys:
            for (stored,) in disk.execute("SELECT packed FROM profiles WHERE key = ?", [key]).fetchall():
                with suppress(zlib.error, ValueError, TypeError):
                    found[key] = unpack(stored)
    return found


def packed(made: TermProfile, level: int = 0) -> bytes:
    """Pack a profile, with a checksum. At zlib's higher levels it takes less room, and is slower to write.

    Most bytes of its arrays are zeros. A bit for each says which are not, and only those are kept.
    """
    arrays = {name: getattr(made, name) for name in ARRAYS}
    lists = list(made.stems), made.phrases, made.own_stems, made.collocations
    header = orjson.dumps([[array.shape for array in arrays.values()], *lists])
    for name in ("sources", "keys"):  # they are sorted, and small steps compress well
        arrays[name] = np.diff(arrays[name], prepend=0)
    dense = np.concatenate([np.ravel(a.astype(ARRAYS[name])).view(np.uint8) for name, a in arrays.items()])
    kept = dense != 0
    return zlib.compress(b"".join([header, b"\n", np.packbits(kept).data, dense.compress(kept).data]), level)


def _unpacked(stored: bytes) -> TermProfile:
    reader = zlib.decompressobj()
    whole = reader.decompress(stored, _MAX_BYTES)
    if not reader.eof:
        raise ValueError("The profile is cut short.")
    at = whole.index(b"\n") + 1
    shapes, stems, *lists = orjson.loads(whole[:at])
    size = sum(
        math.prod(shape) * np.dtype(kind).itemsize
        for kind, shape in zip(ARRAYS.values(), shapes, strict=True)
    )
    bits = np.frombuffer(whole, np.uint8, (size + 7) // 8, at)
    dense = np.zeros(size, np.uint8)
    dense[np.unpackbits(bits, count=size).view(bool).nonzero()] = np.frombuffer(
        whole, np.uint8, -1, at + len(bits)
    )
    arrays: list[Any] = []
    at = 0
    for kind, shape in zip(ARRAYS.values(), shapes, strict=True):
        arrays.append(np.ndarray(shape, kind, dense, at).copy())  # a copy is aligned
        at += arrays[-1].nbytes
    for steps in arrays[:2]:
        steps.cumsum(out=steps)
    return TermProfile(*arrays, *[dict(zip(stems, range(len(stems)), strict=True)), *lists])
