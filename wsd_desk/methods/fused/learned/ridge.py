"""Kernel ridge regression learns from a term's labels, and leave-one-out errors say how far to trust it."""

from copy import copy
from typing import Self

import numpy as np

from wsd_desk.network import softmax

OFFSET = 0.2
"""This is added to every similarity, so that the regression has an intercept."""
STATISTICS = (
    *("labels", "evenness", "labels over expected", "trust", "trust in residuals", "trust in labels"),
    *("error of context", "error of counts", "error of residuals", "error of labels"),
)
_RIDGE = 0.6


class LabelRidge:
    """This predicts the labels, and the errors of the label-free score. `truth` and `logits` have a row a label.

    `similarity` covers the rows `used`, each of which stands for `worth` labels.
    """

    def __init__(
        self,
        truth: np.ndarray,
        logits: np.ndarray,
        similarity: np.ndarray,
        used: np.ndarray,
        worth: np.ndarray,
    ) -> None:
        self._truth, self._probabilities, self._used, self._worth = truth, softmax(logits), used, worth
        self._logits = logits
        self._inverse = np.linalg.inv(similarity + (OFFSET + np.diag(_RIDGE / worth)))
        self._fit(np.ones(len(truth), bool))

    def restricted(self, kept: np.ndarray) -> Self:
        """Return the regression as if only the labels in the mask `kept` had been given, in closed form."""
        other = copy(self)
        other._fit(kept)
        return other

    def _fit(self, kept: np.ndarray) -> None:
        truth, probabilities = self._truth[kept], self._probabilities[kept]
        (size, senses), counts = truth.shape, truth.sum(0)
        self.shares = (counts + 0.5) / (size + senses / 2)
        self.usual_logits = self._logits[kept].sum(0) / (size + 2)
        used, staying = self._truth[self._used], kept[self._used]
        targets = np.hstack([used - self._probabilities[self._used], used - self.shares])
        duals, diagonal = self._inverse @ targets, self._inverse.diagonal()
        if len(gone := np.flatnonzero(~staying)):
            columns = self._inverse[:, gone]
            solved = np.linalg.solve(columns[gone], columns.T).T
            duals, diagonal = duals - solved @ duals[gone], diagonal - (solved * columns).sum(1)
            duals[gone] = 0  # which they are, but for rounding
        self.duals = duals
        """A mention's predictions are its similarities, with the offset, times these."""
        targets, worth = targets[staying], self._worth[staying]
        predicted = targets - duals[staying] / diagonal[staying, None]  # each from the others
        covariances, variances, errors = (
            (worth @ terms).reshape(2, senses).sum(1)
            for terms in (predicted * targets, predicted**2, (targets - predicted) ** 2)
        )
        spread = probabilities - probabilities.sum(0) / max(size, 1)
        self.statistics = {
            "labels": np.log1p(min(size, 200)) / 3,
            "evenness": (1 - self.shares @ self.shares) * 2 * size / (size + 3),
            "labels over expected": np.log((counts + 1) / (probabilities.sum(0) + 1)).clip(-4, 4),
            "trust": _slope((spread * truth).sum(), (spread**2).sum(), 1.0),
            "trust in residuals": _slope(covariances[0], variances[0], 0.3),
            "trust in labels": _slope(covariances[1], variances[1], 0.3),
            "error of context": 2 * ((truth - probabilities) ** 2).sum() / (size + 2),
            "error of counts": 2 * ((truth - self.shares) ** 2).sum() / (size + 2),
            "error of residuals": 2 * errors[0] / (size + 2),
            "error of labels": 2 * errors[1] / (size + 2),
        }


def _slope(covariance: float, variance: float, doubt: float) -> float:
    """Return the slope of the truth on a prediction, which is 1 if that is calibrated. It starts at a half."""
    return min(max((covariance + doubt / 2) / (variance + doubt), -0.5), 2.0)
