"""The words of a name index are sorted, and indexed by character trigrams to find those that are spelled alike."""

import re
import string
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np
from rapidfuzz.distance import OSA

from wsd_desk.ragged import run_starts, runs
from wsd_desk.text.stems import stem_words

WORD_BYTES = 24
"""An index keeps this much of a word."""

_MIN_OVERLAP = 0.17  # the share of a word's weight in trigrams that another must have to be looked at
_MIN_SIMILARITY = 0.3
_MAX_SIMILARITY = 0.97  # different words can have the same trigrams
_SAME_STEM, _OTHER_BEGINNING = 0.85, 0.85
_MAX_SIMILAR = 16
_ACCENTS = re.compile(r"(?<=.)[\u0300-\u036f]")
_RUNS = re.compile(r"\d+|\D+")
_MIN_TYPO_LENGTH = 4
_EDGE = ord(" ")


class Arrays(Protocol):
    def __getitem__(self, name: str, /) -> np.ndarray: ...


def _encoded(word: str) -> bytes:
    """Return a word as an index keeps it, which is without accents."""
    plain = word if word.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return plain.encode(errors="replace")[:WORD_BYTES]


def word_array(words: Iterable[str]) -> np.ndarray:
    return np.array(list(map(_encoded, words)), f"S{WORD_BYTES}")


def compact(numbers: np.ndarray) -> np.ndarray:
    """Return numbers that are not negative in the smallest type that holds them."""
    return numbers.astype(np.min_scalar_type(int(numbers.max(initial=0))))


def spelling_arrays(words: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Yield, by name, the arrays that `Spellings` reads. `words` is a sorted `word_array`."""
    letters, lengths = words.view(np.uint8).reshape(-1, WORD_BYTES), np.strings.str_len(words)
    numbers = np.flatnonzero(~np.strings.isdigit(words))  # a number is like no other
    grams, pieces = np.full(len(numbers), _EDGE << 8) | letters[numbers, 0], []
    for place in range(1, WORD_BYTES + 1):
        goes_on = lengths[numbers] > place
        grams = grams << 8 & 0xFFFFFF | np.where(goes_on, letters[numbers, place % WORD_BYTES], _EDGE)
        pieces.append(grams << 32 | numbers)
        grams, numbers = grams[goes_on], numbers[goes_on]
    pairs = np.concatenate(pieces)
    pieces.clear()
    pairs = runs(np.sort(pairs))[0]
    starts, owners = np.append(run_starts(pairs >> 32), len(pairs)), pairs & 0xFFFFFFFF
    counts = np.diff(starts)
    squares = np.bincount(owners, np.repeat(_idf(counts, len(words)) ** 2, counts), len(words))
    yield "words", words
    yield "word_norms", np.sqrt(squares).astype(np.float32)
    yield "gram_keys", (pairs[starts[:-1]] >> 32).astype(np.uint32)
    yield "gram_starts", starts.astype(np.uint32)
    yield "gram_words", compact(owners)


class Spellings:
    """This finds words by their spelling. A word is known by its number, which is its place in their order."""

    def __init__(self, arrays: Arrays) -> None:
        self._words, self._norms = arrays["words"], arrays["word_norms"]
        self._grams, self._starts = arrays["gram_keys"], arrays["gram_starts"]
        self._postings = arrays["gram_words"]

    def number(self, word: str) -> int:
        """Return a word's number, or -1."""
        wanted = _encoded(word)
        place = int(self._words.searchsorted(wanted))
        return place if place < len(self._words) and self._words.item(place) == wanted else -1

    def parts(self, word: str) -> list[str]:
        """Split a word that the index lacks into its letters and digits, if it has those: "il18" gives two."""
        if word.isalpha() or self.number(word) >= 0:
            return [word]
        parts = _RUNS.findall(word)
        return parts if min(map(self.number, parts)) >= 0 else [word]

    def completions(self, prefix: str) -> range:
        """Return the words that begin with a prefix."""
        low = _encoded(prefix)[: WORD_BYTES - 1]
        return range(*self._words.searchsorted(np.array([low, low + b"\xff"], self._words.dtype)).tolist())

    def similar(self, word: str, trusting: bool = False) -> dict[int, float]:
        """Return the most similar words, each with a similarity from 0 to 1. The word itself has 1.

        With `trusting`, a word that the index has is taken to be spelled right, and only its stem is looked for.
        """
        number, found = self.number(word), dict[int, float]()
        if not word.isdigit():
            found = (
                self._by_stem(word, number) if trusting and number >= 0 else self._by_trigrams(_encoded(word))
            )
        if number >= 0:
            found[number] = 1.0
        return found

    def _by_stem(self, word: str, number: int) -> dict[int, float]:
        """Find the words with the same stem among those that stand near a word in their order."""
        (stem,), first = stem_words([word]), max(number - _MAX_SIMILAR, 0)
        root, nearby = _encoded(stem[:-1]), self._words[first : number + _MAX_SIMILAR].tolist()
        rooted = {
            n: each.decode(errors="ignore") for n, each in enumerate(nearby, first) if each.startswith(root)
        }
        return {
            n: _SAME_STEM for n, own in zip(rooted, stem_words(rooted.values()), strict=True) if own == stem
        }

    def typos(self, word: str) -> list[int]:
        """Return the words that are one edit away. A slip in a short word can spoil all its trigrams."""
        if not (_MIN_TYPO_LENGTH <= len(word) <= WORD_BYTES and word.isalpha() and len(self._words)):
            return []
        splits = [(word[:n], word[n:]) for n in range(len(word) + 1)]
        letters = ["", *string.ascii_lowercase]
        edits = {head + letter + tail[cut:] for head, tail in splits for letter in letters for cut in (0, 1)}
        edits |= {head + tail[1] + tail[0] + tail[2:] for head, tail in splits if len(tail) > 1}
        wanted = word_array(sorted(edits - {word}))
        places = self._words.searchsorted(wanted)
        return places[self._words.take(places, mode="clip") == wanted].tolist()

    def _by_trigrams(self, word: bytes) -> dict[int, float]:
        """Find words by the cosine of their trigrams' TF-IDF, and look more closely at the nearest."""
        if not len(self._grams):
            return {}
        edged = b" %b " % word
        grams = np.array(sorted({int.from_bytes(edged[n : n + 3]) for n in range(len(word))}), np.uint32)
        rows = np.minimum(self._grams.searchsorted(grams), len(self._grams) - 1)
        starts = self._starts[rows]
        counts = (self._starts[rows + 1] - starts) * (self._grams[rows] == grams)
        squares = _idf(counts, len(self._words)) ** 2
        spans = zip(starts.tolist(), counts.tolist(), strict=True)
        postings = np.concatenate([self._postings[start : start + count] for start, count in spans])
        dots, own = np.bincount(postings, np.repeat(squares, counts)), squares.sum()
        numbers = (dots > _MIN_OVERLAP * own).nonzero()[0]
        cosines = dots[numbers] / (self._norms[numbers] * own**0.5)
        near = highest(cosines, 2 * _MAX_SIMILAR)
        numbers = numbers[near]
        similarities = _similarities(word, self._words[numbers].tolist(), cosines[near])
        best = highest(similarities, _MAX_SIMILAR)
        best = best[similarities[best] >= _MIN_SIMILARITY]
        return dict(zip(numbers[best].tolist(), similarities[best].tolist(), strict=True))


def _similarities(word: bytes, others: list[bytes], cosines: np.ndarray) -> np.ndarray:
    """Raise the cosines of words that are few edits away or have the same stem. Endings matter least."""
    (stem,) = stem_words([word.decode(errors="ignore")])
    root = stem[:-2].encode()  # the words that have a stem begin with all but its end
    found = []
    for other, cosine in zip(others, cosines.tolist(), strict=True):
        spelling = min(max(cosine, OSA.normalized_similarity(word, other) ** 2), _MAX_SIMILARITY)
        spelling *= 1 if other[:3] == word[:3] else _OTHER_BEGINNING
        is_akin = other.startswith(root) and stem_words([other.decode(errors="ignore")]) == [stem]
        found.append(max(spelling, _SAME_STEM * is_akin))
    return np.array(found)


def highest(scores: np.ndarray, count: int) -> np.ndarray:
    """Return the positions of the highest scores, in order of position. Of equal scores, the first are taken."""
    if len(scores) <= count:
        return np.arange(len(scores))
    least = np.partition(scores, -count)[-count]
    found = (scores >= least).nonzero()[0]
    return found if len(found) == count else np.sort(found[(-scores[found]).argsort(stable=True)[:count]])


def _idf(counts: np.ndarray, total: int) -> np.ndarray:
    return np.log((total + 1) / (counts + 1.0)) + 1
