"""A mention's context becomes a background's word ids, with the weightings of Antunes and Matos (2017)."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from threading import Lock
from typing import Literal

import numpy as np
from cachetools import LRUCache, cached

from wsd_desk.background import Background
from wsd_desk.iterables import chunks
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.ragged import runs
from wsd_desk.records import Mention
from wsd_desk.text.tokens import tokenize, words

Weighting = Literal["tf", "none", "fractional", "exponential", "logarithmic"]
Bag = tuple[np.ndarray, np.ndarray]
"""A bag is distinct whole-number keys, sorted, and a value for each."""

_DECAYS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "none": lambda distance: np.ones(distance.shape),
    "fractional": lambda distance: 1 / distance,
    "exponential": lambda distance: np.exp(-distance),
    "logarithmic": lambda distance: 1 / np.log1p(distance),
}
_MAX_CACHED = 300_000  # distinct words in the bags that are remembered, as of 3,000 abstracts
_CELLS = 1 << 16  # terms times words, whose distances are worked out at once
_NEVER = np.iinfo(np.int32).max


class ContextWords:
    """This looks up texts' words, and is shared through `Knowledge.shared`. Callers must not change its arrays."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._background = knowledge.background
        self.bag = cached(LRUCache[str, Bag](_MAX_CACHED, lambda bag: len(bag[0]) + 20), str, Lock())(
            self._bag
        )
        """This gives the distinct ids of a text's content words, and how often each occurs."""
        self.text = lru_cache(maxsize=4)(lambda text: TextWords(knowledge.background, text))

    def weighted(self, mention: Mention, weighting: Weighting = "tf") -> Bag:
        """Return the distinct content words around a mention, and each one's IDF times its frequency or its decay."""
        text = self.text(mention.document.text)
        (weights,) = text.weights([text.occurrences(mention)], weighting)
        return text.distinct[weights > 0], weights[weights > 0]

    def _bag(self, text: str) -> Bag:
        ids = _content_ids(self._background, words(text))
        return runs(np.sort(ids[ids >= 0]))


class TextWords:
    """A text is read once for all its mentions. `distinct` has the ids of its content words, in order."""

    def __init__(self, background: Background, text: str) -> None:
        self._tokens = tokenize(text)
        ids = _content_ids(background, self._tokens.words)
        places = np.flatnonzero(ids >= 0).astype(np.int32)
        self._places = places[np.argsort(ids[places], kind="stable")]
        self.distinct, counts = runs(ids[self._places])
        self._firsts, self._idf = np.cumsum(counts) - counts, background.idf[self.distinct].astype(float)
        self._repeats: dict[tuple[str, str], frozenset[int]] = {}

    def weights(self, terms: Sequence[frozenset[int]], weighting: Weighting) -> Iterator[np.ndarray]:
        """Yield, for the `occurrences` of each term, each distinct word's IDF times its frequency or its decay.

        Every occurrence of the term is left out, and a word's distance is that to the nearest of them.
        """
        for some in chunks(terms, _CELLS // (len(self._tokens.words) + 1) + 1):
            placed = [sorted(own) for own in some if own and weighting != "tf" and len(self.distinct)]
            decayed = iter(self._decayed(placed, weighting) if placed else ())
            yield from (next(decayed) if own and placed else self._counted(own) for own in some)

    def _counted(self, own: frozenset[int]) -> np.ndarray:
        if not len(self.distinct):
            return self._idf
        outside = np.ones(len(self._tokens.words), np.int32)
        outside[list(own)] = 0
        return np.add.reduceat(outside.take(self._places), self._firsts) * self._idf

    def _decayed(self, terms: list[list[int]], weighting: Weighting) -> np.ndarray:
        """Each term has a row of the text's words, which is cut into the stretches nearest to each occurrence."""
        size, lengths = len(self._tokens.words), np.array(list(map(len, terms)))
        rows = np.arange(len(terms), dtype=np.int32) * size
        own = np.fromiter(chain.from_iterable(terms), np.int32) + rows.repeat(lengths)
        bounds = np.concatenate([[0], (own[:-1] + own[1:]) // 2 + 1, [0]])
        bounds[lengths.cumsum()] = rows + size
        distances = abs(np.arange(bounds[-1], dtype=np.int32) - own.repeat(bounds[1:] - bounds[:-1]))
        distances[own] = _NEVER
        nearest = np.minimum.reduceat(distances.reshape(-1, size).take(self._places, 1), self._firsts, 1)
        return _DECAYS[weighting](nearest.astype(float)) * self._idf * (nearest < _NEVER)

    def occurrences(self, mention: Mention) -> frozenset[int]:
        """Return the positions of the mention's words and of every repeat of its text or its term.

        Its weights depend on nothing else.
        """
        if (written := (mention.text, mention.term)) not in self._repeats:
            phrases = {tuple(words(each)) for each in written}
            self._repeats[written] = frozenset(at for phrase in phrases for at in self._run(list(phrase)))
        repeats = self._repeats[written]
        own = [place for span in mention.spans for place in self._tokens.covering(span)]
        return repeats if repeats.issuperset(own) else repeats.union(own)

    def _run(self, phrase: list[str]) -> list[int]:
        """Return the positions of the words of each occurrence of a phrase."""
        text, size = self._tokens.words, len(phrase)
        starts = (self._hashes == hash(phrase[0])).nonzero()[0].tolist() if phrase else []
        return [start + n for start in starts if text[start : start + size] == phrase for n in range(size)]

    @cached_property
    def _hashes(self) -> np.ndarray:
        return np.fromiter(map(hash, self._tokens.words), np.int64, len(self._tokens.words))


def _content_ids(background: Background, folded: list[str]) -> np.ndarray:
    """Return the id of each word, or -1 for a stop word, a number or an unknown word."""
    ids = background.word_ids(folded)
    return np.where(background.content[ids], ids, -1)
