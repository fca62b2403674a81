"""A slot is where a word stands with regard to a term. A word and its slot make one key of a profile's table."""

import numpy as np

SLOTS = ("text", "near", "left", "right")
"""A word is anywhere in the passage, in the window around the term, just before it or just after it."""
REACH = 12
OFFSETS = np.array([*range(-REACH, 0), *range(1, REACH + 1), -1, 1])
"""A window is counted from the term's first word on the left, and from its last on the right."""
WINDOW_SLOTS = np.array([1] * 2 * REACH + [2, 3])
DECAY = np.where(WINDOW_SLOTS == 1, 1 / np.sqrt(np.abs(OFFSETS) + 1), 1)
IS_CLOSE = np.abs(OFFSETS) <= 4
_SIDES = (OFFSETS > 0).astype(int)


def keys(ids: np.ndarray, slots: np.ndarray | int) -> np.ndarray:
    """Return each word's key in a slot, which is negative for a word without an id."""
    return ids * len(SLOTS) + slots


def windows(ends: np.ndarray) -> np.ndarray:
    """Return the positions around some terms, from a row of the first and last position of each."""
    return ends[:, _SIDES] + OFFSETS
