"""Kernel ridge regression on a term's labels predicts the errors of the label-free score."""

from __future__ import annotations

from copy import copy
from functools import partial

import numpy as np
from scipy import linalg

from wsd_desk.methods.fused.corpus.self_training import OFFSET, named_support
from wsd_desk.methods.fused.features import SUPPORT
from wsd_desk.methods.fused.network import stacked
from wsd_desk.methods.softmax import softmax

FEATURES = (
    *("logit", "probability", "predicted residual", "predicted label", "clipped correction"),
    *SUPPORT,
    *("labels", "share of labels", "labels over expected", "labels of sense", "squared error", "error slope"),
)
FROM_NEIGHBOURS = np.isin(FEATURES, ["predicted residual", "predicted label", "clipped correction"])
_RIDGE = 0.7


def truths(rights: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Return each label as probabilities. Of several right candidates, the likelier gets more."""
    return softmax(np.where(rights, logits, -np.inf))


class ResidualRidge:
    """This regression learns from labels, for each of which `truth` and `logits` have a row.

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
        self._truth, self._logits, self._probabilities, self._used = truth, logits, softmax(logits), used
        kernel = similarity + (OFFSET + np.diag(_RIDGE / worth))
        factor = linalg.cho_factor(kernel, overwrite_a=True, check_finite=False)
        self._solve = partial(linalg.cho_solve, factor, check_finite=False)
        self.duals = self._solve(self._targets(np.ones(len(truth), bool)))
        """A mention's predictions are its similarities, with the offset, times these."""

    def restricted(self, kept: np.ndarray) -> ResidualRidge:
        """Return the regression as if only the labels in the mask `kept` had been given, in closed form."""
        other, gone = copy(self), np.flatnonzero(~kept[self._used])
        units = np.arange(len(self._used))[:, None] == gone
        solved = self._solve(np.hstack([other._targets(kept), units]))
        duals, inverse = np.hsplit(solved, [self.duals.shape[1]])
        other.duals = duals - inverse @ np.linalg.solve(inverse[gone], duals[gone])
        return other

    def _targets(self, kept: np.ndarray) -> np.ndarray:
        """Take the statistics of the labels `kept`, and return the targets of the rows used."""
        truth, logits, probabilities = self._truth[kept], self._logits[kept], self._probabilities[kept]
        (size, senses), counts, errors = truth.shape, truth.sum(0), truth - probabilities
        shares = (counts + 1) / (size + senses)
        self._statistics = {
            "labels": np.log(min(size, 200)) / 2 - 1,
            "share of labels": np.log(shares * senses) / 2,
            "labels over expected": np.log((counts + 1) / (probabilities.sum(0) + 1)),
            "labels of sense": np.log1p(np.minimum(counts, 100)) / 3,
            "squared error": 4 * (errors**2).sum() / (size + 5),
            "error slope": 4 * (errors * logits.clip(-4, 4)).sum(0) / (size + 5) / 2,
        }
        used = self._truth[self._used]
        return np.hstack([4 * (used - self._probabilities[self._used]), 4 * (used - shares)])

    def features(self, logits: np.ndarray, support: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        """Return the `FEATURES` by mention, candidate and name."""
        logits = logits - logits.mean(1, keepdims=True)
        probabilities, (errors, senses) = softmax(logits), np.hsplit(predictions, 2)
        own = {
            "logit": logits / 3,
            "probability": probabilities,
            "predicted residual": errors,
            "predicted label": senses,
            "clipped correction": (4 * probabilities + errors).clip(0, 4) / 4 - probabilities,
        }
        return stacked(FEATURES, own | named_support(support) | self._statistics)
