"""Approximate matching of names by soft TF-IDF: a cosine over words, in which similar words count in part.

A query's words find the index's words by their spelling, and those find the names. Names are ranked by the length
of their vectors, so the head of a common word's postings holds the names in which that word weighs most.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from math import hypot
from typing import NamedTuple, Self

import numpy as np

from wsd_desk.ragged import offsets, run_starts, spread
from wsd_desk.records import ConceptId
from wsd_desk.text import tokens
from wsd_desk.vocabulary.terms import known_forms, term_of
from wsd_desk.vocabulary.trigrams import Arrays, Spellings, compact, highest, spelling_arrays, word_array

_MAX_WORDS = 16
_MIN_HEAD, _HEAD_SHARE = 1_000, 0.005  # so many of a word's names are scored, or this share of all names
_SHORTLIST = 100
_MIN_FOR_TAIL = 0.6  # of a less similar word, only the head counts
_MAX_COMPLETIONS = 150
_COMPLETION, _TYPO, _JOINED = 0.85, 0.7, 0.95  # the similarities of these kinds of match
_PRIOR_NAMES = 1_000  # so that a small index does not take its every word for a common one
_IDF_POWER = 0.75
_UNIT = 1 << 18  # scores are sorted as whole numbers

Piece = tuple[np.ndarray, np.ndarray]
"""A piece of an index holds the numbers of some names' distinct words, and how many each name has."""


class NearName(NamedTuple):
    """This name of a concept resembles a string. The similarity is 1 if they have the same words."""

    concept: ConceptId
    name: str
    similarity: float
    preferred: bool


class _Word(NamedTuple):
    """This is a query's word. A match is a column: the start, head's length and end of postings, and a value."""

    weight: float
    matches: np.ndarray


def uncased(word: str) -> str:
    """Return a term's word as it is in a phrase, where a short form does not keep its case."""
    return word if word.islower() or not word else known_forms(word)[1]


def _words_of(text: str) -> list[str]:
    """Return the distinct words of a name's term, without the case of a short form."""
    return list(dict.fromkeys(map(uncased, term_of(text).split())))


def index_arrays(words: np.ndarray, pieces: list[Piece]) -> Iterator[tuple[str, np.ndarray]]:
    """Yield, by name, the arrays that `NameIndex` reads. `words` is a sorted `word_array`. `pieces` is used up."""
    yield from spelling_arrays(words)
    counts = np.zeros(len(words), np.int64)
    for numbers, _ in pieces:
        counts += np.bincount(numbers, minlength=len(words))
    squares = _weights(counts, sum(len(lengths) for _, lengths in pieces)) ** 2
    norms = np.concatenate([_norms(squares[numbers], lengths) for numbers, lengths in pieces])
    order = compact(norms.argsort(kind="stable"))
    yield "rank_names", order
    yield "rank_norms", norms[order]
    yield "word_starts", offsets(counts).astype(np.uint32)
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order), dtype=order.dtype)
    pairs, done = np.empty(counts.sum(), np.int64), 0
    while pieces:
        numbers, lengths = pieces.pop(0)
        own, ranks = np.split(ranks, [len(lengths)])
        pairs[done : done + len(numbers)] = numbers.astype(np.int64) << 32 | np.repeat(own, lengths)
        done += len(numbers)
    pairs.sort()
    yield "word_ranks", pairs.astype(order.dtype)


class NameIndex:
    """This finds the names that are nearest to a string, and gives their positions. Threads may share it."""

    def __init__(self, arrays: Arrays) -> None:
        self._spellings = Spellings(arrays)
        self._starts, self._postings = arrays["word_starts"], arrays["word_ranks"]
        self._names, self._norms = arrays["rank_names"], arrays["rank_norms"]
        self._head = max(_MIN_HEAD, _HEAD_SHARE * len(self._names))
        self._word = lru_cache(maxsize=10_000)(self._read_word)

    @classmethod
    def of(cls, names: Sequence[str]) -> Self:
        """Index some strings in memory."""
        split = list(map(_words_of, names))
        words, numbers = np.unique(word_array(word for own in split for word in own), return_inverse=True)
        return cls(dict(index_arrays(words, [(numbers, np.array(list(map(len, split)), np.int64))])))

    def nearest(self, text: str, limit: int = 20, *, typed: bool = False) -> list[tuple[int, float]]:
        """Return the position and similarity of the nearest names, best first."""
        names, similarities = self.ranked(text, limit, typed=typed)
        return list(zip(names.tolist(), similarities.tolist(), strict=True))

    def ranked(self, text: str, limit: int, *, typed: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Return the positions of the nearest names, best first, and their similarities.

        If the text is being `typed`, its last word may be unfinished, and names with all its words come first.
        """
        words = self._query(text, typed)
        sizes = [word.matches.shape[1] for word in words]
        if not sum(sizes) or limit < 1:
            return np.zeros(0, np.int64), np.zeros(0)
        norm = hypot(*(word.weight for word in words))
        matches = np.concatenate([word.matches for word in words], axis=1)
        matches[3] *= np.array([word.weight / norm * _UNIT for word in words]).repeat(sizes)
        starts, heads, ends, values = matches.astype(np.int64)
        # A key holds a name's rank, then the place of the query's word in 8 bits, then its value in 24.
        tags = (np.arange(len(words)) << 24).repeat(sizes) | values
        keys = self._postings.take(spread(starts, heads)).astype(np.int64) << 32 | tags.repeat(heads)
        keys, ranks, scores = self._scored(keys, len(words), typed)
        starts += heads
        if tails := (starts < ends).nonzero()[0].tolist():  # only the likeliest names are looked for in them
            ranks = ranks[highest(scores, max(_SHORTLIST, limit))]
            probes, low = ranks.astype(self._postings.dtype), ranks << 32
            first = keys.searchsorted(low)
            more = [keys[spread(first, keys.searchsorted(low + (1 << 32)) - first)]]
            for n in tails:
                tail = self._postings[starts.item(n) : ends.item(n)]
                more.append(low[tail.take(tail.searchsorted(probes), mode="clip") == probes] | tags[n])
            _, ranks, scores = self._scored(np.concatenate(more), len(words), typed)
        best = highest(scores, limit)
        scores = np.minimum(scores[best], 1).round(4)
        order = (-scores).argsort(stable=True)
        return self._names[ranks[best][order]].astype(np.int64), scores[order]

    def _query(self, text: str, typed: bool) -> list[_Word]:
        """Find what matches each word of a text. Two of them also match the word that joins them."""
        parts = (part for word in _words_of(text) for part in self._spellings.parts(word))
        own = list(dict.fromkeys(parts))[:_MAX_WORDS]
        words = [self._word(word, typed) for word in own]
        if typed and own:  # as it was written too: "vi" may be a numeral, or on its way to "viral"
            words[-1] = self._word(own[-1], typed, (own[-1], *tokens.words(text)[-1:]))
        for first, pair in enumerate(pairwise(own)):
            if (number := self._spellings.number("".join(pair))) >= 0:
                both = hypot(words[first].weight, words[first + 1].weight)
                for n, word in enumerate(words[first : first + 2], first):
                    joined = self._matched({number: _JOINED}).matches * [[1], [1], [1], [word.weight / both]]
                    words[n] = _Word(word.weight, np.hstack([word.matches, joined]))
        return words

    def _scored(self, keys: np.ndarray, words: int, typed: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Sum, for each name, the best value that each word of the query has in it."""
        keys.sort()
        keys = keys[np.append((keys[1:] ^ keys[:-1]) >= 1 << 24, True)]
        ranks = keys >> 32
        starts = run_starts(ranks)
        ranks = ranks[starts]
        scores = np.add.reduceat(keys & 0xFFFFFF, starts) / (self._norms[ranks] * _UNIT)
        if typed:
            scores *= (np.diff(starts, append=len(keys)) / words) ** 2
        return keys, ranks, scores

    def _read_word(self, word: str, typed: bool, prefixes: tuple[str, ...] = ()) -> _Word:
        similar = self._spellings.similar(word)
        if typed:
            similar |= {n: max(_TYPO, similar.get(n, 0)) for n in self._spellings.typos(word)}
        for longer in map(self._spellings.completions, prefixes):
            counts = np.diff(self._starts[longer.start : longer.stop + 1])
            commonest = (longer.start + highest(counts, _MAX_COMPLETIONS)).tolist()
            similar |= {n: max(_COMPLETION, similar.get(n, 0)) for n in commonest}
        return self._matched(similar)

    def _matched(self, similar: dict[int, float]) -> _Word:
        """Gather the postings of the words that match one word, which weighs about as much as the most similar."""
        numbers, similarities = np.array(list(similar), np.int64), np.array(list(similar.values()))
        starts, ends = self._starts[numbers], self._starts[numbers + 1]
        weights = _weights(np.append(ends - starts, 0), len(self._names))
        heads = np.minimum(ends - starts, np.ceil(self._head * similarities**3))
        ends = np.where(similarities < _MIN_FOR_TAIL, starts + heads, ends)
        best, own = max(zip(similar.values(), weights.tolist(), strict=False), default=(0, 0))
        matches = np.array([starts, heads, ends, similarities * weights[:-1]])
        return _Word(best * own + (1 - best) * weights.item(-1), matches)


def _weights(counts: np.ndarray, names: int) -> np.ndarray:
    """Return the inverse document frequency of words that so many names have."""
    return (np.log((names + _PRIOR_NAMES) / (counts + 1)) + 1) ** _IDF_POWER


def _norms(squares: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return np.sqrt(np.bincount(owners, squares, len(lengths))).astype(np.float32)
