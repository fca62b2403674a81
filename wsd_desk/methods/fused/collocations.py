"""Collocations are short phrases that give away a word's sense, such as "may _ to" and "blood _"."""

import re
from collections.abc import Sequence
from functools import lru_cache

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
                at, key = pieces.index(_TERM), _plain(stem_words(pieces))
                shapes.add((at, len(pieces) - at - 1))
                strength = sum(1.5 if is_content(piece) else 1 for piece in pieces if piece != _TERM)
                self._found.setdefault(key, np.zeros(self.size))[sense] = strength
        self._shapes = sorted(shapes)

    def __bool__(self) -> bool:
        return bool(self._found)

    def strengths(self, before: Sequence[str], after: Sequence[str]) -> np.ndarray:
        """Return each sense's best match with the stems around the term: 1 for a stop word, 1.5 for another."""
        around, at = _plain([*before, _TERM, *after]), len(before)
        best = np.zeros(self.size)
        for left, right in self._shapes:
            if left <= at and (found := self._found.get(around[at - left : at + right + 1])) is not None:
                best = np.maximum(best, found)
        return best


@lru_cache(maxsize=512)
def collocations(senses: tuple[tuple[str, ...], ...]) -> Collocations:
    return Collocations(senses)


def winners(strengths: np.ndarray) -> np.ndarray:
    """Tell which senses have the strongest match, along the last axis."""
    return (strengths > 0) & (strengths == strengths.max(-1, keepdims=True))


def _plain(stems: Sequence[str]) -> tuple[str, ...]:
    return tuple(_NUMBER if stem.isdigit() else stem for stem in stems)
