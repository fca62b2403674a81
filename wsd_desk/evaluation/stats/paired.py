"""The paired permutation test of two methods on the same documents, and the interval that agrees with it."""

import math
from collections.abc import Sequence

import numpy as np

from wsd_desk.evaluation.stats.intervals import TAIL, Interval, Z

STEPS = 60  # credits of 1/2 to 1/6 are whole numbers of sixtieths
MAX_EXACT = 1000
_BISECTIONS = 50


def sign_flip_p(differences: np.ndarray) -> float:
    """Return the two-sided p of a paired permutation test, given each document's difference in credit.

    With one mention a document and no ties this is McNemar's exact test. It is exact up to 1,000
    documents that differ; beyond that it is the normal limit, corrected for continuity.
    """
    return _sign_flip_test(differences)[0]


def paired_difference(differences: np.ndarray, sizes: np.ndarray) -> tuple[Interval, float]:
    """Return the 95% interval of the difference in accuracy, and `sign_flip_p`.

    The arrays hold each document's difference in credit and its number of mentions. The interval inverts
    a score test that is the permutation test at zero, so it excludes zero exactly if p is below 0.05.
    """
    p, critical = _sign_flip_test(differences)
    mentions, squared_sizes = float(sizes.sum()), float(sizes @ sizes)
    squares, products = float(differences @ differences), float(differences @ sizes)
    observed = float(differences.sum()) / mentions
    # How much credit a document moves when the methods differ in it, with one whole document as a prior.
    lump = (squares + (mentions / len(sizes)) ** 2) / (
        float(np.abs(differences).sum()) + mentions / len(sizes)
    )

    def rejects(lead: float, threshold: float) -> bool:
        variance = squares - 2 * lead * products + lead**2 * squared_sizes
        # A lead beyond the observed one implies differences that were not seen, which would vary too.
        variance += lump * mentions * max(0.0, abs(lead) - abs(observed)) * (1 - abs(lead))
        return ((observed - lead) * mentions) ** 2 > threshold**2 * variance

    def limit(outside: float) -> float:
        inside, threshold = observed, Z
        if outside * observed < 0:  # zero is on this side, and the test has already judged it
            inside, outside = (observed, 0.0) if p < 2 * TAIL else (0.0, outside)
            threshold = critical
        for _ in range(_BISECTIONS):
            middle = (inside + outside) / 2
            inside, outside = (inside, middle) if rejects(middle, threshold) else (middle, outside)
        return inside

    return (limit(-1.0), limit(1.0)), p


def _sign_flip_test(differences: np.ndarray) -> tuple[float, float]:
    """Return p, and the number of standard deviations beyond which the total is significant."""
    steps = np.rint(differences * STEPS).astype(np.int64)
    steps = steps[steps != 0]
    if not len(steps):
        return 1.0, Z
    steps //= np.gcd.reduce(steps)
    sizes = np.sort(np.abs(steps))
    total, deviation = int(sizes.sum()), math.sqrt(np.square(sizes, dtype=float).sum())
    if len(steps) > MAX_EXACT:
        return min(1.0, math.erfc((abs(steps.sum()) - 1) / deviation / math.sqrt(2))), Z + 1 / deviation
    probabilities = np.zeros(total // 2 + 1)  # of each total that the documents on one side could have
    probabilities[0] = 1.0
    for size, reach in zip(sizes.tolist(), (np.cumsum(sizes) + 1).tolist(), strict=True):
        possible = probabilities[:reach]
        possible[size:] += possible[:-size].copy()
        possible /= 2
    tail = np.cumsum(probabilities)
    p = min(1.0, 2 * float(tail[(total - abs(steps.sum())) // 2]))
    return p, (total - 2 * int(np.searchsorted(tail, TAIL)) + 1) / deviation


def holm(p_values: Sequence[float]) -> list[float]:
    """Return each p with Holm's correction for the whole family of tests."""
    corrected, highest = [1.0] * len(p_values), 0.0
    for rank, position in enumerate(np.argsort(p_values)):
        highest = max(highest, (len(p_values) - rank) * p_values[position])
        corrected[position] = min(1.0, highest)
    return corrected
