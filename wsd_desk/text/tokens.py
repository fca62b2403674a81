"""All text becomes words through this module."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from wsd_desk.records import Span

_WORD = re.compile(r"([^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*)")
_ASCII_WORD = re.compile(r"([A-Za-z0-9]+)")  # the same words where it applies, twice as fast


def fold(word: str) -> str:
    """Case-fold a word, and give each accented or styled letter one spelling (NFKC)."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).casefold()


def words(text: str) -> list[str]:
    """Return the folded words of a text."""
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return [fold(word) for word in _WORD.findall(text)]


def run_places(run: list[str], text: list[str]) -> list[tuple[int, int]]:
    """Return the first position, and that after the last, of each occurrence of a run of words among others."""
    found, at = [], -1
    for _ in range(text.count(run[0]) if run else 0):
        at = text.index(run[0], at + 1)
        if text[at : at + len(run)] == run:
            found.append((at, at + len(run)))
    return found


@dataclass(frozen=True, slots=True)
class Tokens:
    """These are the words of a text, as written and folded, with their offsets. Callers must not change the lists."""

    written: list[str]
    words: list[str]
    starts: list[int]
    ends: list[int]

    def covering(self, span: Span) -> range:
        """Return the positions of the words that overlap a span."""
        return range(bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1]))

    def span(self, position: int) -> Span:
        return self.starts[position], self.ends[position]


@lru_cache(maxsize=256)
def tokenize(text: str) -> Tokens:
    """Split a text into words. It is cached, since term finding and each method ask for the same document."""
    plain = text.isascii()
    pieces = (_ASCII_WORD if plain else _WORD).split(text)
    offsets = list(accumulate(map(len, pieces)))
    written = pieces[1::2]
    return Tokens(written, list(map(str.lower if plain else fold, written)), offsets[:-1:2], offsets[1::2])
