"""The finder matches a vocabulary's names in a text, longest first and on word boundaries."""

import re
import struct
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from threading import Lock
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from wsd_desk.records import ConceptId
from wsd_desk.text.capitals import in_running_case
from wsd_desk.text.non_terms import NonTerms
from wsd_desk.text.readings import MAX_WORDS, NO_WORD, Reading, readings, with_brackets
from wsd_desk.text.stems import is_content
from wsd_desk.vocabulary.terms import (
    BASE,
    cached_term,
    key_of,
    known_forms,
    may_stand_alone,
    term_key,
    term_of_words,
)

_MAX_CACHED = 100_000
_MAX_MATCHES = 100_000  # that are remembered, as of the thousand abstracts that `suggest` ranks together
_WINDOW = 4096  # words whose phrases are keyed at once
_INVERSE = pow(BASE, -1, 2**64)
_WORD = struct.Struct("<4Q")
_PADDING = _WORD.pack(0, 2**64 - 1, BASE, _INVERSE)  # no name has this word

# A phrase does not run over the end of a clause. The stop in "E. coli" or "St. John" ends nothing.
_BREAK = re.compile(r"[,;:!?)\]]\s|\s[(\[]|\n\s*\n|(?:\w{3}|\W|\d)\.\s|\s[-–—]+\s|—")
_ARTICLE = re.compile(r"(?:^|(?<=[.:?!]\s)|(?<=\n))A\s[^A-Z]")
_SECOND_SHORT_FORM = re.compile(r"[-‐‑](?=[a-z]{0,3}[A-Z]\w*[A-Z])\w{2,6}\b(?<!ED)(?<!FREE|LIKE|TYPE|RICH)")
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


_new_match = partial(tuple.__new__, Match)  # twice as fast as calling the class


class _WordKeys(dict[str, bytes]):
    """This caches a written word's keys, on its own and in a phrase, and by what it shifts the keys of later words."""

    def __missing__(self, written: str) -> bytes:
        if written == NO_WORD:
            return _PADDING
        if len(self) > _MAX_CACHED:
            self.clear()
        alone, joined = known_forms(written)
        key = term_key(joined)
        own = (key if alone == joined else term_key(alone)) if may_stand_alone(written) else 0
        keys = self[written] = _WORD.pack(own, key, *_shifts(joined.count(" ") + 1))
        return keys


_WORD_KEYS = _WordKeys()


@lru_cache(maxsize=16)
def _shifts(width: int) -> tuple[int, int]:
    return pow(BASE, width, 2**64), pow(_INVERSE, width, 2**64)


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
        self.find = cached(LRUCache[str, Sequence[Match]](_MAX_MATCHES, _room), str, Lock())(self._find)
        self.find_all = lru_cache(maxsize=16)(self._find_all)

    def forget(self) -> None:
        """Free the matches and the terms that are remembered."""
        self._known = {}
        _WORD_KEYS.clear()
        for remembering in (self.find, self.find_all, cached_term, term_key, known_forms):
            remembering.cache_clear()

    def _find(self, text: str) -> tuple[Match, ...]:
        """Find the names that are mentioned in a text, in order and without overlaps."""
        matches, free, non_terms, found = [], 0, NonTerms(text), self.find_all(text)
        for match in found:
            start, end, term, _ = match
            if start >= free:
                free = end
                if (start, end) not in non_terms and (term.islower() or _ends_there(text, match, found)):
                    matches.append(match)
        return tuple(matches)

    def _find_all(self, text: str) -> Sequence[Match]:
        """Find every run of words that spells a name, by start and longest first. They may overlap and nest."""
        plain, *others = readings(text)
        plain = in_running_case(text, plain, lambda word: bool(self._senses(key_of(word))))
        matches = self._matches(text, plain)
        if more := [match for other in others for match in self._matches(text, other)]:
            return sorted(more + matches, key=lambda match: (match.start, -match.end))
        return matches

    def _matches(self, text: str, reading: Reading) -> list[Match]:
        written, starts, ends, special = reading
        matches, known = [], self._known
        if len(known) > _MAX_CACHED:
            known = self._known = {}
        for offset in range(0, len(written), _WINDOW):
            for first, fewer, key in self._keyed(written, offset):
                last = first - fewer
                if special and not reading.has_phrase(first, last):
                    continue
                span = starts[first], ends[last]
                if last > first:
                    if not _is_phrase(text, reading, first, last):
                        continue
                    span = with_brackets(text, span)
                if key not in known:
                    known[key] = term_of_words(written[first : last + 1]), self._senses(key)
                matches.append(_new_match(span + known[key]))
        return matches

    def _keyed(self, written: list[str], offset: int) -> list[tuple[int, int, int]]:
        """List the names that start in a window, in order: the first word, minus the number of others, and the key."""
        words = written[offset : offset + _WINDOW + MAX_WORDS - 1]
        count = min(len(words), _WINDOW)
        padding = _PADDING * (count + MAX_WORDS - 1 - len(words))
        packed = _PADDING + b"".join(map(_WORD_KEYS.__getitem__, words)) + padding
        alone, joined, shift, unshift = np.frombuffer(packed, "<u8").reshape(-1, 4).T
        sums = np.zeros(count + MAX_WORDS, np.uint64)
        (joined[1:] * shift[:-1].cumprod()).cumsum(out=sums[1:])
        # Column i holds the phrases that start at word i, from the word alone down to the longest.
        phrases = np.ndarray((MAX_WORDS, count), np.uint64, sums, 8, (8, 8)) - sums[:count]
        phrases *= unshift[:count].cumprod()
        phrases[0] = alone[1 : count + 1]
        keys = phrases.ravel()
        places, bits = bloom_bits(keys, len(self._bloom_filter))
        cells = (self._bloom_filter.take(places) & bits).astype(bool).nonzero()[0]
        keys = keys.take(cells)
        present = self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys
        found = zip(cells[present].tolist(), keys[present].tolist(), strict=True)
        return sorted([(offset + cell % count, -(cell // count), key) for cell, key in found])


def _room(matches: Sequence[Match]) -> int:
    return min(len(matches) + 20, _MAX_MATCHES // 4)


def _ends_there(text: str, match: Match, found: Sequence[Match]) -> bool:
    """Tell "PET-CT", which joins two short forms, from "DC-SIGN", which is one that the vocabulary lacks."""
    if not _SECOND_SHORT_FORM.match(text, match.end):
        return True
    after = bisect_left(found, (match.end + 1,))
    return after < len(found) and found[after].start == match.end + 1


def _is_phrase(text: str, reading: Reading, first: int, last: int) -> bool:
    """Tell whether words that spell a name read as one here: "a cell" is not "A cell", nor "protein a" "protein A"."""
    written, starts, ends, _ = reading
    return (
        written[first] not in _LOOSE_STARTS
        and not (written[first] == "A" and _ARTICLE.match(text, starts[first]))
        and written[last] not in _LOOSE_ENDS
        and not _has_break(text[starts[first] : ends[last]])
        and (is_content(written[last].lower()) or any(map(is_content, map(str.lower, written[first:last]))))
        and not (written[last].isdigit() and _DECIMALS.match(text, ends[last]))
    )


def _has_break(phrase: str) -> bool:
    return not phrase.replace(" ", "").isalnum() and _BREAK.search(phrase) is not None
