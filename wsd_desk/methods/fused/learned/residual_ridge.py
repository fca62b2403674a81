"""Kernel ridge regression on a term's labels predicts the errors of the label-free score."""

from __future__ import annotations

from collections.abc import Iterable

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
    """`truth` and `logits` have a row for each label. `similarity` covers those that the regression uses,
    which are the rows `used`; each of them stands for `worth` labels."""

    def __init__(
        self,
        truth: np.ndarray,
        logits: np.ndarray,
        similarity: np.ndarray,
        used: np.ndarray,
        worth: np.ndarray,
    ) -> None:
        size, senses = truth.shape
        probabilities, counts = softmax(logits), truth.sum(0)
        shares = (counts + 1) / (size + senses)
        errors = truth - probabilities
        self._statistics = {
            "labels": np.log(min(size, 200)) / 2 - 1,
            "share of labels": np.log(shares * senses) / 2,
            "labels over expected": np.log((counts + 1) / (probabilities.sum(0) + 1)),
            "labels of sense": np.log1p(np.minimum(counts, 100)) / 3,
            "squared error": 4 * (errors**2).sum() / (size + 5),
            "error slope": 4 * (errors * logits.clip(-4, 4)).sum(0) / (size + 5) / 2,
        }
        self.targets = np.hstack([4 * errors, 4 * (truth - shares)])[used]
        kernel = similarity + (OFFSET + np.diag(_RIDGE / worth))
        self._factor = linalg.cho_factor(kernel, overwrite_a=True, check_finite=False)
        self.duals = linalg.cho_solve(self._factor, self.targets, check_finite=False)
        """A mention's `predictions` are its similarities, with the offset, times these."""

    def left_out(self, groups: Iterable[list[int]]) -> np.ndarray:
        """The views of the used labels, each as if its group had never been labelled."""
        inverse = linalg.cho_solve(self._factor, np.eye(len(self.targets)))
        predictions = self.targets.copy()
        for rows in groups:
            predictions[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], self.duals[rows])
        return predictions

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
