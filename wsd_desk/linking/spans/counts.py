"""These counts say how curators have treated the spans that share a key, such as a string or a semantic type."""

from dataclasses import dataclass

import numpy as np

OUTCOMES = 3
MARKED, OVERLAPPED, UNMARKED = range(OUTCOMES)
"""A span was marked, or another that overlaps it, or none."""
NO_KEY = np.uint64(0)


@dataclass(frozen=True, eq=False)
class SpanCounts:
    """Each of the sorted `keys` has a count for each outcome. A text counts the root of how often it has a key."""

    keys: np.ndarray
    counts: np.ndarray

    def get(self, keys: np.ndarray) -> np.ndarray:
        """Return each key's counts, in one more dimension."""
        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        return self.counts[places] * (self.keys[places] == keys)[..., None]


class Counting:
    """This counts observations, each of a key and an outcome in a numbered text, and can leave any text out."""

    def __init__(self, keys: np.ndarray, texts: np.ndarray, outcomes: np.ndarray) -> None:
        pairs, firsts, numbers = np.unique(_paired(keys, texts), return_index=True, return_inverse=True)
        own = np.bincount(numbers * OUTCOMES + outcomes, minlength=OUTCOMES * len(pairs)).reshape(
            -1, OUTCOMES
        )
        own = own / np.sqrt(own.sum(1, keepdims=True)) * (keys[firsts] != NO_KEY)[:, None]
        distinct, numbers = np.unique(keys[firsts], return_inverse=True)
        totals = np.stack([np.bincount(numbers, column, len(distinct)) for column in own.T], 1)
        self.whole = SpanCounts(distinct, totals.astype(np.float32))
        self._own = SpanCounts(pairs, own.astype(np.float32))

    def without(self, keys: np.ndarray, texts: np.ndarray) -> np.ndarray:
        """Return each key's counts in all texts but the one that goes with it."""
        return self.whole.get(keys) - self._own.get(_paired(keys, texts))


def _paired(keys: np.ndarray, texts: np.ndarray) -> np.ndarray:
    return keys + texts.astype(np.uint64)  # keys are hashes, and so are far apart


class KeySet:
    """This tells quickly which of very many keys are among a few, by a Bloom filter before the search."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = np.unique(keys)
        bits = len(self.keys).bit_length() + 5
        self._shift, self._sieve = np.uint64(64 - bits), np.zeros(1 << bits, bool)
        self._sieve[(self.keys >> self._shift).view(np.int64)] = True

    def places(self, keys: np.ndarray) -> np.ndarray:
        """Return the flat positions of those keys that the set has."""
        keys = keys.ravel()
        places = np.flatnonzero(self._sieve.take((keys >> self._shift).view(np.int64)))
        return places[self.keys.take(self.keys.searchsorted(keys[places]), mode="clip") == keys[places]]
