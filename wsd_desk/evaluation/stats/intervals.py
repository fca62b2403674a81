"""95% intervals by the bias-corrected and accelerated (BCa) bootstrap over documents."""

from __future__ import annotations

from collections.abc import Iterator
from math import hypot, sqrt
from statistics import NormalDist

import numpy as np

Interval = tuple[float, float]

FEW_DOCUMENTS = 30
"""Below this the bootstrap can be far too sure, so intervals are widened."""
_MANY_DOCUMENTS = 3000
_TAIL = 0.025
_CELLS = 1 << 21  # of resamples by documents, at a time
_CACHED = 1 << 15  # draws that can be counted within the processor's cache
_NOISE = 1e-6  # of sums in single precision
_NORMAL = NormalDist()


def resamples(documents: int, seed: int) -> Iterator[np.ndarray]:
    """How often each document is drawn in each resample, as blocks of documents by resamples."""
    random = np.random.default_rng(seed)
    count = (
        1000 if documents > _MANY_DOCUMENTS else 4000
    )  # narrow intervals need fewer for the same precision
    step, together = max(1, _CELLS // documents), max(1, _CACHED // documents)
    for first in range(0, count, step):
        block = np.empty((min(step, count - first), documents), np.float32)
        for rows in np.split(block, range(together, len(block), together)):
            drawn = random.integers(documents, size=rows.shape)
            drawn += documents * np.arange(len(rows))[:, None]
            rows[:] = np.bincount(drawn.ravel(), minlength=rows.size).reshape(rows.shape)
        yield np.ascontiguousarray(block.T)


def bca_interval(value: float, samples: np.ndarray, influence: np.ndarray) -> Interval:
    """`influence` is how far each document pulls the figure, in any unit."""
    if np.ptp(samples) < _NOISE:
        return value, value
    below = float(np.mean(samples < value - _NOISE) + np.mean(samples <= value + _NOISE)) / 2
    bias = _NORMAL.inv_cdf(min(max(below, 1 / len(samples)), 1 - 1 / len(samples)))
    squares = np.square(influence)
    acceleration = float(squares @ influence / (6 * squares.sum() ** 1.5)) if squares.any() else 0.0
    ends = (bias + _NORMAL.inv_cdf(tail) for tail in (_TAIL, 1 - _TAIL))
    low, high = np.quantile(samples, [_NORMAL.cdf(bias + end / (1 - acceleration * end)) for end in ends])
    return min(float(low), value), max(float(high), value)


def share_interval(share: float, samples: np.ndarray, influence: np.ndarray) -> Interval:
    """The interval of a share. Resampling cannot move one of 0 or 1: those get Clopper and Pearson's."""
    if len(influence) < 2:
        return 0.0, 1.0
    if share in (0.0, 1.0):
        bound = _TAIL ** (1 / len(influence))
        return (bound, 1.0) if share else (0.0, 1 - bound)
    interval = bca_interval(share, samples, influence)
    low, high = hull(interval, wilson(share, len(influence))) if len(influence) < FEW_DOCUMENTS else interval
    return low, min(1.0, high)


def wilson(share: float, size: float) -> Interval:
    z = _NORMAL.inv_cdf(1 - _TAIL)
    middle = (share + z**2 / (2 * size)) / (1 + z**2 / size)
    half = z * sqrt(max(0.0, share * (1 - share)) / size + z**2 / (4 * size**2)) / (1 + z**2 / size)
    return max(0.0, middle - half), min(1.0, middle + half)


def newcombe(a: float, around_a: Interval, b: float, around_b: Interval) -> Interval:
    """The interval of `a - b` for independent shares."""
    return a - b - hypot(a - around_a[0], around_b[1] - b), a - b + hypot(around_a[1] - a, b - around_b[0])


def hull(a: Interval, b: Interval) -> Interval:
    return min(a[0], b[0]), max(a[1], b[1])
