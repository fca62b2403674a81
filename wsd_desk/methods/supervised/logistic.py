"""The logistic regression of Antunes and Matos (2017)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.methods.settings import setting
from wsd_desk.methods.supervised.base import ClassifierSettings, Hyperplanes, LinearClassifier, quietly_fitted


@dataclass(frozen=True)
class LogisticSettings(ClassifierSettings):
    c: float = setting(1.0, "The inverse of the L2 penalty's strength.", minimum=0.001, maximum=10_000)


class Logistic(LinearClassifier):
    name = "logistic"
    title = "Logistic regression"
    Settings = LogisticSettings

    def train(self, rows: csr_array, targets: np.ndarray) -> Hyperplanes:
        from sklearn.linear_model import LogisticRegression

        estimator = LogisticRegression(C=self.settings.c, solver="newton-cg")
        return Hyperplanes.of(quietly_fitted(estimator, rows, targets))
