"""The finder matches a vocabulary's names in a text, longest first and on word boundaries."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wsd_desk.records import ConceptId
from wsd_desk.text.stems import STOP_WORDS, is_content
from wsd_desk.text.tokens import Tokens, tokenize
from wsd_desk.vocabulary.terms import BASE, digest, forms, key_of, may_stand_alone, powers, term_of_words

MAX_WORDS = 12
"""A longer name can be looked up and searched for, but is not found in text."""

_MAX_CACHED = 200_000
_WINDOW = 4096  # words whose phrases are keyed at once
_FORWARD = powers(BASE, _WINDOW + MAX_WORDS)
_BACKWARD = powers(pow(BASE, -1, 2**64), _WINDOW)[:, None]
_NO_TERM = bytes(8)

# A phrase does not run over the end of a clause. The stop in "E. coli" or "St. John" ends nothing.
_BREAK = re.compile(r"[,;:!?)\]]\s|\s[(\[]|\n\s*\n|(?:\w{3}|\W|\d)\.\s|\s[-–—]+\s|—")
_HEADING_WORDS = frozenset({"THE", "OF", "AND", "IN", "ON", "WITH", "FOR"})
_CAPITALS = re.compile(r"\b[A-Z][^a-z.:]{10,}\b")
_FUNCTION_WORDS = "a an and are as at but by for from has is no not of or that the to was were with The An"
_LOOSE_STARTS = frozenset(_FUNCTION_WORDS.split()) - {"no", "not", "at"}
_LOOSE_ENDS = frozenset(_FUNCTION_WORDS.split()) | {"in", "on", "it", "be"}


class Match(NamedTuple):
    """A match is a name found in a text, with every concept that bears it."""

    start: int
    end: int
    term: str
    concepts: tuple[ConceptId, ...]


class _WordKeys(dict[str, bytes]):
    """This caches a written word's two keys: on its own, and in a phrase."""

    def __missing__(self, written: str) -> bytes:
        if len(self) > _MAX_CACHED:
            self.clear()
        alone, joined = forms(written)
        keys = self[written] = (digest(alone) if may_stand_alone(written) else _NO_TERM) + digest(joined)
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
        self.find = lru_cache(maxsize=256)(self._find)

    def _find(self, text: str) -> tuple[Match, ...]:
        tokens = tokenize(text)
        starts, ends, known = tokens.starts, tokens.ends, self._known
        if len(known) > _MAX_CACHED:
            known = self._known = {}
        written = self._lower_headings(text, tokens)
        matches, free = [], 0
        for offset in range(0, len(starts), _WINDOW):
            for first, last, key in self._hits(written, offset):
                if first < free or (last > first and not _is_phrase(text, tokens, first, last)):
                    continue
                if key not in known:
                    known[key] = term_of_words(written[first : last + 1]), self._senses(key)
                matches.append(Match(starts[first], ends[last], *known[key]))
                free = last + 1
        return tuple(matches)

    def _lower_headings(self, text: str, tokens: Tokens) -> list[str]:
        """Lower the case of the words in an all-capitals heading, unless they are known short forms."""
        if _HEADING_WORDS.isdisjoint(tokens.written):
            return tokens.written
        written = tokens.written.copy()
        for run in _CAPITALS.finditer(text):
            positions = tokens.covering(run.span())
            if not _HEADING_WORDS.isdisjoint(written[positions.start : positions.stop]):
                for n in positions:
                    word = tokens.words[n]
                    if word in STOP_WORDS or (len(word) > 3 and not self._senses(key_of(written[n]))):
                        written[n] = word
        return written

    def _hits(self, written: list[str], offset: int) -> Iterator[tuple[int, int, int]]:
        """Yield the first word, last word and key of each name that starts in a window, longest first."""
        words = written[offset : offset + _WINDOW + MAX_WORDS - 1]
        count = min(len(words), _WINDOW)
        padding = b"\xff" * 16 * (count + MAX_WORDS - 1 - len(words))  # no name has this word
        pairs = np.frombuffer(b"".join(map(_WORD_KEYS.__getitem__, words)) + padding, "<u8")
        sums = np.zeros(count + MAX_WORDS, np.uint64)
        np.cumsum(pairs[1::2] * _FORWARD[: len(sums) - 1], out=sums[1:])
        # Row i holds the phrases that start at word i, from the longest down to the word alone.
        ahead = np.ndarray((count, MAX_WORDS), np.uint64, sums, 8 * MAX_WORDS, (8, -8))
        phrases = (ahead - sums[:count, None]) * _BACKWARD[:count]
        phrases[:, -1] = pairs[: 2 * count : 2]
        keys = phrases.ravel()
        places, bits = bloom_bits(keys, len(self._bloom_filter))
        cells = (self._bloom_filter.take(places) & bits).nonzero()[0]
        keys = keys[cells]
        present = self._keys.take(self._keys.searchsorted(keys), mode="clip") == keys
        rows, columns = np.divmod(cells[present], MAX_WORDS)
        firsts = rows + offset
        lasts = firsts + (MAX_WORDS - 1) - columns
        return zip(firsts.tolist(), lasts.tolist(), keys[present].tolist(), strict=True)


def _is_phrase(text: str, tokens: Tokens, first: int, last: int) -> bool:
    """Tell whether words that spell a name read as one here: "a cell" is not "A cell", nor "protein a" "protein A"."""
    return (
        tokens.written[first] not in _LOOSE_STARTS
        and tokens.written[last] not in _LOOSE_ENDS
        and not _BREAK.search(text, tokens.starts[first], tokens.ends[last])
        and any(map(is_content, tokens.words[first : last + 1]))
    )
