"""A ragged array keeps rows of uneven length as one flat array and the offsets at which the rows start."""

import numpy as np
from numpy.typing import ArrayLike


def offsets(lengths: ArrayLike) -> np.ndarray:
    """Return where each row starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spread(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return every position in the given ranges, in order."""
    bounds = offsets(lengths)
    return np.repeat(starts - bounds[:-1], lengths) + np.arange(bounds[-1])


def rows(starts: np.ndarray, chosen: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Return the flat positions of some rows, and the length of each row."""
    numbers = np.asarray(chosen, np.int64)
    first = starts[numbers].astype(np.int64)
    lengths = starts[numbers + 1] - first
    return spread(first, lengths), lengths


def run_sums(values: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Sum consecutive runs of rows, some of which may be empty."""
    sums, filled = np.zeros((len(lengths), *values.shape[1:]), values.dtype), lengths > 0
    sums[filled] = np.add.reduceat(values, (lengths.cumsum() - lengths)[filled])
    return sums


def run_starts(ordered: np.ndarray) -> np.ndarray:
    """Return the position of the first of each run of equal values."""
    return np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1]])[: len(ordered)])


def runs(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct values of a sorted array, and how often each occurs."""
    bounds = np.ones(len(ordered) + 1, bool)
    np.not_equal(ordered[1:], ordered[:-1], out=bounds[1:-1])
    edges = np.flatnonzero(bounds)
    return ordered[edges[:-1]], np.diff(edges)


def among(values: np.ndarray, ordered: np.ndarray, present: bool = True) -> np.ndarray:
    """Return the values that are, or are not, in a sorted array. `np.isin` would hash both first."""
    if not len(ordered):
        return values[:0] if present else values
    return values[(ordered.take(ordered.searchsorted(values), mode="clip") == values) == present]


def tally(values: np.ndarray, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the row, value and count of each distinct value in each row, in order, without negative values."""
    keys = np.repeat(np.arange(len(lengths), dtype=np.int64) << 32, lengths) + values
    distinct, counts = runs(np.sort(keys[values >= 0]))
    return distinct >> 32, distinct & 0xFFFFFFFF, counts
