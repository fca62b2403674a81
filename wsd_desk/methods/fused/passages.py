"""The text around a mention is read once for all the mentions in it."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused.collocations import REACH
from wsd_desk.methods.fused.lexicon import phrase
from wsd_desk.methods.fused.profiles import TermProfile
from wsd_desk.methods.fused.topics import stored_topics, summed_topics
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import Mention, Span
from wsd_desk.text.stems import is_content, stem_words
from wsd_desk.text.tokens import tokenize

MAX_ELSEWHERE = 12  # places of a term in a passage
_MAX_WORDS = 700  # words; a longer document is read in overlapping passages of about an abstract
_STRIDE = 130
_SENTENCE_END = re.compile(r"[.?!;\n](?:(?<=[.?!])[\"'”’)\]]*\s+(?=[^\sa-z\d])|(?<=;)\s|(?<=\n)\s*\n)")
_BREAK = re.compile(r"[.,;:?!\n](?:(?<!\n)\s|(?<=\n)\s*\n)")

Place = tuple[int, int]
"""A place is the position of the first of some words, and that after the last."""


class Passage:
    """A passage is a document, or the part of a long one around a mention. Positions count its own words.

    Hundreds are held at once, so it keeps no string of its own for a word.
    """

    def __init__(
        self, background: Background, text: str, first: int, last: int, ids: np.ndarray | None = None
    ) -> None:
        """`ids` are those of the whole text's words, if they have been looked up."""
        self.text, self.first = text, first
        tokens = tokenize(text)
        folded, starts = tokens.words[first:last], tokens.starts[first:last]
        self._starts, self._ends = array("L", starts), array("L", tokens.ends[first:last])
        self._sentences, self._clauses = (_cuts(marks, text, starts) for marks in (_SENTENCE_END, _BREAK))
        self.stems = stem_words(folded)
        self._counts, self._phrase = Counter(self.stems), phrase(self.stems)
        if self._phrase.count(" ") > len(folded) + 1:  # a few ligatures fold into several words
            self._phrase = phrase([stem.replace(" ", "_") for stem in self.stems])
        self.ids = background.word_ids(folded) if ids is None else ids[first:last]
        kept = background.content.take(self.ids)
        for at in (self.ids < 0).nonzero()[0].tolist():
            kept[at] = is_content(folded[at])
        self.positions = kept.nonzero()[0]
        """These are the positions of the content words. The next attributes have a value for each."""
        content = list(compress(self.stems, kept.tolist()))
        self.hashes = np.fromiter(map(hash, content), np.int64, len(content))
        times = np.fromiter(map(self._counts.__getitem__, content), np.float32, len(content))
        self.weights = (1 + np.log(times)) / times
        vectors, self.topic_weights = stored_topics(background, self.ids[self.positions])
        weights = self.weights * self.topic_weights
        self.topic = summed_topics(background, weights @ vectors.astype(np.float32), weights.sum())
        """This is the sum of their topic vectors."""

    def word(self, position: int) -> str:
        return tokenize(self.text).words[self.first + position]

    def place(self, mention: Mention) -> Place:
        return bisect_right(self._ends, mention.start), bisect_left(self._starts, mention.end)

    def places(self, stems: str) -> list[Place]:
        """Return where a `phrase` of stems stands."""
        found: list[Place] = []
        text, size, position, done = self._phrase, stems.count(" ") - 1, 0, 0
        at = text.find(stems) if self.stems else -1
        while at >= 0:
            position += text.count(" ", done, at)
            found.append((position, position + size))
            done, at = at, text.find(stems, at + 1)
        return found

    def named(self, profile: TermProfile) -> list[set[Place]]:
        """Return where any of each candidate's names stands."""
        found: list[set[Place]] = [set() for _ in profile.phrases]
        for stem in filter(self._counts.__contains__, profile.names):
            for sense, name in profile.names[stem]:
                if name in self._phrase:
                    found[sense].update(self.places(name))
        return found

    def span(self, place: Place) -> Span:
        return self._starts[place[0]], self._ends[place[1] - 1]

    def sentence(self, place: Place) -> Place:
        """Return the place of the sentence in which another starts."""
        after = bisect_right(self._sentences, place[0], 1, len(self._sentences) - 1)
        return self._sentences[after - 1], self._sentences[after]

    def around(self, place: Place) -> tuple[list[str], list[str]]:
        """Return the stems before and after a place that a collocation may take in: those that no mark cuts off."""
        (start, end), cuts = place, self._clauses
        opening, closing = cuts[bisect_right(cuts, start) - 1], cuts[bisect_left(cuts, end)]
        return self.stems[opening:start][-REACH:], self.stems[end:closing][:REACH]

    def is_plural(self, place: Place) -> bool:
        return place[0] < place[1] and self.text[self._ends[place[1] - 1] - 1] == "s"


def _cuts(marks: re.Pattern[str], text: str, starts: list[int]) -> list[int]:
    """Return 0, the position of the first word after each mark, and the number of words, given where they start."""
    found = marks.finditer(text, starts[0], starts[-1] + 1) if starts else ()
    return [0, *[bisect_left(starts, mark.end()) for mark in found], len(starts)]


class Occurrences:
    """These are the places of a term in a passage, and those of its senses' other names."""

    def __init__(self, profile: TermProfile, passage: Passage, mentions: Sequence[Mention]) -> None:
        self.profile, self.passage, self.mentions = profile, passage, mentions
        self.asked = list(map(passage.place, mentions))
        self.elsewhere = (
            passage.places(phrase(profile.own_stems))[:MAX_ELSEWHERE] if profile.own_stems else []
        )
        self.places = list(dict.fromkeys(self.elsewhere + self.asked))
        """These are the places `elsewhere`, and then any other that is asked about."""
        self.named = passage.named(profile)


def passage_reader(knowledge: Knowledge) -> Callable[[str, int, int], Passage]:
    """Return a function that reads the passage within some `bounds`, and remembers those that it read last."""

    @lru_cache(maxsize=256)  # in an evaluation, several methods read as many in turn
    def read(text: str, first: int, last: int) -> Passage:
        return Passage(knowledge.background, text, first, last, knowledge.text_ids(text))

    return read


def bounds(mention: Mention) -> tuple[str, int, int]:
    """Return a mention's text, and the words of it that are its context."""
    text = mention.document.text
    if len(text) <= 2 * _MAX_WORDS or len((tokens := tokenize(text)).words) <= _MAX_WORDS:
        return text, 0, _MAX_WORDS
    block = tokens.covering((mention.start, mention.end)).start // _STRIDE
    return text, max(0, block - 1) * _STRIDE, (block + 2) * _STRIDE
