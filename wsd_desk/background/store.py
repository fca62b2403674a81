"""A built background is read through memory maps."""

import zlib
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import repeat
from typing import NamedTuple, Self

import numpy as np

from wsd_desk.background.index import CitationIndex, WordCounts, find_pmids
from wsd_desk.background.info import BackgroundInfo, damaged
from wsd_desk.background.storage import Database, load
from wsd_desk.mapped import MappedStore
from wsd_desk.ragged import rows

MAX_WORD_BYTES = 32
"""Longer runs of letters are sequences and formulas, and get no id."""
MIN_NPMI = 0.3
"""Weaker associations of headings are not stored."""
TOPIC_SCALE = 254
"""Topic vectors are stored as bytes, multiplied by this."""
_MAX_CACHED_WORDS = 100_000
_WARM = 1000  # distinct words, after which many more are likely to be asked for
_COMMONEST = 12_000
_TOTALLED = 200_000  # words
_UNSEEN = -2
_LEVELS = 3  # of a packed count, for each doubling
_COUNTS = 2 ** ((np.arange(256) - 128) / _LEVELS)


class Baseline(NamedTuple):
    """These counts say how usual each word is. The total is that of the commonest words."""

    counts: np.ndarray
    total: int

    @classmethod
    def of(cls, counts: np.ndarray) -> Self:
        return cls(counts, counts[:_TOTALLED].sum())


class Background(MappedStore):
    """A background is what was learned from unlabelled citations. It opens at once, and serves several threads.

    Words are as `text.tokens` folds them. Their ids run from the commonest down, stop words included.
    """

    info: BackgroundInfo

    def _open(self) -> None:
        path = self.path
        self.info = BackgroundInfo.read(path)
        self.parts = frozenset(self.info.parts)
        self._database = Database(path)
        self._spellings, self._order = load(path, "spellings"), load(path, "spelling_order")
        self._ids: dict[str, int] = {}
        self.size = len(self._spellings)
        self.word_counts = load(path, "word_counts")
        self.document_counts = load(path, "document_counts")
        self.idf = load(path, "idf")
        self.content = load(path, "content")
        """This mask is true for content words, which are neither stop words nor numbers."""
        self.vectors = load(path, "vectors")
        """The commonest words each have a row, at no set scale. It is zero where a word is not `content`."""
        self.topics, self.topic_mean = load(path, "topics"), load(path, "topic_mean")
        self._senses = load(path, "senses") if "senses" in self.parts else None
        self.pmids = load(path, "pmids")
        self._related = [load(path, f"related_{name}") for name in ("starts", "headings", "npmi")]
        self._journals = [load(path, f"journal_{name}") for name in ("starts", "descriptors", "counts")]
        try:
            self.index = CitationIndex(path, self._database, self.idf) if "index" in self.parts else None
        except ValueError as error:
            raise damaged(path, error) from error
        per_word = self._order, self.word_counts, self.document_counts, self.idf, self.content
        if any(array.shape != (self.size,) for array in per_word):
            raise damaged(path, "its files do not belong together")

    @cached_property
    def word_baseline(self) -> Baseline:
        return Baseline.of(self.word_counts)

    @cached_property
    def document_baseline(self) -> Baseline:
        return Baseline.of(self.document_counts)

    def word_ids(self, words: Sequence[str]) -> np.ndarray:
        """Return the id of each folded word, or -1."""
        known = self._ids
        ids = np.fromiter(map(known.get, words, repeat(_UNSEEN)), np.int32, len(words))
        if len(unseen := (ids == _UNSEEN).nonzero()[0]):
            new = [words[place] for place in unseen.tolist()]
            spelt = np.array([word.encode(errors="replace") for word in new], f"S{MAX_WORD_BYTES + 1}")
            places = self._spellings.searchsorted(spelt.astype(self._spellings.dtype), sorter=self._order)
            closest = self._order.take(places, mode="clip")
            ids[unseen] = found = np.where(self._spellings[closest] == spelt, closest, -1)
            if len(known) > _MAX_CACHED_WORDS:
                known.clear()
            if len(known) <= _WARM < len(known) + len(new):
                known.update(self._commonest())
            known.update(zip(new, found.tolist(), strict=True))
        return ids

    def _commonest(self) -> dict[str, int]:
        """Return the ids of the commonest words, which take less time to list than to search for."""
        spellings = self._spellings[:_COMMONEST].tolist()
        return {word.decode(errors="replace"): number for number, word in enumerate(spellings)}

    def word(self, word_id: int) -> str:
        return self._spellings[word_id].decode()

    def vectors_of(self, ids: np.ndarray) -> np.ndarray:
        """Return the word vector of each word id, or zeros for a word without one."""
        return _rows_or_zeros(self.vectors, ids)

    def topics_of(self, ids: np.ndarray) -> np.ndarray:
        """Return the unit topic vector of each word id, or zeros for a rare word."""
        return _rows_or_zeros(self.topics, ids) / np.float32(TOPIC_SCALE)

    def overlap(self, pmids: Collection[str]) -> int:
        """Count how many of these PMIDs the background was built from."""
        return len(find_pmids(self.pmids, pmids))

    @cached_property
    def headings(self) -> list[str]:
        """These are the MeSH descriptors that the background has seen, such as `MESH:D003080`."""
        return self._database.headings()

    def related(self, mesh_id: str, threshold: float = MIN_NPMI) -> dict[str, float]:
        """Return the other descriptors whose nPMI with this one reaches the threshold."""
        starts, others, npmi = self._related
        places, _ = rows(starts, self._database.heading_numbers(mesh_id))
        places = places[npmi[places] >= np.float32(threshold)]
        headings = (self.headings[number] for number in others[places].tolist())
        return dict(zip(headings, npmi[places].tolist(), strict=True))

    @cached_property
    def descriptors(self) -> dict[str, int]:
        """These are the journal descriptors, in the order of `descriptor_counts`, with their numbers of citations."""
        return dict(self._database.query("SELECT name, citations FROM descriptors ORDER BY number"))

    def descriptor_counts(self, ids: np.ndarray) -> np.ndarray:
        """Count, for each word id and journal descriptor, the citations that have both."""
        starts, descriptors, counts = self._journals
        listed = np.flatnonzero((ids >= 0) & (ids < len(starts) - 1))
        places, lengths = rows(starts, ids[listed])
        table = np.zeros((len(ids), len(self.descriptors)), np.float32)
        table[np.repeat(listed, lengths), descriptors[places]] = counts[places]
        return table

    def journals(self) -> list[tuple[str, str]]:
        """Return the table of journals that it was built with, as pairs of an NLM id and a descriptor."""
        return self._database.query("SELECT id, descriptor FROM journals")

    def long_forms(self, short: str) -> dict[str, int]:
        """Return a short form's folded long forms, commonest first, with the number of citations that define each."""
        sql = "SELECT long, citations FROM long_forms WHERE short = ? ORDER BY citations DESC, long"
        return dict(self._database.query(sql, short))

    def abbreviations(self, min_count: int = 1) -> Iterator[tuple[str, str, int]]:
        """Yield the short form, folded long form and count of all that at least `min_count` citations define."""
        yield from self._database.query("SELECT * FROM long_forms WHERE citations >= ?", min_count)

    def sense(self, concept: str, kind: str) -> WordCounts | None:
        """Return the word counts that stand in for a sense's citations in the starter, which holds none."""
        if self._senses is None:
            return None
        sql = "SELECT citations, start, size FROM senses WHERE concept = ? AND kind = ?"
        for citations, start, size in self._database.query(sql, concept, kind):
            try:
                packed = self._senses[start : start + size].data
                planes = np.frombuffer(zlib.decompressobj().decompress(packed, 3 * self.size), np.uint8)
                high, low, levels = planes.reshape(3, -1).astype(np.int32)
            except (zlib.error, ValueError, TypeError) as error:
                raise damaged(self.path, error) from error
            return WordCounts((high << 8 | low).cumsum(), _COUNTS.take(levels), citations)
        return None


def _rows_or_zeros(table: np.ndarray, ids: np.ndarray) -> np.ndarray:
    found = table.take(ids, 0, mode="clip").astype(np.float32)
    found[(ids < 0) | (ids >= len(table))] = 0
    return found


def pack_counts(ids: np.ndarray, counts: np.ndarray) -> bytes:
    """Pack counts for `Background.sense`: the steps between sorted ids below 65,536, and each count to within 13%."""
    order = np.argsort(ids)
    order = order[counts[order] > 0]
    steps = np.diff(ids[order], prepend=0)
    levels = (128 + np.round(_LEVELS * np.log2(counts[order]))).clip(0, 255)
    return zlib.compress(np.stack([steps >> 8, steps & 255, levels]).astype(np.uint8).tobytes(), 9)
