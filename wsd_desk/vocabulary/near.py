"""Approximate matching of names by soft TF-IDF: a cosine over words, in which similar words count in part.

A query's words find the index's words by their spelling, and those find the names. Names are ranked by the length
of their vectors, so the head of a common word's postings holds the names in which that word weighs most.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import pairwise
from math import hypot
from typing import NamedTuple, Self

import numpy as np

from wsd_desk.ragged import offsets, run_starts, spread
from wsd_desk.text import tokens
from wsd_desk.vocabulary.terms import known_forms, term_of
from wsd_desk.vocabulary.trigrams import Arrays, Spellings, compact, highest, spelling_arrays, word_array

_MAX_WORDS = 16
_MIN_HEAD, _HEAD_SHARE = 1_000, 0.002  # so many of a word's names are scored, or this share of all names
_SHORTLIST = 100
_MIN_FOR_TAIL = 0.6  # of a less similar word, only the head counts
_MAX_COMPLETIONS, _COMPLETION_HEADS, _MAX_TAILS = 1_000, 4, 100
_COMPLETION, _TYPO, _JOINED = 0.85, 0.7, 0.95  # the similarities of these kinds of match
_PRIOR_NAMES = 1_000  # so that a small index does not take its every word for a common one
_IDF_POWER = 0.75
_MATCH_BITS = 24
_NOTHING = np.zeros(0, np.int64), np.zeros(0)
_POSSESSIVE = re.compile(r"['’][sS]\b")

Piece = tuple[np.ndarray, np.ndarray]
"""A piece of an index holds the numbers of some names' distinct words, and how many each name has."""


_START, _HEAD, _END, _SIMILARITY, _WEIGHT = range(5)
"""The rows of a word's matches hold where the postings start, how many are scored, where they end, and two factors."""


class _Word(NamedTuple):
    """This is a query's word. `matches` has a column for each word of the index that it matches."""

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

    def ranked(
        self, text: str, limit: int, *, typed: bool = False, trusting: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return the positions of the nearest names, best first, and their similarities.

        If the text is being `typed`, its last word may be unfinished, and names with all its words come first.
        `trusting` is as for `Spellings.similar`.
        """
        parts = (part for word in _words_of(text) for part in self._spellings.parts(word))
        own = list(dict.fromkeys(parts))[:_MAX_WORDS]
        words = [self._word(word, typed, trusting) for word in own]
        if typed and own:  # as it was written too: "vi" may be a numeral, or on its way to "viral"
            words[-1] = self._completed(words[-1], own[-1], *tokens.words(_POSSESSIVE.sub("", text))[-1:])
        if not words or limit < 1:
            return _NOTHING
        weights = np.array([word.weight for word in words])
        places, matches = self._assigned(own, words)
        if not len(places):
            return _NOTHING
        starts, heads, ends = matches[:_SIMILARITY].astype(np.int64)
        scored = partial(_scored, self._norms, weights, places, matches)
        # A key holds a name's rank, the place of the query's word, and the number of the match.
        tags = places << _MATCH_BITS | np.arange(len(places))
        keys = self._postings.take(spread(starts, heads)).astype(np.int64) << 32 | tags.repeat(heads)
        starts += heads
        tails = (starts < ends).nonzero()[0].tolist()
        keys, ranks, scores = scored(keys, typed and not tails)
        if tails:  # only the likeliest names are looked for in them
            ranks = ranks[highest(scores, 4 * limit if typed else max(_SHORTLIST, limit))]
            probes, low = ranks.astype(self._postings.dtype), ranks << 32
            first = keys.searchsorted(low)
            more = [keys[spread(first, keys.searchsorted(low + (1 << 32)) - first)]]
            for n in tails:
                tail = self._postings[starts.item(n) : ends.item(n)]
                more.append(low[tail.take(tail.searchsorted(probes), mode="clip") == probes] | tags[n])
            _, ranks, scores = scored(np.concatenate(more), typed)
        best = highest(scores, limit)
        scores = np.minimum(scores[best], 1).round(4)
        order = (-scores).argsort(stable=True)
        return self._names[ranks[best][order]].astype(np.int64), scores[order]

    def _assigned(self, own: list[str], words: list[_Word]) -> tuple[np.ndarray, np.ndarray]:
        """Return all the matches, in order of their word's place in the query and of similarity, and those places.

        A word of the index counts for the one that it is most like, unless it joins two: "drop out", "dropout".
        """
        places = np.arange(len(words)).repeat([word.matches.shape[1] for word in words])
        matches = np.concatenate([word.matches for word in words], axis=1)
        order = np.lexsort((-matches[_SIMILARITY], matches[_START]))
        order = order[run_starts(matches[_START, order])]
        places, matches = places[order], matches[:, order]
        for first, pair in enumerate(pairwise(own)):
            if (number := self._spellings.number("".join(pair))) >= 0:
                shares = [word.weight for word in words[first : first + 2]]
                joined = self._matched({number: _JOINED}).matches.repeat(2, axis=1)
                joined[_WEIGHT] *= np.divide(shares, hypot(*shares))
                places, matches = np.append(places, [first, first + 1]), np.hstack([matches, joined])
        order = np.lexsort((matches[_SIMILARITY], places))
        return places[order], matches[:, order]

    def _read_word(self, word: str, typed: bool, trusting: bool) -> _Word:
        similar = self._spellings.similar(word, trusting)
        if typed:
            similar |= {n: max(_TYPO, similar.get(n, 0)) for n in self._spellings.typos(word)}
        return self._matched(similar)

    def _completed(self, word: _Word, *prefixes: str) -> _Word:
        """Add the words that begin so. However many there are, they get only a few heads' worth of postings."""
        longer = {n: _COMPLETION for prefix in set(prefixes) for n in self._completions(prefix)}
        if not longer:
            return word
        matches = self._matched(dict(sorted(longer.items()))).matches
        counts = matches[_END] - matches[_START]
        matches[_HEAD] = np.ceil(counts * min(1, _COMPLETION_HEADS * self._head / counts.sum()))
        tailless = counts.argsort(stable=True)[:-_MAX_TAILS]
        matches[_END, tailless] = matches[_START, tailless] + matches[_HEAD, tailless]
        return _Word(_weights(counts.sum(), len(self._names)).item(), np.hstack([word.matches, matches]))

    def _completions(self, prefix: str) -> list[int]:
        longer = self._spellings.completions(prefix)
        counts = np.diff(self._starts[longer.start : longer.stop + 1])
        return (longer.start + highest(counts, _MAX_COMPLETIONS)).tolist()

    def _matched(self, similar: dict[int, float]) -> _Word:
        """Gather the postings of the words that match one word, which weighs about as much as the most similar."""
        numbers, similarities = np.array(list(similar), np.int64), np.array(list(similar.values()))
        starts, ends = self._starts[numbers], self._starts[numbers + 1]
        weights = _weights(np.concatenate([ends - starts, [0]]), len(self._names))
        heads = np.minimum(ends - starts, np.ceil(self._head * similarities**3))
        ends = np.where(similarities < _MIN_FOR_TAIL, starts + heads, ends)
        best, own = max(zip(similar.values(), weights.tolist(), strict=False), default=(0, 0))
        matches = np.array([starts, heads, ends, similarities, weights[:-1]])
        return _Word(best * own + (1 - best) * weights.item(-1), matches)


def _scored(
    norms: np.ndarray,
    weights: np.ndarray,
    places: np.ndarray,
    matches: np.ndarray,
    keys: np.ndarray,
    typed: bool,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Keep the key of the most similar match of each word in each name. Return those, the ranks and their scores."""
    keys.sort()
    keys = keys[np.append((keys[1:] ^ keys[:-1]) >> _MATCH_BITS > 0, True)]
    starts, match = run_starts(keys >> 32), keys & (1 << _MATCH_BITS) - 1
    ranks = keys[starts] >> 32

    def total(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat((matches[_SIMILARITY] * values)[match], starts)

    if typed:  # what the query lacks of a name counts far less than what the name lacks of the query
        of_name = np.minimum(total(matches[_WEIGHT] ** 2) ** 0.5 / norms[ranks], 1)
        return keys, ranks, of_name * total(weights[places] / weights.sum()) ** 3
    return keys, ranks, total(matches[_WEIGHT] * weights[places] / hypot(*weights)) / norms[ranks]


def _weights(counts: np.ndarray, names: int) -> np.ndarray:
    """Return the inverse document frequency of words that so many names have."""
    return (np.log((names + _PRIOR_NAMES) / (counts + 1)) + 1) ** _IDF_POWER


def _norms(squares: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    owners = np.repeat(np.arange(len(lengths)), lengths)
    return np.sqrt(np.bincount(owners, squares, len(lengths))).astype(np.float32)
