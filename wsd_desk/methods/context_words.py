"""A mention's context becomes a background's word ids, with the weightings of Antunes and Matos (2017)."""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal

import numpy as np

from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.ragged import runs
from wsd_desk.records import Mention
from wsd_desk.text.tokens import run_places, tokenize, words

Weighting = Literal["tf", "none", "fractional", "exponential", "logarithmic"]

_DECAYS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "none": lambda distance: np.ones(len(distance)),
    "fractional": lambda distance: 1 / distance,
    "exponential": lambda distance: np.exp(-distance),
    "logarithmic": lambda distance: 1 / np.log1p(distance),
}


class ContextWords:
    """This looks up texts' words, and is shared through `Knowledge.shared`. Callers must not change its arrays."""

    def __init__(self, knowledge: Knowledge) -> None:
        self._background = knowledge.background
        self.ids = lru_cache(maxsize=256)(self._ids)
        """These are the id of each word of a text, in order; -1 for stop words, numbers and unknown words."""

    def bag(self, text: str) -> tuple[np.ndarray, np.ndarray]:
        """Return the distinct ids of a text's content words, and how often each occurs."""
        ids = self.ids(text)
        return runs(np.sort(ids[ids >= 0]))

    def weighted(self, mention: Mention, weighting: Weighting = "tf") -> tuple[np.ndarray, np.ndarray]:
        """Return the distinct content words around a mention, and each one's IDF times its frequency or its decay.

        Every occurrence of the term is left out, and a word's distance is that to the nearest of them.
        """
        ids, own = self.ids(mention.document.text), _occurrences(mention)
        wanted = ids >= 0
        wanted[own] = False
        places = np.flatnonzero(wanted)
        places = places[np.argsort(ids[places])]
        distinct, counts = runs(ids[places])
        if weighting == "tf" or not len(distinct) or not len(own):
            return distinct, counts * self._background.idf[distinct].astype(float)
        after = own.searchsorted(places)
        distances = np.minimum(abs(own.take(after, mode="clip") - places), abs(places - own[after - 1]))
        nearest = np.minimum.reduceat(distances, np.cumsum(counts) - counts).astype(float)
        return distinct, _DECAYS[weighting](nearest) * self._background.idf[distinct]

    def _ids(self, text: str) -> np.ndarray:
        ids = self._background.word_ids(words(text))
        return np.where(self._background.content[ids], ids, -1)


def _occurrences(mention: Mention) -> np.ndarray:
    """Return the positions of the mention's words and of every repeat of its text or its term, in order."""
    tokens = tokenize(mention.document.text)
    found = {place for span in mention.spans for place in tokens.covering(span)}
    for phrase in {tuple(words(mention.text)), tuple(words(mention.term))}:
        for start, end in run_places(list(phrase), tokens.words):
            found.update(range(start, end))
    return np.array(sorted(found), np.int64)
