"""This module finds the abbreviations that a text defines, after Schwartz and Hearst (2003)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from wsd_desk.records import Span

_BRACKETED = re.compile(r"(?<=\S) ?[(\[]\s*([^()\[\]]{2,150})[)\]]")
_ASIDE = re.compile(r"[;,:]\s")  # "(CT; n = 12)"
_CLAUSE_END = re.compile(r"[a-z0-9)][.?!]\s+(?=[A-Z])|[;:]\s|\s[(\[](?=[^)\]]*$)")
_SHORT_FORM = re.compile(r"[^\W_][^=<>%\s]*(?: [^=<>%\s]+)?")
_NUMERAL = re.compile(r"[ivx]+|I{2,3}")
_WORD = re.compile(r"[^\W_]+")
_CHUNK = re.compile(r"\S+")
_FUNCTION_WORDS = frozenset(
    _WORD.findall("a an and are as at by for from in is of on or s the to was were with")
)
_MAX_SHORT_FORM_LENGTH = 10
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
    return [
        Abbreviation(text[slice(*short)], text[slice(*long)], short, long)
        for bracket in _BRACKETED.finditer(text)
        for short, long in _pair(text, bracket)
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
    inside, *asides = (part.rstrip() for part in _ASIDE.split(bracket[1]))
    start, before = bracket.start(1), bracket.start()
    reach = max(0, before - _MAX_LONG_FORM_LENGTH)
    if _is_short_form(inside):
        if text[before] != " " and not inside[:2].isupper():
            return  # "poly(dA)", "gene(s)"
        reach = max((end.end() for end in _CLAUSE_END.finditer(text, reach, before)), default=reach)
        if (first := _long_form_start(inside, text[reach:before])) is not None:
            yield (start, start + len(inside)), (reach + first, before)
            return
    short = text[reach:before].rpartition(" ")[2]
    if _stands_for(short, inside):
        yield (before - len(short), before), (start, start + len(inside))
    elif asides and _stands_for(asides[0], inside):
        at = text.index(asides[0], start + len(inside))
        yield (at, at + len(asides[0])), (start, start + len(inside))


def _stands_for(short: str, long: str) -> bool:
    return _is_short_form(short) and sum(map(str.isupper, short)) > 1 and _long_form_start(short, long) == 0


def _is_short_form(text: str) -> bool:
    return (
        2 <= len(text) <= _MAX_SHORT_FORM_LENGTH
        and _SHORT_FORM.fullmatch(text) is not None
        and any(map(str.isalpha, text))
        and not _NUMERAL.fullmatch(text)
        and not (text.islower() and (" " in text or len(text) > 6))
    )


def _is_function_word(word: str) -> bool:
    """Tell whether a word only joins others, and so starts no long form."""
    return (len(word) > 1 and word.lower() in _FUNCTION_WORDS) or word == "a"


def _long_form_start(short: str, before: str) -> int | None:
    """Find where the words begin that end `before` and spell out `short`."""
    letters = [letter.lower() for letter in short if letter.isalnum()]
    chunks = [chunk.start() for chunk in _CHUNK.finditer(before)]
    if not chunks:
        return None
    earliest = chunks[-min(len(chunks), len(letters) + 5, 2 * len(letters))]
    words = list(_WORD.finditer(before, earliest))
    first = _by_initials(letters, words)
    if first is None:
        first = _by_letters(letters, words)
    if first is None:
        return None
    long = before[first:]
    if len(long) <= len(short) + 1 or short in long.split() or long.count("(") != long.count(")"):
        return None
    return first


def _by_initials(letters: list[str], words: list[re.Match[str]]) -> int | None:
    """Match one letter a word, which tells "transition temperature (TT)" from a bare "temperature"."""
    left = len(letters)
    for word in reversed(words):
        if word[0][0].lower() == letters[left - 1] and not (left == 1 and _is_function_word(word[0])):
            left -= 1
            if not left:
                return word.start()
        elif word[0] not in _FUNCTION_WORDS:
            break
    return None


def _by_letters(letters: list[str], words: list[re.Match[str]]) -> int | None:
    """Find the shortest run of words that starts with the first letter and holds the rest in order."""
    folded = [word[0].lower() for word in words]
    for first in reversed(range(len(words))):
        if folded[first][0] != letters[0] or _is_function_word(words[first][0]):
            continue
        rest = iter([(letter, at) for at in range(first, len(words)) for letter in folded[at]][1:])
        used = [first] + [next((at for found, at in rest if found == wanted), -1) for wanted in letters[1:]]
        if used[-1] >= 0:
            # A long stretch that gives no letter is a coincidence.
            gaps = (after - at for at, after in pairwise([*used, len(words)]))
            return words[first].start() if max(gaps) <= 4 else None
    return None
