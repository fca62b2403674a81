"""These 95% intervals and paired tests take documents as independent, and the mentions in one as not."""

from collections.abc import Sequence
from math import erfc, hypot, sqrt
from statistics import NormalDist

import numpy as np

Interval = tuple[float, float]

TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)
FEW_DOCUMENTS = 30  # below this the variance is itself too uncertain for normal quantiles
_PRIOR_WEIGHT = 0.1
STEPS = 60  # credits of 1/2 to 1/6 are whole numbers of sixtieths
MAX_EXACT = 1000
_BISECTIONS = 50


class ClusteredMean:
    """This estimates the mean of values from 0 to 1, with Wilson's interval for their effective sample size.

    `documents` and `strata` number each mention's document and stratum from 0. The mean is taken within
    each stratum and then over the strata, so with terms as strata it is a macro average.

    The variance is the cluster-robust one, corrected for leverage (HC2). Resampling documents would not do:
    it loses the rare strata, and so estimates the mean of the common ones.
    """

    def __init__(self, documents: np.ndarray, strata: np.ndarray | None = None) -> None:
        self._documents = documents
        self._strata = strata = np.zeros_like(documents) if strata is None else strata
        self._sizes = np.bincount(strata)
        cells = np.unique(strata * len(documents) + documents, return_inverse=True)[1]
        leverage = np.bincount(cells)[cells] / self._sizes[strata]
        # A stratum in one document has no spread of its own, so it is measured against all the strata.
        self._alone = leverage == 1
        leverage[self._alone] = 1 / max(len(self._sizes), 2)
        weights = 1 / (self._sizes[strata] * len(self._sizes))
        self._scale = weights / np.sqrt(1 - leverage)
        squares = np.bincount(documents, weights) ** 2
        self._document_count = len(squares)
        self._effective_documents = float(1 / squares.sum())  # Kish's
        self._degrees_of_freedom = float(squares.sum() ** 2 / (squares @ squares))  # Satterthwaite's

    def estimate(self, values: np.ndarray) -> tuple[float, Interval]:
        """Return the mean of one value a mention, and its interval."""
        means = np.bincount(self._strata, values) / self._sizes
        mean, count = float(means.mean()), self._document_count
        if count < 2:
            return mean, (0.0, 1.0)
        if mean in (0.0, 1.0):  # Clopper and Pearson's
            bound = TAIL ** (1 / self._effective_documents)
            return mean, (bound, 1.0) if mean else (0.0, 1 - bound)
        residuals = values - np.where(self._alone, mean, means[self._strata])
        variance = float(np.square(np.bincount(self._documents, residuals * self._scale)).sum())
        # A variance that rests on few documents is shrunk towards that of documents wholly right or wrong.
        prior = _PRIOR_WEIGHT / self._degrees_of_freedom
        shrunk = variance + prior / self._effective_documents
        size = (mean * (1 - mean) * count / (count - 1) + prior) / shrunk
        if count < min(size, FEW_DOCUMENTS):  # Korn and Graubard's correction, down to one trial a document
            from scipy.special import stdtrit

            size = max(count, size * float(Z / stdtrit(count - 1, 1 - TAIL)) ** 2)
        return mean, wilson(mean, size)


def wilson(share: float, size: float) -> Interval:
    """Return Wilson's score interval for a share of `size` independent trials."""
    middle = (share + Z**2 / (2 * size)) / (1 + Z**2 / size)
    half = Z * sqrt(share * (1 - share) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return middle - half, middle + half


def newcombe(a: float, around_a: Interval, b: float, around_b: Interval) -> Interval:
    """Return the interval of `a - b` for independent shares, from the interval around each."""
    return a - b - hypot(a - around_a[0], around_b[1] - b), a - b + hypot(around_a[1] - a, b - around_b[0])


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
    mean_size = mentions / len(sizes)
    mean_move = (squares + mean_size**2) / (float(np.abs(differences).sum()) + mean_size)

    def rejects(lead: float, threshold: float) -> bool:
        variance = squares - 2 * lead * products + lead**2 * squared_sizes
        # A lead beyond the observed one implies differences that were not seen, which would vary too.
        variance += mean_move * mentions * max(0.0, abs(lead) - abs(observed)) * (1 - abs(lead))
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
    total, deviation = int(sizes.sum()), sqrt(np.square(sizes, dtype=float).sum())
    if len(steps) > MAX_EXACT:
        return min(1.0, erfc((abs(steps.sum()) - 1) / deviation / sqrt(2))), Z + 1 / deviation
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
