"""Multinomial Naive Bayes on a document's words: the supervised baseline of Jimeno-Yepes and Aronson (2010)."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.methods.settings import setting
from wsd_desk.methods.supervised.base import Hyperplanes, LinearClassifier
from wsd_desk.methods.supervised.features import Features


@dataclass(frozen=True)
class NaiveBayesSettings:
    alpha: float = setting(1.0, "Added to every word's count in every sense.", minimum=0.001, maximum=1000)


class NaiveBayes(LinearClassifier):
    name = "naive-bayes"
    title = "Naive Bayes on word counts"
    Settings = NaiveBayesSettings

    def new_features(self) -> Features:
        return Features("unigrams", self.knowledge, counts=True)

    def train(self, rows: csr_array, targets: np.ndarray) -> Hyperplanes:
        # The same as scikit-learn's MultinomialNB, whose import would hold up the window for two seconds.
        sizes = np.bincount(targets)
        counts = (rows.T @ np.eye(len(sizes))[targets]).T + self.settings.alpha
        return Hyperplanes(np.log(counts / counts.sum(axis=1, keepdims=True)), np.log(sizes / len(targets)))
