"""All text becomes words through this module."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np

from wsd_desk.records import Span

_INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"  # the soft hyphen, and characters of no width
_WORD = re.compile(r"([^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*)")
_ASCII_WORD = re.compile(r"([A-Za-z0-9]+)")  # the same words where it applies, twice as fast
_SPACES = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_SPACES_AND_TABS = _SPACES[:9] + b"\t" + _SPACES[10:]
_SHORT = 200  # characters
_NEW_LINE = r"[ \t]*(?:\r\n?|\n\f?|\u2028)[ \t]*"
_BREAK = re.compile(
    rf"[-‐‑{_INVISIBLE}](?<=[^\W_].)"
    rf"(?:(?<=[{_INVISIBLE}])[{_INVISIBLE}]*(?:(?<=\u00ad){_NEW_LINE})?|(?<=[^\W\d_]{{2}}[-‐‑]){_NEW_LINE})"
    r"(?=[^\W_])"
)
_NEARBY = 5_000  # characters in which the same words with a hyphen show that they are two
_MAY_BREAK = re.compile(f"[\r\u2028{_INVISIBLE}]")
_SECOND_PARTS = """
activated and associated based binding bound containing controlled deficient dependent derived driven exposed free
independent induced like linked mediated negative or positive related resistant responsive rich sensitive specific
stimulated to treated
"""
_SECOND_PART = re.compile(rf"(?:{'|'.join(_SECOND_PARTS.split())})\b")
_PREFIX = re.compile(r"\b(?:[Ii]n|[Uu]n|[Dd]is|[Ii]nter|[Cc]or|[Rr]e)$")


def fold(word: str) -> str:
    """Case-fold a word, and give each accented or styled letter one spelling (NFKC)."""
    return word.lower() if word.isascii() else unicodedata.normalize("NFKC", word).casefold()


def word_breaks(text: str) -> list[Span]:
    """Find what breaks a word in two: an invisible character, or a hyphen at a line's end."""
    if "\n" not in text and not ("\r" in text if text.isascii() else _MAY_BREAK.search(text)):
        return []
    return [found.span() for found in _BREAK.finditer(text) if _is_inside_word(text, *found.span())]


def _is_inside_word(text: str, start: int, end: int) -> bool:
    """Tell the hyphen of "de-pression" from those of "stress-induced", "NF-kappa" and "anti-TNF"."""
    if text[start] in _INVISIBLE:
        return True
    before, after = text[max(0, start - 4) : start], text[end : end + 2]
    if len(before) == 4 and (before + after).isupper() and (before + after).isalpha():
        return True
    if not (before[-1].islower() and after.islower() and after.isalpha()):
        return False
    if _SECOND_PART.match(text, end):
        return bool(_PREFIX.search(text, max(0, start - 6), start))
    return f"{before}-{text[end : end + 4]}" not in text[max(0, start - _NEARBY) : end + _NEARBY]


def unbroken(text: str) -> str:
    """Return a text with its broken words joined."""
    for start, end in reversed(word_breaks(text)):
        text = text[:start] + text[end:]
    return text


def words(text: str) -> list[str]:
    """Return the folded words of a text."""
    if word_breaks(text):
        return tokenize.__wrapped__(text).words
    if text.isascii():
        return text.lower().encode().translate(_SPACES).decode().split()
    return [fold(word) for word in _WORD.findall(text)]


def words_of_each(texts: list[str]) -> Iterable[list[str]]:
    """Give the `words` of each of some short texts, which is quicker than one at a time."""
    joined = "\t".join(texts)
    if not (joined.isascii() and "".join(texts).isprintable() and texts):
        return map(words, texts)
    return map(str.split, joined.lower().encode().translate(_SPACES_AND_TABS).decode().split("\t"))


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
    """These are the words of a text, as written and folded, with their offsets. Callers must not change the lists.

    A broken word is one word, written without its break.
    """

    written: list[str]
    words: list[str]
    starts: list[int]
    ends: list[int]

    def covering(self, span: Span) -> range:
        """Return the positions of the words that overlap a span."""
        return range(bisect_right(self.ends, span[0]), bisect_left(self.starts, span[1]))

    def span(self, position: int) -> Span:
        return self.starts[position], self.ends[position]


@lru_cache(maxsize=128)
def tokenize(text: str) -> Tokens:
    """Split a text into words. It is cached, since term finding and each method ask for the same document."""
    plain = text.isascii()
    written, starts, ends = _split_ascii(text) if plain and len(text) > _SHORT else _split(text)
    if breaks := dict(word_breaks(text)):
        firsts = [n for n, start in enumerate(starts) if not n or breaks.get(ends[n - 1]) != start]
        parts = list(pairwise([*firsts, len(written)]))
        written = ["".join(written[first:after]) for first, after in parts]
        starts, ends = [starts[first] for first in firsts], [ends[after - 1] for _, after in parts]
    return Tokens(written, list(map(str.lower if plain else fold, written)), starts, ends)


def _split(text: str) -> tuple[list[str], list[int], list[int]]:
    pieces = (_ASCII_WORD if text.isascii() else _WORD).split(text)
    offsets = list(accumulate(map(len, pieces)))
    return pieces[1::2], offsets[:-1:2], offsets[1::2]


def _split_ascii(text: str) -> tuple[list[str], list[int], list[int]]:
    """Give the same as `_split`, in half the time for an abstract."""
    spaced = f" {text} ".encode().translate(_SPACES)
    in_word = np.frombuffer(spaced, np.uint8) != ord(" ")
    offsets = (in_word[1:] != in_word[:-1]).nonzero()[0].tolist()
    return spaced.decode().split(), offsets[::2], offsets[1::2]
