"""Profiles are remembered in memory and on disk. Losing either copy costs only time."""

import hashlib
import sqlite3
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

import numpy as np
import orjson
from cachetools import LRUCache

from wsd_desk.methods.batches import term_key
from wsd_desk.methods.fused.bags import NO_IDS
from wsd_desk.methods.fused.profiles import VERSION, TermProfile, profile
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.paths import scratch
from wsd_desk.records import Concept, ConceptId, Mention
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary.starter import usage

_FOLDS = 5
_MAX_MEMORY_BYTES = 20 << 20  # bytes of tables; a term usually takes 100 kB
_MAX_STORED = 5000  # terms, for all vocabularies and backgrounds together; the oldest go first
_ARRAYS = {
    "sources": "<i4",
    "keys": "<i4",
    "table": "i1",
    "scales": "<f4",
    "topics": "<f4",
    "endings": "<f4",
    "types": "<f4",
    "facts": "<f4",
    "glosses": "<f4",
}


class ProfileCache:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        background = knowledge.background
        self._sources = [VERSION, knowledge.vocabulary.state, background.info.fingerprint]
        self._lock = threading.Lock()
        self._disk: sqlite3.Connection | None = None
        if background.index is None or not background.overlap(knowledge.excluded):
            self._disk = _opened()
        self._recent: LRUCache[tuple, TermProfile] = LRUCache(_MAX_MEMORY_BYTES, _size)
        self._using = lru_cache(maxsize=1024)(self._citations_using)

    def get(self, mention: Mention) -> TermProfile:
        """Return the profile of a mention's term and sorted candidates, made without the mention's own document."""
        own, whole = self._knowledge.own_citations(mention.document), self._get(mention, NO_IDS)
        if any(citation in whole.sources for citation in own):
            return self._get(mention, self._fold(mention.term, own))
        return whole

    def defined(self, candidates: Iterable[ConceptId]) -> tuple[Concept, ...]:
        """Return the candidates that the project defines. Whatever is cached of a term must be keyed by them."""
        return tuple(filter(None, map(self._knowledge.defined, sorted(candidates))))

    def _get(self, mention: Mention, left_out: np.ndarray) -> TermProfile:
        key = (
            *term_key(mention),
            self.defined(mention.candidates),
            hashlib.sha256(left_out.tobytes()).digest(),
        )
        with self._lock:
            if (found := self._recent.get(key)) is None:
                make = partial(profile, self._knowledge, *term_key(mention), left_out)
                found = self._recent[key] = self._stored(key, make)
            return found

    def _fold(self, term: str, own: tuple[int, ...]) -> np.ndarray:
        """A profile for each document would be slow, so the citations that use a term are left out by folds."""
        using = self._using(term)
        rank = int(using.searchsorted(own[0]))
        if own == tuple(using[rank : rank + 1]):
            return using[rank % _FOLDS :: _FOLDS]
        return np.array(own)

    def _citations_using(self, term: str) -> np.ndarray:
        background = self._knowledge.background
        assert background.index is not None
        phrases = (background.word_ids(words(form)) for form in (term, f"{term}s"))
        return np.union1d(*map(background.index.phrase, phrases))

    def _stored(self, name: tuple, make: Callable[[], TermProfile]) -> TermProfile:
        if self._disk is None:
            return make()
        key = hashlib.sha256(repr([*self._sources, *name, *map(usage, name[1])]).encode()).digest()
        with suppress(sqlite3.Error, ValueError, TypeError):
            for row in self._disk.execute("SELECT * FROM profiles WHERE key = ?", [key]).fetchall():
                return _unpacked(*row[1:])
        made = make()
        with suppress(sqlite3.Error), self._disk as disk:
            places = ", ".join("?" * (2 + len(_ARRAYS)))
            newest = disk.execute(f"REPLACE INTO profiles VALUES ({places})", [key, *_packed(made)]).lastrowid
            disk.execute("DELETE FROM profiles WHERE rowid <= ? - ?", [newest, _MAX_STORED])
        return made


def _size(made: TermProfile) -> int:
    return min(_MAX_MEMORY_BYTES, sum(getattr(made, name).nbytes for name in _ARRAYS) + 100 * len(made.stems))


def _opened() -> sqlite3.Connection | None:
    columns = ", ".join(f"[{name}]" for name in _ARRAYS)
    try:
        path = scratch("cache") / f"profiles-{VERSION}.sqlite"
        for outdated in set(path.parent.glob("profiles-*.sqlite")) - {path}:
            with suppress(OSError):
                outdated.unlink()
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
    header = [
        [array.shape for array in arrays],
        list(made.stems),
        made.phrases,
        made.own_stems,
        made.collocations,
    ]
    return [orjson.dumps(header), *(array.tobytes() for array in arrays)]


def _unpacked(header: bytes, *buffers: bytes) -> TermProfile:
    shapes, stems, *lists = orjson.loads(header)
    stored = zip(_ARRAYS.values(), buffers, shapes, strict=True)
    arrays = [np.frombuffer(buffer, kind).reshape(shape) for kind, buffer, shape in stored]
    fields: list[Any] = [*arrays, dict(zip(stems, range(len(stems)), strict=True)), *lists]
    return TermProfile(*fields)
