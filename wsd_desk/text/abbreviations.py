"""This module finds the abbreviations that a text defines, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from wsd_desk.records import Span
from wsd_desk.text.alignment import long_form_start

_BRACKETED = re.compile(r"[(\[（](?=((?:[^()\[\]（）]{1,200}+|[(\[][^()\[\]]{1,30}+[)\]]){1,7}+)[)\]）])")
_NAMING = (
    r"(?i:here(?:in)?after|henceforth|from\s(?:now|here)\son|herein|abbreviated|abbr(?:ev)?\.|also|commonly|known|called|termed|named|denoted"
    r"|designated|referred\sto|(?-i:as|or|the)|i\.e\.)[,:]?\s+"
)
_QUOTES = "\"'“”‘’«»"
_PART = re.compile(
    rf"\s*(?:{_NAMING})*[{_QUOTES}]?(.+?)[{_QUOTES}]?(?:\s(?:for\sshort|hereafter|henceforth))?\s*(?:[;,:][{_QUOTES}]?\s|;|$)",
    re.DOTALL,
)
_UNBRACKETED = re.compile(
    rf",\s+(?=here|hence|abbrev|or\s|also\s|known\s|commonly\s|termed\s|referred\s)(?:{_NAMING})+"
    rf"[{_QUOTES}]?([A-Z][\w-]*[A-Z\d]s?)[{_QUOTES}]?(?=[,.;]|\sfor\sshort)"
)
_GAP = re.compile(r'(?:[\s"”»\u00ad\u200b-\u200d]|(?<=[a-z]{3})[⁰¹²³⁴-⁹][⁰¹²³⁴-⁹,–⁻]*|\[[\d,– -]+\])+\Z')
_LISTED = re.compile(
    r"[,:= ](?<=[A-Z].)(?:(?<=[,:])|(?<= )(?:=|stands for)|(?<==))\s?([A-Za-z][^;.,:=()\n]{5,80})(?=[;.\n]|$)"
)
_LISTED_SHORT = re.compile(r"(?:^|(?<=[.;:]\s)|(?<=\n))[\w-]{2,10}\Z")
_NO_DEFINITION = re.compile(r"[a-z]$|[^a-zA-Z]*$|[pPnNr] ?[=<>≤]|[\d.]+ ?(?:%|±|\+/-|[mµμ]?g\b)")
_CLAUSE_END = re.compile(
    r"[.?!;:\n(\[](?:(?<=[a-z0-9)][.?!])\s+(?=[A-Z])|(?<=[;:])\s|(?<=\n)\s*\n|(?<=\s[(\[])(?=[^)\]]*$))"
)
_SHORT_FORM = re.compile(r"\[?[^\W_][^=<>%\s]*(?:\s[^=<>%\s]+)?")
_NO_SHORT_FORM = re.compile(
    r"[ivx]+|I{1,3}|IV|[\d.,-]+\s\w+|[\d.]+(?:[mµμnk]?[gl]|[cmnµμ]m|h|min|st|nd|rd|th)|\w+\s\d+[.,-][\d.,-]+|\d+[a-z]"
)
_MAX_SHORT_FORM_LENGTH = 10  # letters and digits
_MAX_LONG_FORM_LENGTH = 200  # characters before the bracket in which a long form may start


@dataclass(frozen=True, slots=True)
class Abbreviation:
    """An abbreviation is a short form and the long form that stands beside it, both as written."""

    short: str
    long: str
    short_span: Span
    long_span: Span


def definitions(text: str) -> list[Abbreviation]:
    """Find each `long form (SF)`, `SF (long form)` and `(long form, SF)` in a text, in order."""
    pairs = [pair for bracket in _BRACKETED.finditer(text) for pair in _pair(text, bracket)]
    for named in _UNBRACKETED.finditer(text):
        if (long := _long_form_before(text, named[1], named.start())) and _are_initials(
            named[1], text[slice(*long)]
        ):
            pairs.append((named.span(1), long))
    pairs += _listed(text)
    return [
        Abbreviation(text[slice(*short)], text[slice(*long)], short, long)
        for short, long in sorted(set(pairs))
    ]


def is_abbreviation(written: str, *, in_text: bool = True) -> bool:
    """Tell whether a string is written as an abbreviation: "CA", "PCa" and "mTOR" are; "cold" and "Cold" are not.

    In running text a first capital may only start a sentence, so "Ca" is one only as a listed term
    (`in_text=False`), where a phrase such as "vitamin A" is none.
    """
    if in_text:
        return not written.istitle() and written[1:] != written[1:].lower()
    return " " not in written and any(map(str.isupper, written[1:] if len(written) > 3 else written))


def _pair(text: str, bracket: re.Match[str]) -> Iterator[tuple[Span, Span]]:
    """Yield the short and the long form, if a bracket defines one."""
    if len(bracket[1]) > _MAX_LONG_FORM_LENGTH or _NO_DEFINITION.match(bracket[1]):
        return
    opening = end = bracket.start()
    if text[end - 1 : end] == " " and text[end - 2 : end - 1].isalpha():
        end -= 1
    elif gap := _GAP.search(text, max(0, end - 40), end):
        end = gap.start()
    if not end or text.count("\n", end, opening) > 1:
        return
    parts = [bracket.span(1)]
    if not bracket[1].isalnum():
        parts = [part.span(1) for part in islice(_PART.finditer(text, *bracket.span(1)), 3)]
    for number, (first, last) in enumerate(parts):
        short = text[first:last]
        if not _is_short_form(short) or (end == opening and not short[:2].isupper()):  # "poly(dA)"
            continue
        if len(short) == 1 and (number or end == opening or _is_label(text, short)):
            continue
        long = _long_form_before(text, short, end) if not number or _has_capitals(short) else None
        if long and (not number or _are_initials(short, text[slice(*long)])):
            yield (first, last), long
            return
        if number and _stands_for(short, text[slice(*parts[number - 1])]):
            yield (first, last), parts[number - 1]
            return
    if not parts:
        return
    short, inside = text[max(0, end - 30) : end].split()[-1].lstrip(_QUOTES), text[slice(*parts[0])]
    short = short if short.count("(") == short.count(")") else short.lstrip("(")
    if _stands_for(short, inside):
        yield (end - len(short), end), parts[0]
    elif len(parts) > 1 and _stands_for(inside, text[slice(*parts[1])]):
        yield parts[0], parts[1]


def _listed(text: str) -> Iterator[tuple[Span, Span]]:
    """Yield the entries of a list such as "MS, mass spectrometry; CT = computed tomography"."""
    for entry in _LISTED.finditer(text):
        short = _LISTED_SHORT.search(text, max(0, entry.start() - 10), entry.start())
        if short and _are_initials(short[0], entry[1]) and _stands_for(short[0], entry[1]):
            yield short.span(), entry.span(1)


def _long_form_before(text: str, short: str, end: int) -> Span | None:
    reach = max(0, end - _MAX_LONG_FORM_LENGTH)
    reach = max((stop.end() for stop in _CLAUSE_END.finditer(text, reach, end)), default=reach)
    first = long_form_start(short, text[reach:end])
    return None if first is None else (reach + first, end)


def _stands_for(short: str, long: str) -> bool:
    return _has_capitals(short) and _is_short_form(short) and long_form_start(short, long) == 0


def _has_capitals(short: str) -> bool:
    return sum(map(str.isupper, short)) > 1


def _are_initials(short: str, long: str) -> bool:
    """Tell whether a long form fits so closely that it needs no bracket of its own."""
    parts = long.lower().replace("-", " ").split()
    return len(parts) in range(2, len(short) + 2) and all(
        part[0] in short.lower() for part in parts if part[3:]
    )


def _is_label(text: str, letter: str) -> bool:
    """Tell whether a letter in brackets numbers an item, as its neighbours in the alphabet do."""
    return letter in "ABCD" and "(A)" in text and "(B)" in text


def _is_short_form(text: str) -> bool:
    return (
        len(text) <= 2 * _MAX_SHORT_FORM_LENGTH
        and _SHORT_FORM.fullmatch(text) is not None
        and any(map(str.isalpha, text))
        and not _NO_SHORT_FORM.fullmatch(text)
        and not (text.islower() and (" " in text or len(text) > 6 or len(text) == 1))
        and (len(text) <= _MAX_SHORT_FORM_LENGTH or sum(map(str.isupper, text)) > 2)
    )
