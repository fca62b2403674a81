"""Profiles are remembered in memory and on disk. Losing either copy costs only time."""

from __future__ import annotations

import hashlib
import sqlite3
import threading
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np
import orjson
from cachetools import LRUCache

from wsd_desk.methods.fused.profiles import VERSION, TermProfile, profile
from wsd_desk.paths import scratch

if TYPE_CHECKING:
    from wsd_desk.methods.batches import TermKey
    from wsd_desk.methods.knowledge import Knowledge
    from wsd_desk.records import ConceptId

_IN_MEMORY = 20 << 20  # bytes of tables; a term usually takes 100 kB
_ON_DISK = 5000  # terms, for all vocabularies and backgrounds together; the oldest go first
_ARRAYS = {"keys": "<i4", "table": "i1", "scales": "<f4", "topics": "<f4", "facts": "<f4", "glosses": "<f4"}


class ProfileCache:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        background = knowledge.background
        self._sources = [VERSION, knowledge.vocabulary.info.fingerprint, background.info.fingerprint]
        self._lock = threading.Lock()
        self._disk: sqlite3.Connection | None = None
        if background.index is None or not background.overlap(knowledge.excluded):
            self._disk = _opened()
        self._recent: LRUCache[TermKey, TermProfile] = LRUCache(_IN_MEMORY, _size)

    def get(self, term: str, candidates: tuple[ConceptId, ...]) -> TermProfile:
        """Return the profile of a term and its sorted candidates."""
        with self._lock:
            if (found := self._recent.get((term, candidates))) is None:
                found = self._recent[term, candidates] = self._stored(term, candidates)
            return found

    def _stored(self, term: str, candidates: tuple[ConceptId, ...]) -> TermProfile:
        if self._disk is None:
            return profile(self._knowledge, term, candidates)
        key = hashlib.sha256(repr([*self._sources, term, candidates]).encode()).digest()
        with suppress(sqlite3.Error, ValueError, TypeError):
            for row in self._disk.execute("SELECT * FROM profiles WHERE key = ?", [key]).fetchall():
                return _unpacked(*row[1:])
        made = profile(self._knowledge, term, candidates)
        with suppress(sqlite3.Error), self._disk as disk:
            places = ", ".join("?" * (2 + len(_ARRAYS)))
            newest = disk.execute(f"REPLACE INTO profiles VALUES ({places})", [key, *_packed(made)]).lastrowid
            disk.execute("DELETE FROM profiles WHERE rowid <= ? - ?", [newest, _ON_DISK])
        return made


def _size(made: TermProfile) -> int:
    return min(_IN_MEMORY, sum(getattr(made, name).nbytes for name in _ARRAYS) + 100 * len(made.stems))


def _opened() -> sqlite3.Connection | None:
    columns = ", ".join(f"[{name}]" for name in _ARRAYS)
    try:
        path = scratch("cache") / f"profiles-{VERSION}.sqlite"
        disk = sqlite3.connect(path, timeout=0.05, check_same_thread=False)
        disk.execute("PRAGMA page_size = 32768")
        disk.execute("PRAGMA synchronous = OFF")
        disk.execute(f"CREATE TABLE IF NOT EXISTS profiles (key BLOB UNIQUE, header, {columns})")
    except (OSError, sqlite3.OperationalError):  # read-only, full or busy
        return None
    except sqlite3.DatabaseError:  # damaged: the next start makes a new one
        disk.close()
        with suppress(OSError):
            path.unlink()
        return None
    return disk


def _packed(made: TermProfile) -> list[bytes]:
    arrays = [getattr(made, name).astype(kind) for name, kind in _ARRAYS.items()]
    header = [[array.shape for array in arrays], list(made.stems), made.phrases, made.own_stems, made.own_ids]
    return [orjson.dumps(header), *(array.tobytes() for array in arrays)]


def _unpacked(header: bytes, *buffers: bytes) -> TermProfile:
    shapes, stems, *lists = orjson.loads(header)
    stored = zip(_ARRAYS.values(), buffers, shapes, strict=True)
    arrays = [np.frombuffer(buffer, kind).reshape(shape) for kind, buffer, shape in stored]
    fields: list[Any] = [*arrays, dict(zip(stems, range(len(stems)), strict=True)), *lists]
    return TermProfile(*fields)
