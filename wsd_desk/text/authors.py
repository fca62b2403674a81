"""The names of cited authors are found here, as the Vancouver, Harvard and APA styles write them."""

import re
from functools import lru_cache

from wsd_desk.records import Span
from wsd_desk.text.stems import STOP_WORDS

_LABELS = (
    "group type class grade stage phase figure table vitamin protein factor part see like unlike recently"
)
_NO_SURNAMES = (STOP_WORDS | frozenset(_LABELS.split())) - {"he", "do", "so", "may", "an"}
_SURNAME = r"(?:[OD]['’])?[A-ZÀ-Þ][a-zß-ž][\w-]*"
_PARTICLES = r"(?:(?:van|von|de|der|den|di|da|del|le|la)\s){0,2}"
_DOTTED = r"[A-Z]\.(?:[ -]?[A-Z]\.){0,2}"
_AND = r"(?:,?\s(?:and|&)\s)"
_NEXT = rf"(?:{_AND}|[,;]\s){_PARTICLES}"
_ET_AL = r"(?:,?\s(?:et\.?\sal\b|(?:and|&)\s(?:colleagues|co-?workers|associates)\b))"
_YEAR = r"(?:(?:1[89]|20)\d\d[a-z]?|in\spress)"
_DATED = rf"(?:[.,]?\s[(\[]{_YEAR}(?:[,:;][^()]{{1,20}})?[)\]])"
_IN_BRACKETS = rf"(?:,?\s{_YEAR}(?:[;)\]]|[,:]\s?(?:pp?\.|\d|[A-Z][a-z]+,?\s[12]\d{{3}})))"
_THEN_A_YEAR = rf"(?=[.:,](?s:.){{0,300}}?\b{_YEAR}(?:\s[A-Z][a-z]{{2}}[\s\d]*)?[;:.)])"
_VANCOUVER = rf"{_SURNAME}\s[A-Z]{{1,3}}\b(?!-)(?:\sJr\b)?"
_APA = rf"(?:{_SURNAME},?\s{_DOTTED}|{_DOTTED}\s?{_PARTICLES}{_SURNAME})"
_SURNAMES = rf"{_SURNAME}(?:(?:,\s{_PARTICLES}{_SURNAME}){{0,5}}{_AND}{_PARTICLES}{_SURNAME})?"
_AFTER_OPENING = (
    r"(?:(?<=[(\[])|(?<=;\s)|(?<=\d{4},\s)|(?<=see\s)|(?<=e\.g\.\s)|(?<=e\.g\.,\s)|(?<=cf\.\s)|(?<=in\s))"
)
_STYLES = [
    rf"{_VANCOUVER}(?:{_NEXT}{_VANCOUVER}){{0,30}}(?:{_ET_AL}|{_DATED}|{_IN_BRACKETS})",
    rf"{_VANCOUVER}(?:{_NEXT}{_VANCOUVER}){{1,30}}{_THEN_A_YEAR}",
    rf"{_VANCOUVER}(?:,\s{_PARTICLES}{_VANCOUVER}){{2,30}}(?=[.:])",
    rf"(?:(?<=\d\.\s)|(?<=\d\]\s)|(?<=[(\[])|(?m:^)){_VANCOUVER}(?=\.\s[^\n]{{0,300}}?\b{_YEAR}[^\n.]{{0,8}};\s?\d)",
    rf"{_APA}(?:{_NEXT}{_APA}){{0,30}}(?:{_ET_AL}|{_DATED}|{_IN_BRACKETS})",
    rf"{_APA}(?:{_NEXT}{_APA}){{1,30}}{_THEN_A_YEAR}",
    rf"{_AFTER_OPENING}(?:[A-Z]{{1,3}}\s{_SURNAME}{_ET_AL}|(?<!in\s){_SURNAMES}{_IN_BRACKETS})",
    rf"{_SURNAME}{_ET_AL}",
    rf"{_SURNAME},\s[A-Z]{{1,3}}(?:{_NEXT}{_SURNAME},\s[A-Z]{{1,3}}){{1,30}}(?:{_ET_AL}|{_DATED})",
    rf"{_SURNAMES}(?:['’]s)?{_DATED}",
    rf"(?:Drs?|Prof|Professor)\.?\s(?:{_DOTTED}\s?)?{_SURNAME}",
]
_SIGNS = (
    re.compile(
        r"[12](?<!\d\d)(?:[89]|0)\d\d[a-z]?(?:[;)\]]|[,:.]\s?[p\d]|\.?$|\s[A-Z][a-z]{2}[\s\d]*;)",
        re.MULTILINE,
    ),
    re.compile(r", [A-Z][\w'’-]+,? [A-Z]{1,3}[,.:]"),
)
_CUES = (
    "et al",
    "et. al",
    "et\nal",
    "et\u00a0al",
    "colleagues",
    "in press",
    "-workers",
    "coworkers",
    "and associates",
    "Dr.",
    "Dr ",
    "Drs",
    "Prof.",
    "Professor",
)
_LIKE_AN_AUTHOR = re.compile(
    r"[A-ZÀ-Þ](?:(?<=Dr\. .)|(?<=Dr .)|(?<=of\. .)|(?<=sor .)"
    r"|[\w'’-]*(?:[.,;]?\s(?:et\b|in press|and (?:[A-Z]|co|as|[vd])|&|[A-ZÀ-Þ]|[(\[]?[12]\d{3}|v[ao]n |de)|[:.]\s*$|:))"
)
_NAME_AND_YEAR = re.compile(r"\w+ \(\d+\)")
_TITLE_BEFORE = re.compile(r"\b([A-Z][a-z]+) $")


@lru_cache(maxsize=1)
def _cited() -> re.Pattern[str]:
    return re.compile(rf"[A-ZÀ-Þ](?<![\w-].)(?<=(?=({'|'.join(_STYLES)})).)")


def may_be_author(text: str, start: int) -> bool:
    """Tell quickly whether the word at an offset is written as a surname or initials among cited authors are."""
    return _LIKE_AN_AUTHOR.match(text, start) is not None


def cited_authors(text: str) -> list[Span]:
    """Find the stretches of a text that name cited authors. They may overlap."""
    if not (any(cue in text for cue in _CUES) or any(sign.search(text) for sign in _SIGNS)):
        return []
    return [found.span(1) for found in _cited().finditer(text) if _starts_with_a_name(text, found)]


def _starts_with_a_name(text: str, found: re.Match[str]) -> bool:
    """Tell "As Lead (2019) showed" from "In MS (2019)" and "Beck Depression Inventory (1996)"."""
    if found[1].split()[0].rstrip(",").lower() in _NO_SURNAMES:
        return False
    before = _TITLE_BEFORE.search(text, max(0, found.start() - 30), found.start())
    return not before or before[1].lower() in _NO_SURNAMES or not _NAME_AND_YEAR.fullmatch(found[1])
