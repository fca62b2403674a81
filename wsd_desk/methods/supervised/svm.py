"""The support vector machine of Antunes and Matos (2017)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.methods.settings import setting
from wsd_desk.methods.supervised.base import ClassifierSettings, Hyperplanes, LinearClassifier, quietly_fitted


@dataclass(frozen=True)
class SvmSettings(ClassifierSettings):
    c: float = setting(
        1.0, "The cost of a training error; less regularises more.", minimum=0.001, maximum=10_000
    )


class Svm(LinearClassifier):
    name = "svm"
    title = "A linear support vector machine"
    Settings = SvmSettings
    probabilities = False

    def train(self, rows: csr_array, targets: np.ndarray) -> Hyperplanes:
        from sklearn.svm import LinearSVC

        return Hyperplanes.of(quietly_fitted(LinearSVC(C=self.settings.c, random_state=0), rows, targets))
