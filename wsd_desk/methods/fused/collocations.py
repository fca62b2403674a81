"""Collocations are short phrases that give away a word's sense, such as "may _ to" and "blood _"."""

import re
from collections.abc import Sequence
from functools import lru_cache, reduce

import numpy as np

from wsd_desk.text.stems import is_content, stem_words

REACH = 3  # words on each side of the term
_TERM, _NUMBER = "_", "#"
_PIECE = re.compile(r"[_#]|[^\W_]+")


class Collocations:
    """This matches the collocations of a term's senses. `_` stands for the term, and `#` for any number."""

    def __init__(self, senses: Sequence[Sequence[str]]) -> None:
        self.size = len(senses)
        self._found: dict[tuple[str, ...], np.ndarray] = {}
        self._shapes: dict[tuple[str, str], list[tuple[int, int]]] = {}
        """The shapes are listed under the stem on each side of the term, or "" on a side that they do not reach."""
        self._none = np.zeros(self.size)
        for sense, phrases in enumerate(senses):
            for key, at, strength in map(_parsed, phrases):
                shapes = self._shapes.setdefault(("".join(key[:at][-1:]), "".join(key[at + 1 : at + 2])), [])
                if (shape := (at, len(key) - at - 1)) not in shapes:
                    shapes.append(shape)
                if key not in self._found:
                    self._found[key] = np.zeros(self.size)
                self._found[key][sense] = strength

    def __bool__(self) -> bool:
        return bool(self._found)

    def matches(
        self, before: Sequence[str], after: Sequence[str]
    ) -> list[tuple[tuple[int, int], np.ndarray]]:
        """Return each match with the stems around the term: how many it takes on each side, and its `strengths`."""
        around, at, listed = plain([*before, _TERM, *after]), len(before), self._shapes.get
        last, first = around[at - 1] if before else "", around[at + 1] if after else ""
        return [
            ((left, right), found)
            for left, right in listed((last, ""), []) + listed(("", first), []) + listed((last, first), [])
            if left <= at and right <= len(after)
            if (found := self._found.get(around[at - left : at + right + 1])) is not None
        ]

    def strengths(self, before: Sequence[str], after: Sequence[str]) -> np.ndarray:
        """Return the strength of each sense's best match, in which a stop word counts 1 and another 1.5."""
        found = [strengths for _, strengths in self.matches(before, after)]
        return reduce(np.maximum, found) if found else self._none


def _parsed(phrase: str) -> tuple[tuple[str, ...], int, float]:
    """Return a collocation's stems, the place of the term among them, and its strength."""
    pieces = _PIECE.findall(phrase.casefold())
    strength = sum([1.5 if is_content(piece) else 1 for piece in pieces if piece != _TERM])
    return plain(stem_words(pieces)), pieces.index(_TERM), strength


@lru_cache(maxsize=512)
def collocations(senses: tuple[tuple[str, ...], ...]) -> Collocations:
    return Collocations(senses)


def winners(strengths: np.ndarray) -> np.ndarray:
    """Tell which senses have the strongest match, along the last axis."""
    return (strengths > 0) & (strengths == strengths.max(-1, keepdims=True))


def plain(stems: Sequence[str]) -> tuple[str, ...]:
    return tuple([_NUMBER if stem.isdigit() else stem for stem in stems])
