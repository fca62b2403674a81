"""Words, the punctuation around them and the vocabulary's names are described here, by hashed features."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np

from wsd_desk.mapped import when_closed
from wsd_desk.records import ConceptId
from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import fold
from wsd_desk.vocabulary import Vocabulary
from wsd_desk.vocabulary.graph import BROADER
from wsd_desk.vocabulary.terms import term_of

if TYPE_CHECKING:
    from wsd_desk.background import Background

BUCKETS = 1 << 18
"""Features are hashed into so many."""

Features = tuple[int, ...]

_MAX_CACHED = 60_000
_MAX_SENSES = 4
_MAX_ANCESTORS = 24
_RUNS = re.compile(r"(.)\1\1+")
_CLASSES = str.maketrans(
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", "a" * 26 + "A" * 26 + "0" * 10
)


def digest(text: str) -> int:
    """Return a 64-bit key that is the same in every run."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), "little")


def hashed(*features: str) -> Features:
    return tuple([crc32(feature.encode(errors="replace")) % BUCKETS for feature in features])


@lru_cache(_MAX_CACHED)
def word_key(written: str) -> int:
    """Return the key that the spellings of a word share."""
    return digest(term_of(written))


class WordSymbol(NamedTuple):
    features: Features
    key: int
    folded: str
    is_content: bool
    is_short_form: bool  # by its capitals
    is_number: bool


class NameSymbol(NamedTuple):
    """This describes the concepts that bear a name. `kinds` are the features of their types alone."""

    features: Features
    kinds: tuple[str, ...]
    concept_key: int
    type_key: int
    group_key: int
    senses: int


class Symbols:
    """This describes each word and name once, for a vocabulary and a background."""

    def __init__(self, vocabulary: Vocabulary, background: Background) -> None:
        self.vocabulary, self.background = vocabulary, background
        self.word = lru_cache(_MAX_CACHED)(self._word)
        self.name = lru_cache(_MAX_CACHED)(self._name)
        self._parents = lru_cache(_MAX_CACHED)(self._read_parents)

    def vectors(self, words: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return each folded word's unit vector or zeros, and its rarity from 0 to 1."""
        background = self.background
        ids = background.word_ids(words)
        vectors = background.vectors_of(ids)
        vectors /= np.sqrt(np.einsum("ij,ij->i", vectors, vectors))[:, None] + np.float32(1e-9)
        rarity = np.where(ids < 0, 1, np.minimum(background.idf.take(ids, mode="clip") / 10, 1))
        return vectors, rarity.astype(np.float32)

    def _word(self, written: str) -> WordSymbol:
        word, shape = fold(written), _RUNS.sub(r"\1\1", written.translate(_CLASSES))[:6]
        key = word_key(written)
        features = ["word", f"={key}", f"shape {shape}", f"long {min(len(word) // 3, 4)}"]
        features += [f"-{word[-size:]}" for size in (2, 3, 4, 5) if len(word) > size + 1]
        features += [f"{word[:size]}-" for size in (3, 5) if len(word) > size]
        content = is_content(word)
        features += self._word_types(word) if content else ["function"]
        capitals = written[1:] != written[1:].lower()
        return WordSymbol(hashed(*features), key, word, content, capitals, word.isdigit())

    @cached_property
    def _type_words(self) -> list[tuple[Mapping[str, int], str, str]]:
        return [(self.vocabulary.type_words(kind.id), kind.id, kind.group) for kind in self.vocabulary.types]

    def _word_types(self, word: str) -> tuple[str, ...]:
        """These features say in the names of which semantic types and groups a word is usual."""
        counts = [(words[word], id_, group) for words, id_, group in self._type_words if word in words]
        return _usual_types(counts) if counts else ()

    def _name(self, concepts: tuple[ConceptId, ...]) -> NameSymbol:
        vocabulary = self.vocabulary
        nodes = [node for node in map(vocabulary.numbering.node, concepts[:_MAX_SENSES]) if node >= 0]
        types = sorted({(kind.group, kind.id) for node in nodes for kind in vocabulary.types_at(node)})
        groups = sorted({group for group, _ in types}) or ["no type"]
        kinds = (*groups, *(id_ for _, id_ in types))
        ancestors = level = dict.fromkeys(concepts[:_MAX_SENSES])
        while level and len(ancestors) < _MAX_ANCESTORS:
            level = {above: None for each in level for above in self._parents(each) if above not in ancestors}
            ancestors = ancestors | level
        features = hashed(
            "name",
            f"senses {min(len(concepts), 3)}",
            *(f"is {kind}" for kind in kinds),
            *(f"under {id_}" for id_ in list(ancestors)[:_MAX_ANCESTORS]),
        )
        keys = digest(" ".join(concepts[:1])), digest(" ".join(kinds)), digest(" ".join(groups))
        return NameSymbol(features, kinds, *keys, len(concepts))

    def _read_parents(self, concept: ConceptId) -> tuple[ConceptId, ...]:
        nodes = self.vocabulary.neighbours(concept, BROADER)[:_MAX_SENSES]
        return tuple(map(self.vocabulary.numbering.id, nodes.tolist()))


@lru_cache(2)
def symbols_of(vocabulary: Vocabulary, background: Background) -> Symbols:
    """Return the symbols that a project's successive models share."""
    when_closed(_forget, vocabulary, background)
    return Symbols(vocabulary, background)


def _forget() -> None:
    symbols_of.cache_clear()


def _usual_types(counts: list[tuple[int, str, str]]) -> tuple[str, ...]:
    total = sum(count for count, _, _ in counts)
    groups: dict[str, int] = defaultdict(int)
    for count, _, group in counts:
        groups[group] += count
    usual = max(groups, key=groups.__getitem__)
    share = 3 if groups[usual] == total else 3 * groups[usual] // total
    often = min(total.bit_length() // 2, 4)
    return f"in {max(counts)[1]}", f"in {usual}", f"in {usual} {share}", f"in {usual} {often} times"


@lru_cache(4096)
def gap_features(before: str, after: str) -> Features:
    """Describe what stands between a word and its two neighbours."""
    before, after = (" ".join(f"<{gap[:3]}>".split()) for gap in (before, after))
    return hashed(f"after {before}", f"before {after}", f"between {before}{after}")


@lru_cache(4096)
def place_features(place: str, kinds: tuple[str, ...]) -> Features:
    """Describe a word's place in the longest name that covers it, and that name's types."""
    return hashed(place, *(f"{place} {kind}" for kind in kinds), *(f"within {kind}" for kind in kinds))
