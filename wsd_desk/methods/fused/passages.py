"""The text around a mention is read once for all the mentions in it."""

import re
from collections import Counter
from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused import collocations
from wsd_desk.methods.fused.bags import REACH, keys
from wsd_desk.methods.fused.embeddings import embeddings
from wsd_desk.methods.fused.lexicon import phrase
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Mention, Span
from wsd_desk.text.stems import is_content, stem_words
from wsd_desk.text.tokens import run_places, tokenize

_MAX_WORDS = 700  # words; a longer document is read in overlapping passages of about an abstract
_STRIDE = 130
_MARGIN = np.full(REACH, -1, np.int32)
_SENTENCE_END = re.compile(r"[.?!][\"'”’)\]]*\s+(?=[^\sa-z\d])|;\s|\n\s*\n")
_BREAK = re.compile(r"[.,;:?!]\s|\n\s*\n")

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
        counts = Counter(self.stems)
        positions = [at for at, word in enumerate(self.words) if is_content(word)]
        self.positions = np.array(positions, int)
        """These are the positions of the content words. The next attributes have a value for each."""
        self.content_stems = list(map(self.stems.__getitem__, positions))
        ids, times = self.ids[self.positions], np.array(list(map(counts.__getitem__, self.content_stems)))
        self.keys, self.embeddings = keys(ids, 0), embeddings(background, ids)
        self.idf = (background.idf[ids] * (ids >= 0)).astype(np.float32)
        sentences = self._sentences()
        self.content_sentences = sentences[self.positions]
        self.weights = np.array([(1 + np.log(times)) / times, self.content_sentences == 0], np.float32)
        """This is what each counts in the whole text and in the title, for which the first sentence is taken."""
        self.sentences = np.concatenate([_MARGIN, sentences, _MARGIN])
        self.padded_keys = keys(np.concatenate([_MARGIN, self.ids, _MARGIN]), 0)
        """These two have the sentence and the key of every word in order, with room for a window at each end."""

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

    def around(self, place: Place) -> tuple[list[str], list[str]]:
        """Return the stems before and after a place that a collocation may take in: those that no mark cuts off."""
        start, end = place
        while start > max(0, place[0] - collocations.REACH) and self._is_joined(start):
            start -= 1
        while end < min(len(self.words), place[1] + collocations.REACH) and self._is_joined(end):
            end += 1
        return self.stems[start : place[0]], self.stems[place[1] : end]

    def sentence(self, place: Place) -> Place:
        inside = np.flatnonzero(self.sentences == self.sentences[place[0] + REACH]) - REACH
        return max(0, int(inside[0])), min(int(inside[-1]) + 1, len(self.words))

    def is_plural(self, place: Place) -> bool:
        return 0 < place[1] <= len(self.words) and self.tokens.written[self.first + place[1] - 1].endswith(
            "s"
        )

    def _is_joined(self, at: int) -> bool:
        at += self.first
        return not _BREAK.search(self.text, self.tokens.ends[at - 1], self.tokens.starts[at])

    def _sentences(self) -> np.ndarray:
        """Number each word's sentence, from the document's first."""
        starts = self.tokens.starts[self.first : self.first + len(self.words)] or [0]
        ends = [found.end() for found in _SENTENCE_END.finditer(self.text, starts[0], starts[-1] + 1)]
        return np.searchsorted(ends, starts[: len(self.words)], "right") + (self.first > 0)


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
