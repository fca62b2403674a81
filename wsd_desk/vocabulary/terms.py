"""A name or a stretch of text becomes a term here, and a term the 64-bit key that it is stored under.

A term is its words, folded, singular and in one spelling. A short form that stands alone keeps its case. A
phrase's key is a polynomial in its words' keys, so that the keys of all the phrases of a text come from a few
array operations.
"""

import re
import unicodedata
from collections.abc import Collection, Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np

from wsd_desk.text.readings import name_words
from wsd_desk.text.spelling import (
    ARABIC,
    LONG_GREEK,
    SHORT_GREEK,
    american,
    arabic,
    greek_parts,
    with_true_greek,
)
from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import fold

RULES = 2
"""This numbers the rules by which a name becomes a term. Keys that were made by other rules must be made again."""

IRREGULAR = (
    r"[^ -~]|['`+]|-(?:$|[^0-9A-Za-z])"
    rf"|[A-Z]{{2}}(?:{SHORT_GREEK})|(?i:[0-9a-z](?:{LONG_GREEK})|(?:{LONG_GREEK})[0-9a-z]"
    rf"|[^0-9a-z](?:s|{'|'.join(ARABIC)})(?:$|[^0-9a-z]))"
)
"""Unless a name matches this pattern, each of its words becomes one word of its term, whatever stands beside it."""

_UNCHANGED = """
aids alias always ascites atlas bias biceps canvas caries chaos diabetes erysipelas faeces facies
feces forceps herpes lens measles menses mumps news pancreas perhaps pons quadriceps rabies rickets scabies series
species sometimes towards triceps whereas
"""
_PLURALS = """
abuses:abuse alveoli:alveolus apices:apex appendices:appendix atria:atrium axes:axis bacilli:bacillus
bacteria:bacterium biases:bias bronchi:bronchus calculi:calculus calories:calorie calves:calf children:child
cilia:cilium cortices:cortex crises:crisis criteria:criterion dies:die echoes:echo emboli:embolus feet:foot
foci:focus fungi:fungus fuses:fuse ganglia:ganglion gases:gas geese:goose glomeruli:glomerulus halves:half
indices:index lenses:lens lice:louse loci:locus matrices:matrix men:man metastases:metastasis mice:mouse
mitochondria:mitochondrion mosquitoes:mosquito niches:niche nuclei:nucleus ova:ovum phenomena:phenomenon
potatoes:potato sera:serum spectra:spectrum stimuli:stimulus teeth:tooth testes:testis thrombi:thrombus
tomatoes:tomato villi:villus women:woman
"""
_KNOWN = {word: word for word in _UNCHANGED.split()} | dict(pair.split(":") for pair in _PLURALS.split())
_GREEK = re.compile(r"(?:ly|the|gno|teno|ycho|euro|ombo|ibro|lero|omo|yco|ato|ido)ses$")
_TAKES_ES = re.compile(r"(?:ss|x|sh|zz|[^a]ch|[eo]ach|stomach|[^aeou]us)es$")
BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2**64
_MAX_SHORT_FORM_LENGTH = 6
_AFFIXES = re.compile(r"(\(.\)-)?(.*?)(['ʼ]s)?([-+/]*)")


def singular(word: str) -> str:
    """Return the singular of a folded word, or the word itself. Curators see it, so it should be a real word."""
    if word in _KNOWN:
        return _KNOWN[word]
    if len(word) < 4 or word[-1] != "s":
        return word[:-1] if len(word) > 4 and word.endswith("ae") else word
    if word[-2] in "sui":
        return word
    if word[-2] == "e":
        if word.endswith("ies") and len(word) > 4:
            return word[:-3] + "y"
        if _GREEK.search(word):
            return word[:-2] + "is"
        if _TAKES_ES.search(word):
            return word[:-2]
    return word[:-1]


def digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=8).digest()


def key_of(text: str) -> int:
    return int.from_bytes(digest(text), "little")


def keys_of(texts: Collection[str]) -> np.ndarray:
    return np.frombuffer(b"".join(map(digest, texts)), "<u8")


def powers(base: int, count: int) -> np.ndarray:
    """Return 1, base, base², … modulo 2**64."""
    factors = np.full(count, base, np.uint64)
    factors[:1] = 1
    return np.cumprod(factors)


def forms(written: str) -> tuple[str, str]:
    """Normalise a word in two ways: as a term of its own, and as part of a phrase.

    The word may carry a sign or a possessive ending. One with a Greek letter may become several words.
    """
    if written.isascii() and written.isalnum():
        return _bare_forms(written)
    affixes = _AFFIXES.fullmatch(with_true_greek(unicodedata.normalize("NFKC", written)))
    lead, word, possessive, sign = affixes.groups("") if affixes else ("", written, "", "")
    alone, joined = _bare_forms(word)
    return lead + alone + ("'s" if possessive and not sign else sign), lead + joined + sign


def _bare_forms(written: str) -> tuple[str, str]:
    parts = greek_parts(written) if len(written) > 4 or not written.isascii() else [written]
    if len(parts) > 1:
        words = ["", *(_bare_forms(part)[1] for part in parts), ""]
        form = " ".join(arabic(*words[n : n + 3]) or words[n + 1] for n in range(len(parts)))
        return form, form
    written, tail = parts[0], parts[0][1:]
    if len(written) > 2 and (tail.islower() or tail.isdigit()):
        form = _standard(fold(written))
        return form, form
    if len(written) > 2 and written[-1] == "s" and written[-2].isupper():
        written = written[:-1]  # ICUs
    form = _standard(fold(written))
    is_short = len(written) <= _MAX_SHORT_FORM_LENGTH and not written.islower()
    return (written if is_short else form), "S" if form == "s" else form  # "protein S" has no possessive


def _standard(word: str) -> str:
    while (form := american(singular(word))) != word:
        word = form
    return word


known_forms = lru_cache(maxsize=50_000)(forms)


def may_stand_alone(written: str) -> bool:
    """Letters, numbers and stop words are not terms, though `AS` and `NO` are."""
    return len(written) > 1 and (written.isupper() or is_content(fold(written)))


def term_of_words(written: Sequence[str]) -> str:
    if len(written) == 1:
        return known_forms(written[0])[0]
    return " ".join([known_forms(word)[1] for word in written])


def term_of(text: str) -> str:
    """Return the normalised string that the mentions of a term share. The term of a term is itself."""
    return term_of_words(name_words(text)) or text.strip()


cached_term = lru_cache(1 << 16)(term_of)
"""This is for the strings of mentions, which come again and again."""


@lru_cache(1 << 15)
def term_key(term: str) -> int:
    if " " not in term:
        return key_of(term)
    key = 0
    for word in reversed(term.split(" ")):
        key = (key * BASE + term_key(word)) % 2**64
    return key
