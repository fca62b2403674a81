"""This module implements the multi-layer perceptron of Antunes and Matos (2017)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.methods.evidence import SHOWN
from wsd_desk.methods.settings import setting
from wsd_desk.methods.supervised.base import Classifier, ClassifierSettings, Model, quietly_fitted
from wsd_desk.records import Clues, Mention

_BASIS = 400


@dataclass(frozen=True)
class MlpSettings(ClassifierSettings):
    hidden: int = setting(100, "The units in the hidden layer.", minimum=1, maximum=2000)
    alpha: float = setting(0.1, "The strength of the L2 penalty.", minimum=0, maximum=1000)


class _Span:
    """This gives coordinates in the space that the training rows span.

    Gradients of the first layer lie in that space, so the network loses nothing by seeing a hundred
    coordinates in place of thousands of words. Past `_BASIS` rows, evenly spaced ones stand for all.
    """

    def __init__(self, rows: csr_array) -> None:
        basis = rows[np.linspace(0, rows.shape[0] - 1, min(rows.shape[0], _BASIS)).astype(int)]
        self._basis = basis.T.tocsr()
        values, vectors = np.linalg.eigh((basis @ self._basis).toarray())
        kept = values > 1e-8 * values[-1]
        self._axes = vectors[:, kept] / np.sqrt(values[kept])

    def coordinates(self, rows: csr_array) -> np.ndarray:
        return (rows @ self._basis).toarray() @ self._axes


class Mlp(Classifier):
    name = "mlp"
    title = "A neural network with one hidden layer"
    Settings = MlpSettings

    def train(self, rows: csr_array, targets: np.ndarray) -> tuple[_Span, Any]:
        from sklearn.neural_network import MLPClassifier

        span = _Span(rows)
        network = MLPClassifier(
            (self.settings.hidden,), solver="lbfgs", alpha=self.settings.alpha, max_iter=30, random_state=0
        )
        return span, quietly_fitted(network, span.coordinates(rows), targets)

    def predict(self, fitted: tuple[_Span, Any], rows: csr_array) -> np.ndarray:
        span, network = fitted
        return network.predict_proba(span.coordinates(rows))

    def reasons(self, model: Model, mention: Mention, sense: int) -> list[Clues]:
        row = model.features.rows([mention])
        words = np.flatnonzero(model.features.is_word(row.indices))
        if not len(words):
            return []
        words = words[np.argsort(-row.data[words], kind="stable")[:200]]
        singles = csr_array(
            (row.data[words], (np.arange(len(words)), row.indices[words])), (len(words), row.shape[1])
        )
        without = row[np.zeros(len(words), int)] - singles
        losses = self.predict(model.fitted, row)[0, sense] - self.predict(model.fitted, without)[:, sense]
        clues = model.features.clues(mention, row.indices[words], losses)
        clues.sort(key=lambda clue: -abs(clue.value or 0.0))
        return [Clues("What the score would lose without each word", tuple(clues[:SHOWN]))]
