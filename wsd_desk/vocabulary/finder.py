"""The finder matches a vocabulary's names in a text, longest first and on word boundaries."""

import re
import struct
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wsd_desk.records import ConceptId
from wsd_desk.text.capitals import in_running_case
from wsd_desk.text.non_terms import NonTerms
from wsd_desk.text.readings import MAX_WORDS, NO_WORD, Reading, readings
from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import fold
from wsd_desk.vocabulary.terms import BASE, forms, key_of, may_stand_alone, term_key, term_of_words

_MAX_CACHED = 100_000
_WINDOW = 4096  # words whose phrases are keyed at once
_INVERSE = pow(BASE, -1, 2**64)
_WORD = struct.Struct("<4Q")
_PADDING = _WORD.pack(0, 2**64 - 1, BASE, _INVERSE)  # no name has this word

# A phrase does not run over the end of a clause. The stop in "E. coli" or "St. John" ends nothing.
_BREAK = re.compile(r"[,;:!?)\]]\s|\s[(\[]|\n\s*\n|(?:\w{3}|\W|\d)\.\s|\s[-–—]+\s|—")
_ARTICLE = re.compile(r"(?:^|(?<=[.:?!]\s)|(?<=\n))A\s[^A-Z]")
_DECIMALS = re.compile(r"[.,]\d+(?![\d,-])|%")
_FUNCTION_WORDS = "a an and are as at but by for from has is no not of or that the to was were with The An"
_LOOSE_STARTS = frozenset(_FUNCTION_WORDS.split()) - {"no", "not", "at"}
_LOOSE_ENDS = frozenset(_FUNCTION_WORDS.split()) | {"in", "on", "it", "be"}


class Match(NamedTuple):
    """A match is a name found in a text, with every concept that bears it."""

    start: int
    end: int
    term: str
    concepts: tuple[ConceptId, ...]


_Hit = tuple[int, int, int, Reading, int, int]  # start, end, key, and the first and last word in a reading


class _WordKeys(dict[str, bytes]):
    """This caches a written word's keys, on its own and in a phrase, and by what it shifts the keys of later words."""

    def __missing__(self, written: str) -> bytes:
        if written == NO_WORD:
            return _PADDING
        if len(self) > _MAX_CACHED:
            self.clear()
        alone, joined = forms(written)
        key, width = term_key(joined), joined.count(" ") + 1
        own = (key if alone == joined else term_key(alone)) if may_stand_alone(written) else 0
        keys = self[written] = _WORD.pack(own, key, BASE**width % 2**64, _INVERSE**width % 2**64)
        return keys


_WORD_KEYS = _WordKeys()


def bloom_bits(keys: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the byte and the bit of each key in a one-hash Bloom filter of `size` bytes, a power of two."""
    places = (keys >> np.uint64(65 - size.bit_length())).view(np.int64)
    return places, np.uint8(1) << (keys.astype(np.uint8) & np.uint8(7))


class Finder:
    """This hashes every phrase of a text, drops most by a Bloom filter, and looks up the rest among sorted keys."""

    def __init__(
        self, keys: np.ndarray, bloom_filter: np.ndarray, senses: Callable[[int], tuple[ConceptId, ...]]
    ) -> None:
        self._keys, self._bloom_filter, self._senses = keys, bloom_filter, senses
        self._known: dict[int, tuple[str, tuple[ConceptId, ...]]] = {}
        self._hits = lru_cache(maxsize=8)(self._all_hits)
        self.find = lru_cache(maxsize=256)(self._find)

    def find_all(self, text: str) -> list[Match]:
        """Find every run of words that spells a name, by start and longest first. They may overlap and nest."""
        return [match for hit in self._hits(text) if (match := self._match(text, hit))]

    def _find(self, text: str) -> tuple[Match, ...]:
        matches, free, non_terms = [], 0, NonTerms(text)
        for hit in self._hits(text):
            if hit[0] >= free and (match := self._match(text, hit)) and match[:2] not in non_terms:
                matches.append(match)
                free = match.end
        return tuple(matches)

    def _match(self, text: str, hit: _Hit) -> Match | None:
        start, end, key, reading, first, last = hit
        if last > first and not _is_phrase(text, reading, first, last):
            return None
        if (known := self._known.get(key)) is None:
            if len(self._known) > _MAX_CACHED:
                self._known = {}
            known = self._known[key] = term_of_words(reading.written[first : last + 1]), self._senses(key)
        return Match(start, end, *known)

    def _all_hits(self, text: str) -> list[_Hit]:
        plain, *others = readings(text)
        hits = self._hits_in(in_running_case(text, plain, lambda word: bool(self._senses(key_of(word)))))
        if more := [hit for other in others for hit in self._hits_in(other) if other.has_phrase(*hit[4:])]:
            hits = sorted(more + hits, key=lambda hit: (hit[0], -hit[1]))
        return hits

    def _hits_in(self, reading: Reading) -> list[_Hit]:
        written, starts, ends, _ = reading
        return [
            (starts[first], ends[last], key, reading, first, last)
            for offset in range(0, len(written), _WINDOW)
            for first, last, key in self._keyed(written, offset)
        ]

    def _keyed(self, written: list[str], offset: int) -> Iterator[tuple[int, int, int]]:
        """Yield the first word, last word and key of each name that starts in a window, longest first."""
        words = written[offset : offset + _WINDOW + MAX_WORDS - 1]
        count = min(len(words), _WINDOW)
        padding = _PADDING * (count + MAX_WORDS - 1 - len(words))
        packed = _PADDING + b"".join(map(_WORD_KEYS.__getitem__, words)) + padding
        alone, joined, shift, unshift = np.frombuffer(packed, "<u8").reshape(-1, 4).T
        sums = np.zeros(count + MAX_WORDS, np.uint64)
        (joined[1:] * shift[:-1].cumprod()).cumsum(out=sums[1:])
        # Row i holds the phrases that start at word i, from the longest down to the word alone.
        ahead = np.ndarray((count, MAX_WORDS), np.uint64, sums, 8 * MAX_WORDS, (8, -8))
        phrases = (ahead - sums[:count, None]) * unshift[:count].cumprod()[:, None]
        phrases[:, -1] = alone[1 : count + 1]
        keys = phrases.ravel()
        places, bits = bloom_bits(keys, len(self._bloom_filter))
        cells = (self._bloom_filter.take(places) & bits).nonzero()[0]
        keys = keys[cells]
        present = self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys
        rows, columns = np.divmod(cells[present], MAX_WORDS)
        firsts = rows + offset
        lasts = firsts + (MAX_WORDS - 1) - columns
        return zip(firsts.tolist(), lasts.tolist(), keys[present].tolist(), strict=True)


def _is_phrase(text: str, reading: Reading, first: int, last: int) -> bool:
    """Tell whether words that spell a name read as one here: "a cell" is not "A cell", nor "protein a" "protein A"."""
    written, starts, ends, _ = reading
    return (
        written[first] not in _LOOSE_STARTS
        and not (written[first] == "A" and _ARTICLE.match(text, starts[first]))
        and written[last] not in _LOOSE_ENDS
        and not _BREAK.search(text, starts[first], ends[last])
        and any(is_content(fold(word)) for word in written[first : last + 1])
        and not (written[last].isdigit() and _DECIMALS.match(text, ends[last]))
    )
