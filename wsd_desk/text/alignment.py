"""A short form is aligned here with the words that may spell it out."""

import re
from collections import Counter
from functools import lru_cache
from math import inf
from typing import NamedTuple

from wsd_desk.text.spelling import ARABIC, LONG_GREEK, SPELLED
from wsd_desk.text.tokens import fold, tokenize

_FUNCTION_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "are",
        "as",
        "at",
        "by",
        "for",
        "from",
        "in",
        "is",
        "of",
        "on",
        "or",
        "s",
        "the",
        "to",
        "was",
        "were",
        "with",
    ]
)
_NUMBERS = (
    "one two three four five six seven eight nine",
    "first second third fourth fifth sixth seventh eighth ninth",
)
_SYMBOLS = {"sodium": "na", "potassium": "k", "iron": "fe", "lead": "pb", "silver": "ag", "mercury": "hg"}
_SYMBOLS |= {"copper": "cu", "gold": "au", "cross": "x"} | ARABIC
_SYMBOLS |= {word: str(number) for words in _NUMBERS for number, word in enumerate(words.split(), 1)}
_LETTERS = {name: letter for letter, name in SPELLED.items()}
_GREEK_NAME = re.compile(LONG_GREEK)
_GREEK = re.compile(f"{LONG_GREEK}|[α-ω]")
_LOCANTS = re.compile(
    rf"(?<![^\s(/])(?:(?:non|[\d,'′]+|[^\W\d](?:,\w)?'?|\d*(?:{LONG_GREEK})\d*|\([-+/±RSEZ]+\))-)+$",
    re.IGNORECASE,
)
_BRACKETED_PREFIX = re.compile(r"[(\[][^\s()\[\]]+[)\]][\w-]")  # "(2-chloroethyl)amine"
_GOOD_SCORE, _POOR_SCORE = 0.95, -2.0
_MAX_SKIPPED = 3  # words in a row that give no letter; more is a coincidence


class _Word(NamedTuple):
    """A word can give a short form any of its `letters` in order. Its `initials` count as its first."""

    initials: str
    letters: str
    is_minor: bool


def long_form_start(short: str, before: str) -> int | None:
    """Find where the words begin that end `before` and spell out `short`."""
    letters = _letters(short)
    most = min(len(letters) + 5, 2 * len(letters) + 1)
    offset = len(chunks[0]) if len(chunks := before.rsplit(None, most)) > most else 0
    tokens = tokenize.__wrapped__(before[offset:])
    words = list(map(_word, tokens.written))
    if not words or not letters:
        return None
    if (first := _first_word(short, letters, words)) is None:
        return None
    start = offset + tokens.starts[first]
    if start and _BRACKETED_PREFIX.match(before, start - 1):
        start -= 1
    if before.endswith("-", 0, start) and (locants := _LOCANTS.search(before, max(0, start - 30), start)):
        start = locants.start()
    long = before[start:]
    is_long = len(long) > len(short) + 1 and short not in long.replace("(", " ").replace(")", " ").split()
    return start if is_long and _is_balanced(long) else None


def _first_word(short: str, letters: str, words: list[_Word]) -> int | None:
    """Find the long form's first word, by the surest rule that fits."""
    if len(letters) > 2 and short[-1] == "s" and not short[-2].islower():
        letters = letters[:-1]
    if (first := _by_initials(letters, words)) is not None or len(letters) == 1:
        return first
    score, first = _in_order(letters, words)
    if score >= _GOOD_SCORE:
        return first
    if short.islower() or " " in short:
        return first if score > 0 else None
    if (reordered := _in_any_order(letters, words)) is not None:
        return reordered
    if (nearly := _but_for_one_letter(letters, words)) is not None:
        return nearly
    return first if score > (0 if short.istitle() else _POOR_SCORE) else None


@lru_cache(maxsize=4096)
def _letters(short: str) -> str:
    folded = _GREEK_NAME.sub(lambda name: _LETTERS[name[0]], fold(short))
    return "".join(filter(str.isalnum, folded))


@lru_cache(maxsize=20_000)
def _word(written: str) -> _Word:
    word = fold(written)
    letters = _GREEK.sub(
        lambda g: g[0] + SPELLED.get(g[0], "") if len(g[0]) == 1 else _LETTERS[g[0]] + g[0], word
    )
    symbol = _SYMBOLS.get(word) or _LETTERS.get(word) or ("x" if word.startswith(("ex", "trans")) else "")
    if word.startswith("hydroxy"):
        symbol = "o"  # "6-OHDA"
    initials = letters[: 2 if letters[:1] in SPELLED else 1] + symbol[:1]
    is_minor = word in _FUNCTION_WORDS and (len(word) > 1 or written.islower())
    return _Word(initials, symbol + letters, is_minor)


def _is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")") and text.count("[") == text.count("]")


def _by_initials(letters: str, words: list[_Word]) -> int | None:
    """Match one letter a word, which tells "transition temperature (TT)" from a bare "temperature"."""
    left = len(letters)
    for at in reversed(range(len(words))):
        if letters[left - 1] in words[at].initials and not (left == 1 and words[at].is_minor):
            left -= 1
            if not left:
                return at
        elif not words[at].is_minor or left == len(letters):
            break
    return None


def _in_order(letters: str, words: list[_Word]) -> tuple[float, int]:
    """Find the best run of words that starts with the first letter and holds the rest in order, and its score."""
    starts = [at for at, word in enumerate(words) if letters[0] in word.initials and not word.is_minor]
    best = -inf, 0
    for at in reversed(starts):
        if (score := _score(letters, words[at:])) > best[0] + 0.9:  # a longer run must gain a whole initial
            best = score, at
    return best


def _score(letters: str, words: list[_Word]) -> float:
    """Score the best alignment: a point for each initial that is used, and less for each word that gives nothing."""
    states = {(0, 0): 0.0}  # by the letters used and the words skipped since the last of them
    for number, word in enumerate(words):
        is_free = word.is_minor or len(word.letters) <= 2 or word.letters.isdigit()
        following: dict[tuple[int, int], float] = {}
        for (used, skipped), score in states.items():
            steps = []
            if number and skipped + (not is_free) <= _MAX_SKIPPED:
                steps.append(((used, skipped + (not is_free)), score - (0.3 if is_free else 1.1)))
            gain, at = (1.0 if letters[used : used + 1] in word.initials else -0.5), 0
            while used < len(letters) and (at := word.letters.find(letters[used], at) + 1):
                used += 1
                steps.append(((used, 0), score + (min(gain, 0.0) if word.is_minor else gain)))
            for state, value in steps:
                following[state] = max(value, following.get(state, value))
        states = following
    return max((score for (used, _), score in states.items() if used == len(letters)), default=-inf)


def _in_any_order(letters: str, words: list[_Word]) -> int | None:
    """Match "myotonic dystrophy (DM)" and "gamma-interferon (IFN-gamma)", where each word gives its initial."""
    left, spare, found = Counter(letters), Counter[str](), None
    for at in reversed(range(len(words))):
        word, is_last = words[at], at == len(words) - 1
        if initial := next((letter for letter in word.initials if left[letter] and not word.is_minor), ""):
            left[initial] -= 1
            spare.update(word.letters.replace(initial, "", 1))
            if not is_last and left.total() <= len(letters) // 2 and left <= spare:
                found = at
        elif is_last or not word.is_minor or found is not None:
            break
    return found


def _but_for_one_letter(letters: str, words: list[_Word]) -> int | None:
    """Match "cyclosporine (CsA)" and "estradiol (E2)", whose last letter or number is not in the long form."""
    rest = letters.strip("0123456789")
    if rest == letters and len(letters) > 2:
        rest = letters[:-1]
    if not rest or rest == letters:
        return None
    if len(rest) > 1 and (first := _by_initials(rest, words)) is not None:
        return first
    fits = len(words[-1].letters) > 7 and _in_order(rest, words[-1:])[0] > 0
    return len(words) - 1 if fits else None
