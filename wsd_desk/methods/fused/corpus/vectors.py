"""Mentions become vectors, whose dot products are their similarities."""

from collections.abc import Sequence
from typing import NamedTuple, Self
from zlib import crc32

import numpy as np
from scipy import sparse

from wsd_desk.methods.fused.corpus.self_training import OFFSET
from wsd_desk.methods.fused.features import PassageFeatures
from wsd_desk.methods.fused.profiles import UNKNOWN_IDF
from wsd_desk.ragged import offsets
from wsd_desk.records import Mention
from wsd_desk.text.stems import stems

_COLUMNS = 1 << 16  # stems are hashed, so that words unknown to the background count too
_WORDS, _TOPIC, _NEIGHBOURS, _LONG_FORM = np.sqrt([1.0, 0.4, 0.3, 0.2])


class MentionVector(NamedTuple):
    columns: np.ndarray
    values: np.ndarray
    topic: np.ndarray


class MentionVectors(NamedTuple):
    """These matrices have a row for each mention."""

    words: sparse.csr_array
    topics: np.ndarray

    @classmethod
    def of(cls, vectors: Sequence[MentionVector]) -> Self:
        columns, values, topics = zip(*vectors, strict=True)
        starts = offsets(list(map(len, columns))).astype(np.int32)
        words = sparse.csr_array(
            (np.concatenate(values), np.concatenate(columns), starts), (len(topics), _COLUMNS)
        )
        return cls(words, np.array(topics))

    def similarity(self, others: Self) -> np.ndarray:
        """Return dot products from about 0 to 1.7, with a row for each of these and a column for each other."""
        return (self.words @ others.words.T).toarray() + self.topics @ others.topics.T

    def predict(self, duals: np.ndarray, vectors: Sequence[MentionVector]) -> np.ndarray:
        """Apply a kernel regression on these rows to other vectors, without making the matrix of similarities."""
        asked = MentionVectors.of(vectors)
        by_words = asked.words @ (self.words.T @ duals)
        return by_words + asked.topics @ (self.topics.T @ duals) + OFFSET * duals.sum(0)


def vectors(extractor: PassageFeatures) -> list[MentionVector]:
    """Return the passage's stems and topic, the words beside the term, and the long form given for it."""
    passage, background = extractor.passage, extractor.background
    ids = passage.ids
    idf = np.where(ids < 0, UNKNOWN_IDF, background.idf[ids] * background.content[ids])
    keys = _keys(passage.stems)
    for start, end in extractor.elsewhere:
        idf[start:end] = 0
    columns, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    words = _scaled(columns, (1 + np.log(counts)) * idf[firsts], _WORDS)
    topic = (_TOPIC * extractor.topic).astype(np.float32)
    found = []
    for mention in extractor.mentions:
        parts = [words, _neighbours(extractor, mention, keys, idf)]
        if definition := passage.definition(mention.text, mention.start):
            long = _keys([f"={stem}" for stem in stems(definition.long)])
            parts.append(_scaled(long, np.ones(len(long)), _LONG_FORM))
        columns, values = map(np.concatenate, zip(*parts, strict=True))
        found.append(MentionVector(columns, values, topic))
    return found


def _neighbours(
    extractor: PassageFeatures, mention: Mention, keys: np.ndarray, idf: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the next word on each side, the near ones and the spelling; less so at the term's other places."""
    own = extractor.passage.place(mention)
    weights = {crc32(b"'" + mention.text.encode(errors="replace")): 1.5}
    others = [place for place in extractor.elsewhere if place != own]
    for start, end in [own, *others]:
        share = 1 if (start, end) == own else 0.7 / len(others) ** 0.5
        for salt, at in [
            (1, start - 1),
            (2, end),
            *((3, start - n) for n in (1, 2, 3)),
            *((3, end + n) for n in (0, 1, 2)),
        ]:
            if 0 <= at < len(keys):
                key = int(keys[at]) + salt * 7919
                weights[key] = weights.get(key, 0) + share * (min(idf[at], 5) / 5 + (salt < 3) * 0.7)
    return _scaled(np.array(list(weights)), np.array(list(weights.values())), _NEIGHBOURS)


def _keys(texts: Sequence[str]) -> np.ndarray:
    return np.array([crc32(text.encode(errors="replace")) for text in texts], np.int64)


def _scaled(keys: np.ndarray, values: np.ndarray, length: float) -> tuple[np.ndarray, np.ndarray]:
    kept = values > 0
    scale = length / (np.sqrt(values @ values) or 1)
    return (keys[kept] % _COLUMNS).astype(np.int32), (values[kept] * scale).astype(np.float32)
