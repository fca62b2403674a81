"""A profile is looked for in memory and then on disk, and made only if it is in neither."""

import hashlib
import threading
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache

from wsd_desk.methods.batches import memoised, term_key
from wsd_desk.methods.fused.profiles import ARRAYS, TermProfile, profile
from wsd_desk.methods.fused.stored import ProfileStore
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Concept, ConceptId, Mention
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary.starter import usage

_FOLDS = 5
_MAX_MEMORY_BYTES = 12 << 20  # a term usually takes 50 kB


class ProfileName(NamedTuple):
    """Given a vocabulary and a background, this is all that a profile is made from."""

    term: str
    candidates: tuple[ConceptId, ...]
    defined: tuple[Concept, ...] = ()
    left_out: bytes = b""
    """These are the numbers of some citations, as 64-bit integers."""

    def key(self, pair: str) -> bytes:
        """Return what the profile is stored under."""
        return hashlib.sha256(repr([pair, *self, *map(usage, self.candidates)]).encode()).digest()[:16]

    def make(self, knowledge: Knowledge) -> TermProfile:
        return profile(knowledge, self.term, self.candidates, np.frombuffer(self.left_out, np.int64))


class ProfileCache:
    def __init__(self, knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        background = knowledge.background
        self._lock = threading.Lock()
        is_whole = background.index is None or not background.overlap(knowledge.excluded)
        self._store = ProfileStore(knowledge.vocabulary, background) if is_whole else None
        self._recent: LRUCache[ProfileName, TermProfile] = LRUCache(_MAX_MEMORY_BYTES, _size)
        self._using = lru_cache(maxsize=1024)(self._citations_using)

    def get(self, mention: Mention) -> TermProfile:
        """Return the profile of a mention's term and sorted candidates, made without the mention's own document."""
        return self.get_all([mention])[0]

    def get_all(self, mentions: Sequence[Mention]) -> list[TermProfile]:
        """Do as `get` for many mentions, which reads each file once."""
        keys = list(map(term_key, mentions))
        names = {key: ProfileName(*key, self.defined(key[1])) for key in dict.fromkeys(keys)}
        whole = dict(zip(names, self._named(list(names.values())), strict=True))
        found, without = list(map(whole.__getitem__, keys)), {}
        for row, mention in enumerate(mentions):
            own = self._knowledge.own_citations(mention.document)
            if own and any(citation in found[row].sources for citation in own):
                without[row] = names[keys[row]]._replace(left_out=self._fold(mention.term, own).tobytes())
        for row, made in zip(without, self._named(list(without.values())), strict=True):
            found[row] = made
        if (index := self._knowledge.background.index) is not None:
            index.release()
        return found

    def defined(self, candidates: Iterable[ConceptId]) -> tuple[Concept, ...]:
        """Return the candidates that the project defines. Whatever is cached of a term must be keyed by them."""
        return tuple(filter(None, map(self._knowledge.defined, sorted(candidates))))

    def _named(self, names: list[ProfileName]) -> list[TermProfile]:
        with self._lock:
            return memoised(self._recent, names, names, self._stored)

    def _stored(self, names: list[ProfileName]) -> list[TermProfile]:
        if self._store is None:
            return [name.make(self._knowledge) for name in names]
        keyed = {name.key(self._store.pair): name for name in names}
        found = self._store.read(list(keyed))
        if made := {key: name.make(self._knowledge) for key, name in keyed.items() if key not in found}:
            self._store.add(made)
        return list(map((found | made).__getitem__, keyed))

    def _fold(self, term: str, own: tuple[int, ...]) -> np.ndarray:
        """A profile for each document would be slow, so the citations that use a term are left out by folds."""
        using = self._using(term)
        rank = int(using.searchsorted(own[0]))
        if own == tuple(using[rank : rank + 1]):
            return using[rank % _FOLDS :: _FOLDS]
        return np.array(own, np.int64)

    def _citations_using(self, term: str) -> np.ndarray:
        background = self._knowledge.background
        assert background.index is not None
        phrases = (background.word_ids(words(form)) for form in (term, f"{term}s"))
        return np.union1d(*map(background.index.phrase, phrases)).astype(np.int64)


def _size(made: TermProfile) -> int:
    return min(_MAX_MEMORY_BYTES, sum(getattr(made, name).nbytes for name in ARRAYS) + 100 * len(made.stems))
