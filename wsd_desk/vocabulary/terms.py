"""A name or a stretch of text becomes a term here, and a term the 64-bit key that it is stored under.

A term is its words, folded and singular. A short form that stands alone keeps its case. A phrase's key is a
polynomial in its words' keys, so that the keys of all the phrases of a text come from a few array operations.
"""

import re
from collections.abc import Collection, Sequence
from hashlib import blake2b

import numpy as np

from wsd_desk.text.stems import is_content
from wsd_desk.text.tokens import fold, tokenize

_UNCHANGED = """
aids alias always ascites atlas bias biceps canvas caries chaos diabetes erysipelas faeces facies
feces forceps herpes lens measles menses mumps news pancreas perhaps pons quadriceps rabies rickets scabies series
species sometimes towards triceps whereas
"""
_IRREGULAR = """
abuses:abuse alveoli:alveolus apices:apex appendices:appendix atria:atrium axes:axis bacilli:bacillus
bacteria:bacterium biases:bias bronchi:bronchus calculi:calculus calories:calorie calves:calf children:child
cilia:cilium cortices:cortex crises:crisis criteria:criterion dies:die echoes:echo emboli:embolus feet:foot
foci:focus fungi:fungus fuses:fuse ganglia:ganglion gases:gas geese:goose glomeruli:glomerulus halves:half
indices:index lenses:lens lice:louse loci:locus matrices:matrix men:man metastases:metastasis mice:mouse
mitochondria:mitochondrion mosquitoes:mosquito niches:niche nuclei:nucleus ova:ovum phenomena:phenomenon
potatoes:potato sera:serum spectra:spectrum stimuli:stimulus teeth:tooth testes:testis thrombi:thrombus
tomatoes:tomato villi:villus women:woman
"""
_KNOWN = {word: word for word in _UNCHANGED.split()} | dict(pair.split(":") for pair in _IRREGULAR.split())
_GREEK = re.compile(r"(?:ly|the|gno|teno|ycho|euro|ombo|ibro|lero|omo|yco|ato|ido)ses$")
_TAKES_ES = re.compile(r"(?:ss|x|sh|zz|[^a]ch|[eo]ach|stomach|[^aeou]us)es$")
BASE = 0x9E3779B97F4A7C15  # odd, so it has an inverse modulo 2**64
_MAX_SHORT_FORM_LENGTH = 6

SPELLED = dict(
    zip("αβγδεκλω", ["alpha", "beta", "gamma", "delta", "epsilon", "kappa", "lambda", "omega"], strict=True)
)
"""Abstracts write "TNF-α" where vocabularies write "TNF-alpha"."""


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
    """Normalise a word in two ways: as a term of its own, and as part of a phrase."""
    tail = written[1:]
    if len(written) > 2 and (tail.islower() or tail.isdigit()):
        form = singular(fold(written))
        return form, form
    if len(written) > 2 and written[-1] == "s" and written[-2].isupper():
        written = written[:-1]  # ICUs
    form = singular(fold(written))
    is_short = len(written) <= _MAX_SHORT_FORM_LENGTH and not written.islower()
    return (written if is_short else form), SPELLED.get(form, form)


def may_stand_alone(written: str) -> bool:
    """Letters, numbers and stop words are not terms, though `AS` and `NO` are."""
    return len(written) > 1 and (written.isupper() or is_content(fold(written)))


def term_of_words(written: Sequence[str]) -> str:
    if len(written) == 1:
        return forms(written[0])[0]
    return " ".join([forms(word)[1] for word in written])


def term_of(text: str) -> str:
    """Return the normalised string that the mentions of a term share."""
    return term_of_words(tokenize.__wrapped__(text).written) or text.strip()


def term_key(term: str) -> int:
    key = 0
    for word in reversed(term.split(" ")):
        key = (key * BASE + key_of(word)) % 2**64
    return key


RULES = 1
"""Add one whenever a name's term changes. Vocabularies are then indexed again."""

IRREGULAR = r"[^\x00-\x7f]"
"""The term of a name that matches this may be more than its words' `forms`."""
