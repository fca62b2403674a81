"""Bags of words become language models and topic vectors. A term has a bag for each slot around it.

A slot is where a word stands with regard to the term. A word and its slot make one key of a profile's table.
"""

from collections.abc import Sequence

import numpy as np

from wsd_desk.background.index import WordCounts
from wsd_desk.background.store import Background, Baseline
from wsd_desk.ragged import runs

SLOTS = ("text", "near", "left", "right")
"""A word is anywhere in the passage, in the window around the term, just before it or just after it."""
REACH = 12
OFFSETS = np.array([*range(-REACH, 0), *range(1, REACH + 1), -1, 1])
"""A window is counted from the term's first word on the left, and from its last on the right."""
WINDOW_SLOTS = np.array([1] * 2 * REACH + [2, 3])
DECAY = np.where(WINDOW_SLOTS == 1, 1 / np.sqrt(np.abs(OFFSETS) + 1), 1)
IS_CLOSE = np.abs(OFFSETS) <= 4
_SIDES = (OFFSETS > 0).astype(int)
NO_IDS = np.empty(0, np.int64)
NO_WORDS = WordCounts(NO_IDS, np.empty(0), 0)
OWN_SHARE = 0.3
"""This is the weight of a sense's own counts in its language model. The rest is the background's."""

SparseVector = tuple[np.ndarray, np.ndarray]
"""A sparse vector is some ids, and a value for each."""


def keys(ids: np.ndarray, slots: np.ndarray | int) -> np.ndarray:
    """Return each word's key in a slot, which is negative for a word without an id."""
    return ids * len(SLOTS) + slots


def windows(ends: np.ndarray) -> np.ndarray:
    """Return the positions around some terms, from a row of the first and last position of each."""
    return ends[:, _SIDES] + OFFSETS


def bag(ids: np.ndarray, weights: np.ndarray, citations: int = 0) -> WordCounts:
    """Return the summed weight of each distinct id, in order."""
    order = np.argsort(ids)
    distinct, times = runs(ids[order])
    sums = np.add.reduceat(weights[order], np.cumsum(times) - times) if len(ids) else weights
    return WordCounts(distinct, sums, citations)


def blended(main: WordCounts, others: Sequence[WordCounts], worth: float) -> WordCounts:
    """Return a bag, with each of the others counting for at most `worth` citations."""
    counts = [main.counts, *(other.counts * min(1, worth / max(1, other.citations)) for other in others)]
    return bag(np.concatenate([one.ids for one in (main, *others)]), np.concatenate(counts), main.citations)


def baseline_of(background: Background, slot: str) -> Baseline:
    """Return what a slot's words are compared with: in a whole text they count by citation."""
    return background.document_baseline if slot == "text" else background.word_baseline


def top_k(counted: WordCounts, baseline: Baseline, limit: int) -> WordCounts:
    """Return the words that set a bag furthest apart from their usual counts."""
    kept, _ = _most_telling(counted, baseline, limit)
    return WordCounts(counted.ids[kept], counted.counts[kept], counted.citations)


def model(counted: WordCounts, baseline: Baseline, limit: int) -> SparseVector:
    """Return a smoothed unigram model: each word's log likelihood ratio, over that of a word which the bag lacks."""
    if not len(counted.ids):
        return counted.ids, counted.counts
    kept, ratios = _most_telling(counted, baseline, limit)
    return counted.ids[kept], np.log1p(ratios[kept] * OWN_SHARE / (1 - OWN_SHARE))


def _most_telling(
    counted: WordCounts, baseline: Baseline, limit: int
) -> tuple[np.ndarray | slice, np.ndarray]:
    """Return the rows of the `top_k` words, and how many times likelier than usual every word is."""
    ratios = counted.counts / (counted.counts.sum() + 1) * baseline.total / baseline.counts[counted.ids]
    if len(ratios) <= limit:
        return slice(None), ratios
    return np.sort(np.argpartition(-counted.counts * np.log1p(ratios), limit)[:limit]), ratios
