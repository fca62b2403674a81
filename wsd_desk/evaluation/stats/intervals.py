"""95% confidence intervals of shares, where documents are independent and the mentions in one are not."""

from math import hypot, sqrt
from statistics import NormalDist

import numpy as np

Interval = tuple[float, float]

TAIL = 0.025
Z = NormalDist().inv_cdf(1 - TAIL)
FEW_DOCUMENTS = 30  # below this the variance is itself too uncertain for normal quantiles
_PRIOR_WEIGHT = 0.1


class ClusteredMean:
    """The mean of values from 0 to 1, with Wilson's interval for their effective sample size.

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
        size = (mean * (1 - mean) * count / (count - 1) + prior) / (
            variance + prior / self._effective_documents
        )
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
