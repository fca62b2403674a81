"""Whether one method is really better than another on the same mentions."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

STEPS = 60  # credits of 1/2 to 1/6 are whole numbers of sixtieths
MAX_EXACT = 1000


def sign_flip_p(differences: np.ndarray) -> float:
    """The two-sided p of a paired permutation test, given each document's difference in credit.

    With one mention a document and no ties this is McNemar's exact test. It is exact up to 1,000
    documents that differ; beyond that it is the normal limit, corrected for continuity.
    """
    steps = np.rint(differences * STEPS).astype(np.int64)
    steps = steps[steps != 0]
    if not len(steps):
        return 1.0
    steps //= np.gcd.reduce(steps)
    sizes = np.sort(np.abs(steps))
    if len(steps) > MAX_EXACT:
        return min(
            1.0, math.erfc((abs(steps.sum()) - 1) / math.sqrt(2 * np.square(sizes, dtype=float).sum()))
        )
    smaller = int(min(steps[steps > 0].sum(), -steps[steps < 0].sum()))
    chances = np.zeros(smaller + 1)  # of each total that the documents on one side could have
    chances[0] = 1.0
    for size in sizes:
        chances[size:] += chances[: max(0, len(chances) - size)].copy()
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's correction of each p for the whole family of tests."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, position in enumerate(np.argsort(p_values)):
        highest = max(highest, (len(p_values) - rank) * p_values[position])
        corrected[position] = min(1.0, highest)
    return corrected
