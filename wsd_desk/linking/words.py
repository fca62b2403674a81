"""Names are compared as bags of stems. A shipped table says what each stem weighs, and what may stand in for it."""

import gzip
import re
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import orjson

from wsd_desk.paths import RESOURCES
from wsd_desk.text.spelling import SPELLED
from wsd_desk.text.stems import stem_words
from wsd_desk.text.tokens import words
from wsd_desk.vocabulary.terms import singular

WORD_TABLE = RESOURCES / "linker-words.json.gz"

Stems = tuple[str, ...]

_PREPOSITIONS = frozenset(["of", "in", "with", "to", "by", "for", "from", "on", "at", "due"])
_SILENT = _PREPOSITIONS | {"the", "and", "or", "an", "s", "nos"}
_NUMBERS = {
    word: str(number)
    for series in (
        "i ii iii iv v vi vii viii ix",
        "one two three four five six seven eight nine",
        "first second third fourth fifth sixth seventh eighth ninth",
    )
    for number, word in enumerate(series.split(), 1)
}
_PIECES = re.compile(r"\d+|\D+")
_BRITISH = re.compile(r"[ao](?=e[a-z]{2})|(?<=[a-z]{2}o)u(?=r)")  # haem-, oedema, tumour


class Phrase(NamedTuple):
    """This is a name as the linker compares it. `words` are the singular words that gave the `stems`."""

    stems: Stems
    words: tuple[str, ...]
    head: str
    marks: frozenset[str]  # numbers and letters, which tell one type from another


@lru_cache(1 << 15)
def _stemmed(word: str) -> tuple[tuple[str, str], ...]:
    """Return the singular and the stem of each piece of a word. "BRCA1" has two pieces."""
    pieces = [singular(SPELLED.get(piece, piece)) for piece in _PIECES.findall(word)]
    stems = stem_words([_NUMBERS.get(p) or _BRITISH.sub("", p).replace("sulph", "sulf") for p in pieces])
    return tuple(
        (piece, piece if len(piece) < 4 and piece not in _NUMBERS else stem)
        for piece, stem in zip(pieces, stems, strict=True)
    )


def _is_mark(stem: str) -> bool:
    return len(stem) == 1 or stem.isdecimal() or stem in ("alpha", "beta", "gamma", "delta", "kappa")


@lru_cache(1 << 15)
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
    return Phrase(tuple(stems), tuple(stems.values()), head, frozenset(filter(_is_mark, stems)))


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
    """This holds what synonyms show about words: that "renal" stands for "kidney", and "hyper" not for "hypo"."""

    def __init__(self, statistics: dict[str, list[float]], substitutes: dict[str, list[list]]) -> None:
        self._statistics, self._substitutes = statistics, substitutes
        self.word = lru_cache(1 << 15)(self._word)

    def _word(self, stem: str) -> Word:
        return Word(*self._statistics.get(stem, ()))

    def substitutes(self, stems: Iterable[str]) -> list[Substitute]:
        """Return what may stand in for one or two stems, the likeliest first."""
        rows = self._substitutes.get(" ".join(sorted(stems)), ())
        return [Substitute(tuple(other.split()), text, chance) for other, text, chance in rows]


@cache
def shipped_words() -> WordTable:
    return WordTable(*orjson.loads(gzip.decompress(WORD_TABLE.read_bytes())))
