"""A mention's context becomes a vector here, so that the dot product of two is their similarity.

This needs no profile of the senses, so it also serves concepts that the vocabulary lacks.
"""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

import numpy as np

from wsd_desk.background import Background
from wsd_desk.linking.reference import form_of, neighbours
from wsd_desk.methods.fused.mention_vectors import COLUMNS, MentionVector
from wsd_desk.methods.fused.topics import topic
from wsd_desk.records import Mention, Span
from wsd_desk.text.stems import is_content, stem_words
from wsd_desk.text.tokens import tokenize, words

_MAX_LENGTH = 5000  # characters; a longer document is read in overlapping passages of about an abstract
_STRIDE = 900
_MAX_PLACES = 5
WINDOW_LENGTH = 90  # characters on each side
_DECAY = [distance**-0.5 for distance in range(1, 9)]
_OPENING_WORDS = 10  # content words, which stand for the title
_UNKNOWN_IDF, _MAX_NEAR_IDF = 8.0, 5.0
# Each part of a vector has a fixed length. Their squares are their shares of a similarity.
_WORDS, _OPENING, _TOPIC, _NEAR, _NEAR_MEANING, _BESIDE, _FORM = np.sqrt(
    [0.5, 0.25, 0.35, 0.2, 0.15, 0.1, 0.05]
).tolist()


class ContextReader:
    """This reads contexts, and remembers the latest passages."""

    def __init__(self, background: Background) -> None:
        self._background = background
        self._passage = lru_cache(maxsize=2048)(self._read_passage)
        self._topic = lru_cache(maxsize=2048)(self._read_topic)

    def topic(self, mention: Mention) -> np.ndarray:
        """Return the topic vector of a mention's passage, of unit length."""
        return self._topic(_in_passage(mention)[0])

    def __call__(self, mention: Mention) -> MentionVector:
        text, start, end = _in_passage(mention)
        places = _places(text, start, end)
        sides = [neighbours(text, *place) for place in places]
        near: dict[str, float] = {}
        beside: dict[int, float] = {}
        for number, ((start, end), (left, right)) in enumerate(zip(places, sides, strict=True)):
            share = 0.7 / (len(places) - 1) ** 0.5 if number else 1
            before, after = text[max(0, start - WINDOW_LENGTH) : start], text[end : end + WINDOW_LENGTH]
            for side in (reversed(words(before)), words(after)):
                for decay, word in zip(_DECAY, side, strict=False):
                    if is_content(word):
                        near[word] = near.get(word, 0) + share * decay
            for key in (left + 2, right + 3):
                beside[key] = beside.get(key, 0) + share
        ids, keys, idf = self._looked_up(near)
        weights = np.minimum(idf, _MAX_NEAR_IDF) * list(near.values())
        vectors = self._background.vectors_of(ids).astype(np.float32)
        meaning = _scaled(weights / (np.linalg.norm(vectors, axis=1) + 1e-9) @ vectors, _NEAR_MEANING)
        columns, values = self._passage(text)
        own = np.concatenate([keys + 1, [*beside, form_of(mention) + 4]]) % COLUMNS
        parts = values, _scaled(weights, _NEAR), _scaled(np.array([*beside.values()]), _BESIDE), [_FORM]
        return MentionVector(
            np.concatenate([columns, own], dtype=np.int32),
            np.concatenate(parts, dtype=np.float32),
            np.concatenate([_TOPIC * self._topic(text), meaning]),
        )

    def _read_passage(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        counts = _content_words(text)
        _, keys, idf = self._looked_up(counts)
        weights = (1 + np.log(list(counts.values()))) * idf
        columns = np.concatenate([keys, keys[:_OPENING_WORDS] + 5]) % COLUMNS
        values = np.concatenate([_scaled(weights, _WORDS), _scaled(idf[:_OPENING_WORDS], _OPENING)])
        return columns.astype(np.int32), values

    def _read_topic(self, text: str) -> np.ndarray:
        background, counts = self._background, _content_words(text)
        ids = background.word_ids(list(counts))
        weights, ids = 1 + np.log(list(counts.values()))[ids >= 0], ids[ids >= 0]
        return topic(background, background.topics_of(ids), weights * background.idf[ids])

    def _looked_up(self, given: Iterable[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each word's id in the background, the hash of its stem, and its IDF."""
        folded = list(given)
        ids = self._background.word_ids(folded)
        keys = np.array([crc32(stem.encode(errors="replace")) for stem in stem_words(folded)], np.int64)
        return ids, keys, np.where(ids < 0, _UNKNOWN_IDF, self._background.idf[ids])


def sides_of(mention: Mention) -> list[tuple[int, int]]:
    """Return the `neighbours` of a mention, and then of its string's other places in the passage."""
    text, start, end = _in_passage(mention)
    return [neighbours(text, *place) for place in _places(text, start, end)]


def _content_words(text: str) -> dict[str, int]:
    return {word: count for word, count in Counter(tokenize(text).words).items() if is_content(word)}


def _in_passage(mention: Mention) -> tuple[str, int, int]:
    """Return the passage around a mention, and where in it the mention starts and ends."""
    text, start, end = mention.document.text, mention.start, mention.end
    if len(text) <= _MAX_LENGTH:
        return text, start, end
    first = max(0, start // _STRIDE - 1) * _STRIDE
    return text[first : (end // _STRIDE + 2) * _STRIDE], start - first, end - first


def _places(text: str, start: int, end: int) -> list[Span]:
    """Return a span, and the first few other places where its string stands as a whole word."""
    written, at = text[start:end], -1
    places = [(start, end)]
    while len(places) < _MAX_PLACES and (at := text.find(written, at + 1)) >= 0:
        stop = at + len(written)
        if at != start and not text[at - 1 : at].isalnum() and not text[stop : stop + 1].isalnum():
            places.append((at, stop))
    return places


def _scaled(values: np.ndarray, length: float) -> np.ndarray:
    return (values * (length / (np.sqrt(values @ values) or 1))).astype(np.float32)
