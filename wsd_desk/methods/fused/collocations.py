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
        shapes = set()
        for sense, phrases in enumerate(senses):
            for phrase in phrases:
                pieces = _PIECE.findall(phrase.casefold())
                at, key = pieces.index(_TERM), plain(stem_words(pieces))
                shapes.add((at, len(pieces) - at - 1))
                strength = sum(1.5 if is_content(piece) else 1 for piece in pieces if piece != _TERM)
                self._found.setdefault(key, np.zeros(self.size))[sense] = strength
        self._shapes = sorted(shapes)

    def __bool__(self) -> bool:
        return bool(self._found)

    def matches(
        self, before: Sequence[str], after: Sequence[str]
    ) -> list[tuple[tuple[int, int], np.ndarray]]:
        """Return each match with the stems around the term: how many it takes on each side, and its `strengths`."""
        around, at = plain([*before, _TERM, *after]), len(before)
        return [
            ((left, right), found)
            for left, right in self._shapes
            if left <= at and right <= len(after)
            if (found := self._found.get(around[at - left : at + right + 1])) is not None
        ]

    def strengths(self, before: Sequence[str], after: Sequence[str]) -> np.ndarray:
        """Return the strength of each sense's best match, in which a stop word counts 1 and another 1.5."""
        return reduce(np.maximum, (found for _, found in self.matches(before, after)), np.zeros(self.size))


@lru_cache(maxsize=512)
def collocations(senses: tuple[tuple[str, ...], ...]) -> Collocations:
    return Collocations(senses)


def winners(strengths: np.ndarray) -> np.ndarray:
    """Tell which senses have the strongest match, along the last axis."""
    return (strengths > 0) & (strengths == strengths.max(-1, keepdims=True))


def plain(stems: Sequence[str]) -> tuple[str, ...]:
    return tuple(_NUMBER if stem.isdigit() else stem for stem in stems)
