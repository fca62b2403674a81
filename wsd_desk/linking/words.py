"""Names are compared as bags of stems. A shipped table says what each stem weighs, and what may stand in for it."""

import gzip
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import orjson

from wsd_desk.linking.roots import glosses
from wsd_desk.paths import RESOURCES
from wsd_desk.text.spelling import ARABIC, GREEK_NAMES, american, greek_parts
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import words, words_of_each
from wsd_desk.vocabulary.terms import singular

WORD_TABLE = RESOURCES / "linker-words.json.gz"

Stems = tuple[str, ...]

_PREPOSITIONS = frozenset(["of", "in", "with", "to", "by", "for", "from", "on", "at", "due"])
_SILENT = _PREPOSITIONS | {"the", "and", "or", "an", "s", "nos"}
_NUMBERS = {roman: arabic for roman, arabic in ARABIC.items() if arabic.isdecimal() and roman != "x"} | {
    word: str(number)
    for series in ("one two three four five six", "first second third fourth fifth sixth")
    for number, word in enumerate(series.split(), 1)
}
_NO_MARKS = frozenset[str]()  # one for all phrases
_PIECES = re.compile(r"\d+|\D+")
_GLOSSED = 0.7  # the chance that a compound means what its parts do


class Phrase(NamedTuple):
    """This is a name as the linker compares it. `words` are the singular words that gave the `stems`."""

    stems: Stems
    words: tuple[str, ...]
    head: str
    marks: frozenset[str]  # numbers and letters, which tell one type from another


@lru_cache(1 << 15)
def _stemmed(word: str) -> tuple[tuple[str, str], ...]:
    """Return the singular and the stem of each piece of a word. "BRCA1" has two pieces."""
    numbered = ARABIC.get(word, word) if word[0] == "i" and len(word) > 2 else word  # "type IIb"
    return tuple([_piece(piece) for part in greek_parts(numbered) for piece in _PIECES.findall(part)])


def _piece(written: str) -> tuple[str, str]:
    piece = american(singular(written))
    return piece, _NUMBERS.get(piece) or (piece if len(piece) < 4 else stem_words([piece])[0])


def _is_mark(stem: str) -> bool:
    return len(stem) == 1 or stem.isdecimal() or stem in GREEK_NAMES


@lru_cache(1 << 14)
def phrase(text: str) -> Phrase:
    """Analyse a name. Its head is the last word before any preposition or comma: "neoplasms, breast"."""
    stems: dict[str, str] = {}
    head, closed = "", False
    for part in text.split(", "):
        for word in words(part):
            if word in _SILENT:
                closed |= bool(head) and word in _PREPOSITIONS
                continue
            for piece, stem in _stemmed(word):
                stems.setdefault(stem, piece)
                head = head if closed or _is_mark(stem) or stem == "type" else stem
        closed = bool(head)
    return Phrase(tuple(stems), tuple(stems.values()), head, frozenset(filter(_is_mark, stems)) or _NO_MARKS)


@lru_cache(1 << 13)
def stems_of(name: str) -> frozenset[str]:
    """Return just the stems of a name's `phrase`, which is quicker."""
    return frozenset(chain.from_iterable(map(_stems, words(name))))


def stems_of_each(names: list[str]) -> list[frozenset[str]]:
    return [frozenset(chain.from_iterable(map(_stems, own))) for own in words_of_each(names)]


@lru_cache(1 << 15)
def _stems(word: str) -> Stems:
    return () if word in _SILENT else tuple([stem for _, stem in _stemmed(word)])


class Word(NamedTuple):
    """These are a stem's statistics over the names of a vocabulary."""

    weight: float = 1.0  # its inverse document frequency, where an unknown stem has 1
    idle: float = 0.0  # how often a name without it means the same
    modifying: float = 0.0  # how often a name without it means something broader


class Substitute(NamedTuple):
    stems: Stems
    text: str
    probability: float  # that a name keeps its meaning


class WordTable:
    """This holds what synonyms show about words: that "renal" stands for "kidney", and "hyper" not for "hypo".

    Each value is JSON text, since few are ever read, and all of them would fill three times the memory.
    """

    def __init__(self, statistics: dict[str, str], substitutes: dict[str, str]) -> None:
        self._statistics, self._substitutes = statistics, substitutes
        self.word = lru_cache(1 << 15)(self._word)

    def _word(self, stem: str) -> Word:
        return Word(*orjson.loads(self._statistics.get(stem, "[]")))

    def substitutes(self, stems: Iterable[str]) -> list[Substitute]:
        """Return what may stand in for one or two stems, the likeliest first."""
        rows = orjson.loads(self._substitutes.get(" ".join(sorted(stems)), "[]"))
        return [Substitute(tuple(other.split()), text, chance) for other, text, chance in rows]

    def glosses(self, word: str) -> list[Substitute]:
        """Return what a word may mean by its parts: "kidney toxicity" and "kidney disease" for "nephrotoxicity"."""
        found = []
        for root, rest in glosses(word):
            others = [(each.text, each.probability) for each in self.substitutes(phrase(rest).stems)[:2]]
            for text, chance in [(rest, 1), *others]:
                found.append(
                    Substitute(phrase(f"{root} {text}").stems, f"{root} {text}", _GLOSSED * chance**0.5)
                )
        return found


@cache
def shipped_words() -> WordTable:
    return WordTable(*orjson.loads(gzip.decompress(WORD_TABLE.read_bytes())))


def forget_words() -> None:
    """Free all that this module has read and worked out."""
    for remembering in (_stemmed, phrase, stems_of, _stems, shipped_words):
        remembering.cache_clear()
