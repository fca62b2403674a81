"""95% intervals by the bootstrap over documents."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

Interval = tuple[float, float]

RESAMPLES = 1000
_TAIL = 0.025
_CELLS = 1 << 21  # of resamples by documents, at a time


def resamples(documents: int, seed: int) -> Iterator[np.ndarray]:
    """How often each document is drawn in each resample, as blocks of documents by resamples."""
    random = np.random.default_rng(seed)
    step = max(1, _CELLS // documents)
    for first in range(0, RESAMPLES, step):
        block = np.empty((min(step, RESAMPLES - first), documents), np.float32)
        for row in block:
            row[:] = np.bincount(random.integers(documents, size=documents), minlength=documents)
        yield np.ascontiguousarray(block.T)


def percentile_interval(samples: np.ndarray) -> Interval:
    low, high = np.nanquantile(samples, [_TAIL, 1 - _TAIL])
    return float(low), float(high)


def share_interval(share: float, samples: np.ndarray, documents: int) -> Interval:
    """The interval of a share. Resampling cannot move one of 0 or 1: those get Clopper and Pearson's."""
    if documents < 2:
        return 0.0, 1.0
    if share in (0.0, 1.0):
        bound = _TAIL ** (1 / documents)
        return (bound, 1.0) if share else (0.0, 1 - bound)
    low, high = percentile_interval(samples)
    return max(0.0, min(low, share)), min(1.0, max(high, share))
