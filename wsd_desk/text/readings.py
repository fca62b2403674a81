"""A text can be read as words in more than one way, and a name that it mentions may fit any of them.

"HER2+" is the name `HER2+` if there is one, and else `HER2`. "connexin43" is a name, or a word with a number glued
to it. A hyphen at a line's end broke a word, or joined two.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from wsd_desk.records import Span
from wsd_desk.text.spelling import ARABIC, GREEK_NAMES, arabic
from wsd_desk.text.tokens import Tokens, tokenize, word_breaks

MAX_WORDS = 12
"""A longer name can be looked up and searched for, but is not found in text."""

NO_WORD = ""
"""This stands between words that make no phrase together."""

_INSIDE = -1  # the offset of a break in a word, where no name starts or ends
_APOSTROPHE = re.compile(r" ?['’‘`´′׳] ?")
_LETTER_S = re.compile(  # where "s" is a letter of a name, as in "protein s deficiency"
    r"(?:\w*protein|ha?emoglobin|glutathione|cathepsin|\w\w+ase|antigen|vitamin|substance|and|the|with|per)s? s"
    r"|\w+ s (?:\d|isomer|adenosyl|(?:methyl)?transferase|oxide|phase|cerevisi)"
)
_NUMBERS = frozenset(ARABIC.values())
_MARKED = frozenset({"s", *ARABIC})
_PLAIN = re.compile(r"[A-Za-z0-9]++(?:(?:[ -]|, )[A-Za-z0-9]++)*+")  # a name with no sign or apostrophe
_SIGN = re.compile(
    r"[-+(−–‐‑⁺⁻](?:(?<=\()[-+−–±]\)(?:(?<=[^\W_]...)|-(?=[^\W_]))"
    r"|(?<=[^\W_].)(?<!\()(?:/[-+−–](?! ?\d)|(?<=[+⁺⁻−])(?!/[-−])|(?![^\s,.;:)\]/])))"
)
_SUSPENDED = re.compile(
    r"[ \t]*[\r\n]\s*\w|(?:[,/] ?[\w-]+-){0,4}(?:,? (?:and|or|to|and/or|versus|vs\.?) |, |/)\w+-\w"
)
_PLAIN_SIGNS = str.maketrans("−–‐‑⁺⁻", "----+-", "()")
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_GLUED = re.compile(
    rf"[0-9{_RAISED}](?:(?<=[a-z]{{4}}\d)\d{{0,2}}|(?<=[^\W{_RAISED}][{_RAISED}])[{_RAISED}]*)(?![^\W_])"
)

_Word = tuple[str, int, int]
_Edits = Mapping[int, list[_Word]]


class Reading(NamedTuple):
    """A reading is a run of words with their offsets. Callers must not change the lists.

    The first reading of a text has all of it. The others have the words around the positions that are `special`,
    and only a phrase that holds one of these is theirs.
    """

    written: list[str]
    starts: list[int]
    ends: list[int]
    special: frozenset[int] = frozenset()

    def has_phrase(self, first: int, last: int) -> bool:
        """Tell whether the words from `first` to `last` are a phrase that this reading adds."""
        if not self.special:
            return True
        if self.special.isdisjoint(range(first, last + 1)) or _INSIDE in (
            self.starts[first],
            self.ends[last],
        ):
            return False
        # A name may end before a possessive, and a roman numeral follows the word that it numbers.
        ends_in_possessive = first < last and self.written[last].endswith("'s")
        return not ends_in_possessive and not (first in self.special and self.written[first] in _NUMBERS)


def name_words(name: str) -> list[str]:
    """Return the words of a name, with their signs and possessive endings, and with arabic numerals."""
    if _PLAIN.fullmatch(name):
        written = name.replace("-", " ").replace(",", "").split()
        if len(written) == 1 or _MARKED.isdisjoint(map(str.lower, written)):
            return written
    tokens = tokenize.__wrapped__(name)
    edits = _name_edits(name, tokens, _possessives(name, tokens))
    return _edited(tokens, edits).written if edits else tokens.written


@lru_cache(maxsize=64)
def readings(text: str) -> tuple[Reading, ...]:
    """Return the plain words of a text, without possessive endings or reference numbers, and any other readings."""
    tokens = tokenize(text)
    possessives, glued = _possessives(text, tokens), dict(_without_numbers(text, tokens))
    dropped: _Edits = {n: [] for n in possessives}
    plain = _edited(tokens, {**glued, **dropped})
    named = {n: [_word(tokens, n)] for n in glued} | _name_edits(text, tokens, possessives)
    others = [_around(tokens, edits, dropped) for edits in (named, _halves(text, tokens)) if edits]
    return plain, *others


def with_brackets(text: str, span: Span) -> Span:
    """Widen a phrase to the bracket that it lacks, as "IL)-6" does in "interleukin (IL)-6"."""
    start, end = span
    unclosed = text.count("(", start, end) - text.count(")", start, end)
    return start - (unclosed < 0 and text.endswith("(", 0, start)), end + (
        unclosed > 0 and text.startswith(")", end)
    )


def _word(tokens: Tokens, position: int) -> _Word:
    return tokens.written[position], tokens.starts[position], tokens.ends[position]


def _edited(tokens: Tokens, edits: _Edits) -> Reading:
    if not edits:
        return Reading(tokens.written, tokens.starts, tokens.ends)
    written, starts, ends = tokens.written.copy(), tokens.starts.copy(), tokens.ends.copy()
    for n in sorted(edits, reverse=True):
        written[n : n + 1] = [word for word, _, _ in edits[n]]
        starts[n : n + 1] = [start for _, start, _ in edits[n]]
        ends[n : n + 1] = [end for _, _, end in edits[n]]
    return Reading(written, starts, ends)


def _around(tokens: Tokens, edits: _Edits, dropped: _Edits) -> Reading:
    """Read the stretches of a text from which a phrase can reach an edited word."""
    count, words, special, done = len(tokens.words), list[_Word](), set[int](), 0
    for position in sorted(edits):
        if (first := position - MAX_WORDS + 1) > done:
            words.append((NO_WORD, 0, 0))
        for n in range(max(first, done), done := min(position + MAX_WORDS, count)):
            if n in edits:
                special.update(range(len(words), len(words) + len(edits[n])))
                words += edits[n]
            elif n not in dropped:
                words.append((tokens.written[n], tokens.starts[n], tokens.ends[n]))
    written, starts, ends = map(list, zip(*words, strict=True))
    return Reading(written, starts, ends, frozenset(special))


def _possessives(text: str, tokens: Tokens) -> list[int]:
    """Find each "s" that is a possessive ending. Some corpora, and terms that were stored, lack its apostrophe."""
    found, n = [], -1
    for _ in range(tokens.words.count("s")):
        n = tokens.words.index("s", n + 1)
        before = tokens.words[n - 1] if n else ""
        gap = text[tokens.ends[n - 1] : tokens.starts[n]]
        if len(before) > 1 and (
            _APOSTROPHE.fullmatch(gap)
            or (
                (gap, tokens.written[n]) == (" ", "s")
                and len(before) > 2
                and before.isalpha()
                and not _LETTER_S.match(" ".join(tokens.words[n - 1 : n + 2]))
            )
        ):
            found.append(n)
    return found


def _name_edits(text: str, tokens: Tokens, possessives: list[int]) -> dict[int, list[_Word]]:
    words, edits = tokens.words, dict[int, list[_Word]]()
    if not _MARKED.isdisjoint(words):
        for n in [n for n, word in enumerate(words) if word in ARABIC and n]:
            before = words[n - 2] if n - 1 in possessives else words[n - 1]
            if number := arabic(before, words[n], "".join(words[n + 1 : n + 2])):
                edits[n] = [(number, tokens.starts[n], tokens.ends[n])]
        for n in possessives:
            word, start, _ = edits.get(n - 1, [_word(tokens, n - 1)])[0]
            edits[n - 1], edits[n] = [(f"{word}'s", start, tokens.ends[n])], []
    for sign in _SIGN.finditer(text):
        leads = sign[0].endswith(")-")
        at = sign.end() if leads else sign.start() - 1
        for n in tokens.covering((at, at + 1)):
            for word, start, end in edits.get(n, [_word(tokens, n)]):
                if leads:
                    edits[n] = [(f"({sign[0][1].translate(_PLAIN_SIGNS)})-{word}", sign.start(), end)]
                elif _is_sign(text, words[n], sign):
                    edits[n] = [(word + sign[0].translate(_PLAIN_SIGNS), start, sign.end())]
    return edits


def _is_sign(text: str, word: str, sign: re.Match[str]) -> bool:
    """Tell the signs of "HER2-" and "CD4+CD25+" from the hyphen of "ER- and PR-positive" and the plus of a sum."""
    is_symbol = len(word) <= 5 or not word.isalpha() or word in GREEK_NAMES
    if text[sign.end() : sign.end() + 1].isalnum():
        return is_symbol and not word.isdigit()
    if sign[0] in "-–‐‑":
        return is_symbol and not _SUSPENDED.match(text, sign.end())
    return "±" not in sign[0] and (is_symbol or "+" in sign[0].translate(_PLAIN_SIGNS))


def _without_numbers(text: str, tokens: Tokens) -> Iterator[tuple[int, list[_Word]]]:
    """Part each word from a number at its end. A raised one is a reference, and any other may be part of a name."""
    for number in _GLUED.finditer(text):
        for n in tokens.covering(number.span()):
            word, raised = tokens.written[n][: -len(number[0])], number[0][0] in _RAISED
            if raised or (word.isalpha() and (word.islower() or (word.istitle() and len(word) > 5))):
                rest = NO_WORD if raised else number[0]
                yield n, [(word, tokens.starts[n], number.start()), (rest, *number.span())]


def _halves(text: str, tokens: Tokens) -> _Edits:
    """Read each broken word as two."""
    edits = {}
    for start, end in word_breaks(text):
        for n in tokens.covering((start, end)):
            first, last = tokens.span(n)
            if text[first:start] + text[end:last] == tokens.written[n]:
                edits[n] = [(text[first:start], first, _INSIDE), (text[end:last], _INSIDE, last)]
    return edits
