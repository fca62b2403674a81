"""What a term's labels teach: kernel ridge regression on the errors of the label-free score."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from scipy import linalg

from wsd_desk.methods.fused.corpus.crowd import OFFSET
from wsd_desk.methods.softmax import softmax

NEIGHBOURLY = [2, 3, 4]
"""The signals that come from like mentions."""
_RIDGE = 0.7


def truths(rights: np.ndarray, logits: np.ndarray) -> np.ndarray:
    """Each label as probabilities. Of several right candidates, the likelier gets more."""
    return softmax(np.where(rights, logits, -np.inf))


class Lesson:
    """`truth` and `logits` have a row for each label. `likeness` covers those that the regression uses,
    which are the rows `used`; each of them stands for `worth` labels."""

    def __init__(
        self, truth: np.ndarray, logits: np.ndarray, likeness: np.ndarray, used: np.ndarray, worth: np.ndarray
    ) -> None:
        size, senses = truth.shape
        chances, counts = softmax(logits), truth.sum(0)
        shares = (counts + 1) / (size + senses)
        errors = truth - chances
        self.facts = np.array(
            [
                np.full(senses, np.log(min(size, 200)) / 2 - 1),
                np.log(shares * senses) / 2,
                np.log((counts + 1) / (chances.sum(0) + 1)),
                np.log1p(np.minimum(counts, 100)) / 3,
                np.full(senses, 4 * (errors**2).sum() / (size + 5)),
                4 * (errors * logits.clip(-4, 4)).sum(0) / (size + 5) / 2,
            ]
        ).T
        self.targets = np.hstack([4 * errors, 4 * (truth - shares)])[used]
        kernel = likeness + (OFFSET + np.diag(_RIDGE / worth))
        self._factor = linalg.cho_factor(kernel, overwrite_a=True, check_finite=False)
        self.duals = linalg.cho_solve(self._factor, self.targets, check_finite=False)
        """A mention's `views` are its likenesses, with the offset, times these."""

    def left_out(self, groups: Iterable[list[int]]) -> np.ndarray:
        """The views of the used labels, each as if its group had never been labelled."""
        inverse = linalg.cho_solve(self._factor, np.eye(len(self.targets)))
        views = self.targets.copy()
        for rows in groups:
            views[rows] -= np.linalg.solve(inverse[np.ix_(rows, rows)], self.duals[rows])
        return views

    def signals(self, logits: np.ndarray, standings: np.ndarray, views: np.ndarray) -> np.ndarray:
        """By mention, candidate and kind."""
        logits = logits - logits.mean(1, keepdims=True)
        chances, (errors, senses) = softmax(logits), np.hsplit(views, 2)
        own = [logits / 3, chances, errors, senses, (4 * chances + errors).clip(0, 4) / 4 - chances]
        facts = np.broadcast_to(self.facts, (len(logits), *self.facts.shape))
        return np.concatenate([np.stack(own, -1), standings, facts], -1)
