"""This module says where a text uses the short forms that it defines, and what each stands for there."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from functools import lru_cache

from wsd_desk.iterables import grouped
from wsd_desk.records import Span
from wsd_desk.text.abbreviations import Abbreviation, definitions
from wsd_desk.text.stems import STOP_WORDS
from wsd_desk.text.tokens import tokenize, unbroken

_MAX_LENGTH = 24  # characters of a short form, with any spaces around its hyphens
_MAX_WORDS = 8
_HYPHEN = re.compile(r" - |[-‐‑–]|['’](?=s$)")
_SIGNS = {"+": "+", "-": "-", "−": "-"}
_SENTENCE_START = re.compile(r"^|(?<=[.:?!]\s)|(?<=\n)")
_OTHER_LETTER = re.compile(  # a statistic, an initial, a genus or the article
    r".(?:\s?[=<>≤≥]|[ -]?values?|\s(?:less|greater) than|\.\s?[a-z]|\.[A-Z]|\(\d)|(?:^|(?<=[.:?!]\s)|(?<=\n))A\s"
)
_LETTERED = re.compile(
    r"(?:\d\s?|°\s?|[/.]|(?i:degrees|vitamin|hepatitis|protein|type|class|kinase|cytochrome)\s)$"
)


def definition_at(text: str, span: Span) -> Abbreviation | None:
    """Return the definition of the short form at a span: the last one before it, or else the first.

    Case counts, but for a sentence's first capital. A plural ending and punctuation do not.
    """
    if span[1] - span[0] > _MAX_LENGTH or not (defined := _defined(text)):
        return None
    if not (found := defined.get(_key_of(text[span[0] : span[1]]))):
        return None
    before = bisect_right(found, span[0], key=lambda one: min(one.short_span[0], one.long_span[0]))
    return found[max(before - 1, 0)]


def long_form(text: str, span: Span) -> str | None:
    """Return what a text says that the short form at a span stands for, on one line."""
    found = definition_at(text, span)
    return " ".join(unbroken(found.long).split()) if found else None


@lru_cache(maxsize=64)  # each use of a short form asks for the same long form
def expanded(text: str, span: Span, depth: int = 2) -> str:
    """Return the words at a span on one line, with each short form that the text defines replaced by its long form.

    A long form may hold a short form itself, as in "adult-onset GLD (AO-GLD)", to this `depth`.
    """
    pieces, done, inside = [], span[0], short_forms_in(text, span) if depth else ()
    for start, end in sorted(inside, key=lambda use: (use[0], -use[1])):
        if start >= done and end <= span[1] and (found := definition_at(text, (start, end))):
            is_spelled_out = span[0] <= found.long_span[0] and found.long_span[1] <= span[1]
            pieces += [text[done:start], "" if is_spelled_out else expanded(text, found.long_span, depth - 1)]
            done = end
    return " ".join(unbroken("".join([*pieces, text[done : span[1]]])).replace("()", "").split())


def short_forms_in(text: str, span: Span) -> tuple[Span, ...]:
    """Return the uses of defined short forms that start within a span."""
    uses = short_form_spans(text)
    return uses and uses[bisect_left(uses, (span[0], 0)) : bisect_left(uses, (span[1], 0))]


@lru_cache(maxsize=256)
def short_form_spans(text: str) -> tuple[Span, ...]:
    """Find every use of the short forms that a text defines, in order. Two may overlap, as "IL" and "IL-2" do."""
    if not (defined := _defined(text)):
        return ()
    tokens = tokenize(text)
    written, starts, ends = tokens.written, tokens.starts, tokens.ends
    shorts = {one.short for found in defined.values() for one in found}
    spellings = {_letters(short) for short in shorts} | {key.rstrip("+-") for key in defined}
    spellings |= {spelling.capitalize() for spelling in spellings if spelling.islower()}
    beginnings = {f"{spelling}s"[:length] for spelling in spellings for length in range(1, len(spelling) + 2)}
    spans = {one.short_span for found in defined.values() for one in found}
    for first in [n for n, word in enumerate(written) if word in beginnings]:
        joined, start = "", starts[first]
        for last in range(first, min(first + _MAX_WORDS, len(written))):
            joined += written[last]
            if joined not in beginnings:
                break
            # A short form may end in a bracket, a stop or a sign, as "FEV(1)", "D.A.O." and "CS+" do.
            whole = [
                s
                for s in shorts
                if not s[-1].isalnum() and _letters(s) == joined and text.startswith(s, start)
            ]
            end = start + max(map(len, whole)) if whole else ends[last]
            if (found := defined.get(_key_of(text[start:end]))) and _is_use(text, start, end, found):
                spans.add((start, end))
    return tuple(sorted(spans))


def _is_use(text: str, start: int, end: int, found: list[Abbreviation]) -> bool:
    """Tell a use from what only has its letters: "A, D" from "AD", or "P < 0.05" from "P" for progesterone."""
    written = text[start:end]
    if len(written) == 1:
        return not _OTHER_LETTER.match(text, start) and not _LETTERED.search(text, max(0, start - 12), start)
    if written.lower() in STOP_WORDS and not written.isupper():  # "arsenic (As)"
        return any(one.short == written != written.lower() for one in found) and not _SENTENCE_START.match(
            text, start
        )
    if any(one.short == written for one in found):
        return True
    plain = _HYPHEN.sub("", unbroken(written))
    return plain.isalnum() or (
        plain.replace(" ", "").isalnum() and any(not one.short.isalpha() for one in found)
    )


@lru_cache(maxsize=1024)  # as many as `suggest` ranks together
def _defined(text: str) -> Mapping[str, list[Abbreviation]]:
    return grouped((_key_of(one.short), one) for one in definitions(text))


@lru_cache(maxsize=4096)
def _letters(short: str) -> str:
    return short if short.isalnum() else "".join(tokenize.__wrapped__(short).written)


@lru_cache(maxsize=20_000)
def _key_of(short: str) -> str:
    """Give the spellings of a short form one key. A sign at its end is part of it."""
    letters, sign = _letters(short), _SIGNS.get(short.rstrip(")")[-1:], "")
    if len(letters) > 2 and letters[-1] == "s" and not letters[-2].islower():
        letters = letters[:-1]
    return (letters.lower() if len(letters) > 2 and letters[1:].islower() else letters) + sign
