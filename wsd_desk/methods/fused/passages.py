"""The text around a mention is read once for all the mentions in it."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused.bags import REACH, keys
from wsd_desk.methods.fused.lexicon import phrase
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.ragged import runs
from wsd_desk.records import Mention, Span
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import run_places, tokenize

_MAX_WORDS = 700  # words; a longer document is read in overlapping passages of about an abstract
_STRIDE = 130
_MARGIN = np.full(REACH, -1, np.int32)

Place = tuple[int, int]
"""A place is the position of the first of some words, and that after the last."""


class Passage:
    """A passage is a document, or the part of a long one around a mention. Positions count its own words."""

    def __init__(self, background: Background, text: str, first: int, last: int) -> None:
        self.text, self.first = text, first
        self.tokens = tokenize(text)
        self.words = self.tokens.words[first:last]
        self.stems = stem_words(self.words)
        self.stem_set = set(self.stems)
        self._phrase = phrase(self.stems)
        self.ids = background.word_ids(self.words)
        known = self.ids[self.ids >= 0]
        self.distinct, counts = runs(np.sort(known[background.content[known]]))
        """These are the ids of the content words, and then their TF-IDF weights and topic vectors."""
        self.weights = (1 + np.log(counts, dtype=np.float32)) * background.idf[self.distinct]
        self.topics = background.topics_of(self.distinct)
        self.keys = keys(self.distinct, 0)
        self.padded_keys = keys(np.concatenate([_MARGIN, self.ids, _MARGIN]), 0)
        """These are the keys of every word in order, with room for a window at each end."""

    def place(self, mention: Mention) -> Place:
        covered = self.tokens.covering((mention.start, mention.end))
        return covered.start - self.first, min(covered.stop - self.first, len(self.words))

    def places(self, stems: list[str]) -> list[Place]:
        """Return where a run of stems stands."""
        return run_places(stems, self.stems) if self.stem_set.issuperset(stems) else []

    def named(self, phrases: list[str]) -> set[Place]:
        """Return where any of some phrases stands."""
        text = self._phrase
        return {place for one in phrases if one in text for place in self.places(one[1:-1].split(" "))}

    def span(self, place: Place) -> Span:
        return self.tokens.starts[self.first + place[0]], self.tokens.ends[self.first + place[1] - 1]


def passage_reader(knowledge: Knowledge) -> Callable[[str, int, int], Passage]:
    """Return a function that reads the passage within some `bounds`, and remembers those that it read last."""
    return lru_cache(maxsize=16)(partial(Passage, knowledge.background))


def bounds(mention: Mention) -> tuple[str, int, int]:
    """Return a mention's text, and the words of it that are its context."""
    text = mention.document.text
    if len(text) <= 2 * _MAX_WORDS or len((tokens := tokenize(text)).words) <= _MAX_WORDS:
        return text, 0, _MAX_WORDS
    block = tokens.covering((mention.start, mention.end)).start // _STRIDE
    return text, max(0, block - 1) * _STRIDE, (block + 2) * _STRIDE
