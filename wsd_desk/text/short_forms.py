"""This module says where a text uses the short forms that it defines, and what each stands for there."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from functools import lru_cache

from wsd_desk.iterables import grouped
from wsd_desk.records import Span
from wsd_desk.text.abbreviations import Abbreviation, definitions
from wsd_desk.text.tokens import tokenize, unbroken

_MAX_LENGTH = 24  # characters of a short form, with any spaces around its hyphens
_MAX_WORDS = 6
_JOINS = re.compile(r"[-‐‑–]?|\s?[-‐‑–/.,&'’()]{0,2}\s?")


def definition_at(text: str, span: Span) -> Abbreviation | None:
    """Return the definition of the short form at a span: the last one before it, or else the first.

    Case counts, but for a sentence's first capital. A plural ending and punctuation do not.
    """
    if span[1] - span[0] > _MAX_LENGTH or not (defined := _defined(text)):
        return None
    found = defined.get(_key("".join(tokenize.__wrapped__(text[slice(*span)]).written)), ())
    before = [one for one in found if min(one.short_span[0], one.long_span[0]) <= span[0]]
    return before[-1] if before else next(iter(found), None)


def long_form(text: str, span: Span) -> str | None:
    """Return what a text says that the short form at a span stands for, on one line."""
    found = definition_at(text, span)
    return " ".join(unbroken(found.long).split()) if found else None


def expanded(text: str, span: Span) -> str:
    """Return the words at a span on one line, with each short form that the text defines replaced by its long form."""
    pieces, done, uses = [], span[0], short_form_spans(text)
    inside = uses[bisect_left(uses, (span[0], 0)) : bisect_left(uses, (span[1], 0))]
    for start, end in sorted(inside, key=lambda use: (use[0], -use[1])):
        if start >= done and end <= span[1] and (found := definition_at(text, (start, end))):
            is_spelled_out = span[0] <= found.long_span[0] < span[1]
            pieces += [text[done:start], "" if is_spelled_out else found.long]
            done = end
    return " ".join(unbroken("".join([*pieces, text[done : span[1]]])).replace("()", "").split())


@lru_cache(maxsize=256)
def short_form_spans(text: str) -> tuple[Span, ...]:
    """Find every use of the short forms that a text defines, in order. Two may overlap, as "IL" and "IL-2" do."""
    if not (defined := _defined(text)):
        return ()
    tokens = tokenize(text)
    written, starts, ends = tokens.written, tokens.starts, tokens.ends
    beginnings = {
        form[:length]
        for key in defined
        for form in (f"{key}s", f"{key[0].upper()}{key[1:]}s")
        for length in range(1, len(form) + 1)
    }
    as_defined = {one.short for found in defined.values() for one in found}
    spans = set()
    for first in [n for n, word in enumerate(written) if word in beginnings]:
        joined, start = "", starts[first]
        for last in range(first, min(first + _MAX_WORDS, len(written))):
            joined += written[last]
            if joined not in beginnings or (
                last > first and not _JOINS.fullmatch(text, ends[last - 1], starts[last])
            ):
                break
            if (found := defined.get(_key(joined))) and _is_use(text, start, ends[last], found):
                whole = [
                    one
                    for one in as_defined
                    if len(one) > ends[last] - start and _key_of(one) == _key(joined)
                ]
                ending = next(
                    (one for one in whole if text.startswith(one, start) and not one[-1].isalnum()), ""
                )
                spans.add((start, start + len(ending) if ending else ends[last]))
    return tuple(sorted(spans))


def _is_use(text: str, start: int, end: int, found: list[Abbreviation]) -> bool:
    """Tell a use from what only has its letters: "A, D" from "AD", or the word "As" from the plural of "A"."""
    written = text[start:end]
    if written.isalnum():
        return len(written) > 2 or any(_key_of(one.short) == written or one.short == written for one in found)
    return any(" " in one.short for one in found) or " " not in written.replace(" - ", "")


@lru_cache(maxsize=256)
def _defined(text: str) -> Mapping[str, list[Abbreviation]]:
    return grouped((_key_of(one.short), one) for one in definitions(text))


@lru_cache(maxsize=4096)
def _key_of(short: str) -> str:
    return _key("".join(tokenize.__wrapped__(short).written))


def _key(letters: str) -> str:
    if len(letters) > 2 and letters[-1] == "s":
        letters = letters[:-1]
    return letters.lower() if len(letters) > 2 and letters[1:].islower() else letters
