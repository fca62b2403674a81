"""Some words spell a term and are none where they stand: part of a hyphenated name, a cited author or "Fig. 3"."""

import re
from functools import lru_cache

from wsd_desk.records import Span
from wsd_desk.text.authors import cited_authors, may_be_author
from wsd_desk.text.spelling import ARABIC, GREEK_NAMES, greek_parts
from wsd_desk.text.tokens import fold

_HYPHENS = ("-", "‐", "‑", "–")
_JOINING = frozenset({*_HYPHENS, ")"})
_WORD_AFTER = re.compile(r"\)?[-‐‑–](?:\r?\n)?([^\W_]+)")
_WORD_BEFORE = re.compile(r"([^\W_]+)[-‐‑–]$")
_AFTER_A_DASH = re.compile(r"a [a-z]|[\d.]+(?:%|[ -]?(?:[mµμnk]?[gl]|mm|h|min|day|week|month|year)s?\b)")
_CODE = re.compile(r"[^\W\d]{0,2}\d+[^\W\d]?\d*|[^\W\d]|kb")  # "6", "L1", "2R", "B", and "kB" for "κB"
_PARTICLES = frozenset({"up", "out", "off", "down", "over", "in", "on"})
_BOUND = """
auto bi bio co counter cross de double down extra half hyper hypo immuno in macro micro mid mis off on out over re semi
sub super triple un under up
"""
_FORMS_A_WORD = frozenset(_BOUND.split())
_COMPOUNDS = """
base-line base-pair break-through case-control cell-line colour-blind color-blind dose-response end-point end-stage
face-to first-line first-pass front-line germ-line gold-standard head-to ice-cold knock-out life-long life-span
life-style light-weight
long-term mass-spectrometric open-label placebo-control second-line short-term side-effect single-blind state-of
steady-state third-line to-face to-head well-being whole-body wild-type
"""
_FIXED = frozenset(tuple(compound.split("-")) for compound in _COMPOUNDS.split())
_ISOMERS = frozenset("dlrsDLRS")
_POINTER_WORDS = "fig figs figure figures table tables tab eq eqs equation equations ref refs scheme"
_POINTERS = frozenset(_POINTER_WORDS.split())
_NUMBERED = re.compile(r"\.?\s?[(\[]?(?:[SEA]?\d|[IVX]+\b)")


class NonTerms:
    """This holds the spans of a text that are no mentions, whatever they spell."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __contains__(self, span: Span) -> bool:
        text, (start, end) = self._text, span
        if text[end : end + 1] in _JOINING and _starts_a_name(text, start, end):
            return True
        if text[start - 1] in _HYPHENS and _ends_a_name(text, start, end):
            return True
        if _points(text, start, end):
            return True
        if text[start].islower() or not may_be_author(text, start):
            return False
        return any(first <= start < last for first, last in _authors(text))


_authors = lru_cache(maxsize=8)(cited_authors)


def _points(text: str, start: int, end: int) -> bool:
    """Tell "Fig. 3a" and "Table II" from the fruit, and from "REF 1" or "EQ 5D", which may be short forms."""
    written = text[start:end]
    is_short_form = written.isupper() and not written.startswith(("FIG", "TABLE"))
    return written.lower() in _POINTERS and not is_short_form and _NUMBERED.match(text, end) is not None


def _starts_a_name(text: str, start: int, end: int) -> bool:
    """Tell "NF-κB", "PD-1" and "scale-up" from "stress-induced" and "PET-CT"."""
    if not (after := _WORD_AFTER.match(text, end)):
        return False
    own, word = fold(text[start:end]), fold(after[1])
    if word in _PARTICLES or (own, word) in _FIXED:
        return (
            own.isalpha() and not text[start:end].isupper() and not text.startswith(_HYPHENS, after.end())
        ) or (own, word) in _FIXED
    if own in _FORMS_A_WORD and not text[start:end].isupper():
        return True
    is_code = _CODE.fullmatch(word) or word in ARABIC or fold(greek_parts(after[1])[0]) in GREEK_NAMES
    return bool(is_code) and word != "tau" and not _AFTER_A_DASH.match(text, after.start(1))


def _ends_a_name(text: str, start: int, end: int) -> bool:
    """Tell "double-blind", "5-HT" and "T-wave" from "post-stroke", "12-lead" and "LC-MS"."""
    if not (before := _WORD_BEFORE.search(text, max(0, start - 16), start)):
        return False
    written, word = text[start:end], fold(before[1])
    is_short_form = len(written) <= 2 or not written[1:].islower()
    if word.isdigit():
        return is_short_form and written.isalnum() and not text.endswith(_HYPHENS, 0, before.start())
    if len(word) == 1 or fold(greek_parts(before[1])[0]) in GREEK_NAMES:
        is_own_word = not text.endswith((*_HYPHENS, "]", ")"), 0, before.start())
        return is_own_word and word != "tau" and (is_short_form or before[1] not in _ISOMERS)
    if (word, fold(written).removesuffix("s")) in _FIXED or (word, fold(written)) in _FIXED:
        return True
    return word in _FORMS_A_WORD and not is_short_form and not before[1].isupper()
