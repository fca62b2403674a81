"""The text around a mention is read once for all the mentions in it."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused import collocations
from wsd_desk.methods.fused.lexicon import phrase
from wsd_desk.methods.fused.profiles import TermProfile
from wsd_desk.methods.fused.topics import stored_topics, summed_topics
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Mention, Span
from wsd_desk.text.stems import STOP_WORDS, stem_words
from wsd_desk.text.tokens import run_places, tokenize

MAX_ELSEWHERE = 12  # places of a term in a passage
_MAX_WORDS = 700  # words; a longer document is read in overlapping passages of about an abstract
_STRIDE = 130
_SENTENCE_END = re.compile(r"[.?!;\n](?:(?<=[.?!])[\"'”’)\]]*\s+(?=[^\sa-z\d])|(?<=;)\s|(?<=\n)\s*\n)")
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
        self._counts, self._phrase = Counter(self.stems), phrase(self.stems)
        self.ids = background.word_ids(self.words)
        self._sentences = self._sentence_starts()
        positions = [at for at, word in enumerate(self.words) if not (word in STOP_WORDS or word.isdigit())]
        self.positions = np.array(positions, int)
        """These are the positions of the content words. The next attributes have a value for each."""
        self.content_stems = list(map(self.stems.__getitem__, positions))
        times = np.fromiter(map(self._counts.__getitem__, self.content_stems), np.float32, len(positions))
        self.weights = (1 + np.log(times)) / times
        vectors, self.topic_weights = stored_topics(background, self.ids[self.positions])
        weights = self.weights * self.topic_weights
        self.topic = summed_topics(background, weights @ vectors.astype(np.float32), weights.sum())
        """This is the sum of their topic vectors."""

    def place(self, mention: Mention) -> Place:
        covered = self.tokens.covering((mention.start, mention.end))
        return covered.start - self.first, min(covered.stop - self.first, len(self.words))

    def places(self, stems: list[str]) -> list[Place]:
        """Return where a run of stems stands."""
        return run_places(stems, self.stems) if all(map(self._counts.__contains__, stems)) else []

    def named(self, profile: TermProfile) -> list[set[Place]]:
        """Return where any of each candidate's names stands."""
        found: list[set[Place]] = [set() for _ in profile.phrases]
        for stem in filter(self._counts.__contains__, profile.names):
            for sense, name in profile.names[stem]:
                if name in self._phrase:
                    found[sense].update(run_places(name[1:-1].split(" "), self.stems))
        return found

    def span(self, place: Place) -> Span:
        return self.tokens.starts[self.first + place[0]], self.tokens.ends[self.first + place[1] - 1]

    def sentence(self, place: Place) -> Place:
        """Return the place of the sentence in which another starts."""
        after = bisect_right(self._sentences, place[0], 1, len(self._sentences) - 1)
        return self._sentences[after - 1], self._sentences[after]

    def around(self, place: Place) -> tuple[list[str], list[str]]:
        """Return the stems before and after a place that a collocation may take in: those that no mark cuts off."""
        start, end = place
        while start > max(0, place[0] - collocations.REACH) and self._is_joined(start):
            start -= 1
        while end < min(len(self.words), place[1] + collocations.REACH) and self._is_joined(end):
            end += 1
        return self.stems[start : place[0]], self.stems[place[1] : end]

    def is_plural(self, place: Place) -> bool:
        return place[0] < place[1] and self.tokens.written[self.first + place[1] - 1].endswith("s")

    def _is_joined(self, at: int) -> bool:
        at += self.first
        if not 0 < at < len(self.tokens.starts):
            return False
        return not _BREAK.search(self.text, self.tokens.ends[at - 1], self.tokens.starts[at])

    def _sentence_starts(self) -> list[int]:
        """Return the position of each sentence's first word, and then the number of words."""
        starts = self.tokens.starts[self.first : self.first + len(self.words)]
        ends = _SENTENCE_END.finditer(self.text, starts[0], starts[-1] + 1) if starts else ()
        return [0, *(bisect_left(starts, found.end()) for found in ends), len(starts)]


class Occurrences:
    """These are the places of a term in a passage, and those of its senses' other names."""

    def __init__(self, profile: TermProfile, passage: Passage, mentions: Sequence[Mention]) -> None:
        self.profile, self.passage, self.mentions = profile, passage, mentions
        self.asked = list(map(passage.place, mentions))
        self.elsewhere = passage.places(profile.own_stems)[:MAX_ELSEWHERE]
        self.places = list(dict.fromkeys(self.elsewhere + self.asked))
        """These are the places `elsewhere`, and then any other that is asked about."""
        self.named = passage.named(profile)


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
