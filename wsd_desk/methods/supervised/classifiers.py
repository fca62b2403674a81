"""These are the baselines of Jimeno-Yepes and Aronson (2010) and the classifiers of Antunes and Matos (2017)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.methods.evidence import SHOWN
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.methods.supervised import base
from wsd_desk.methods.supervised.base import (
    Classifier,
    ClassifierSettings,
    Hyperplanes,
    LinearClassifier,
    Model,
)
from wsd_desk.methods.supervised.features import Features
from wsd_desk.records import Caveat, Clue, Clues, ConceptId, Evidence, Label, Mention, Ranking

_BASIS = 400


class Mfs(Method):
    title = "Each sense's share of the term's gold labels"
    learns = True
    probabilities = True

    def setup(self) -> None:
        self._counts: dict[str, Counter[ConceptId]] = {}

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        self._counts[term] = Counter(concept for label in labels for concept in label.concepts)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return [self._rank(mention) for mention in mentions]

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        counts = self._counts.get(mention.term, Counter())
        total = sum(counts[c] for c in mention.candidates)
        if not total:
            return Evidence(f"{self.name} cannot tell: {self._rank(mention).reason}")
        return Evidence(f"{counts[concept]} of the {total} gold labels for “{mention.term}” are this sense.")

    def _rank(self, mention: Mention) -> Ranking:
        counts = self._counts.get(mention.term)
        return base.among_candidates(mention, counts) if counts else Ranking.cannot_tell(Caveat.NO_LABELS)


class NaiveBayes(LinearClassifier):
    title = "Naive Bayes on word counts"

    @dataclass(frozen=True)
    class Settings:
        alpha: float = setting(
            1.0, "Added to every word's count in every sense.", minimum=0.001, maximum=1000
        )

    def new_features(self) -> Features:
        return Features("unigrams", self.knowledge, counts=True)

    def trained(self, rows: csr_array, targets: np.ndarray) -> Hyperplanes:
        # The same as scikit-learn's MultinomialNB, whose import would hold up the window for two seconds.
        sizes = np.bincount(targets)
        counts = (rows.T @ np.eye(len(sizes))[targets]).T + self.settings.alpha
        return Hyperplanes(np.log(counts / counts.sum(axis=1, keepdims=True)), np.log(sizes / len(targets)))


class Logistic(LinearClassifier):
    title = "Logistic regression"

    @dataclass(frozen=True)
    class Settings(ClassifierSettings):
        c: float = setting(1.0, "The inverse of the L2 penalty's strength.", minimum=0.001, maximum=10_000)

    def trained(self, rows: csr_array, targets: np.ndarray) -> Hyperplanes:
        from sklearn.linear_model import LogisticRegression

        estimator = LogisticRegression(C=self.settings.c, solver="newton-cg")
        return Hyperplanes.of(base.quietly_fitted(estimator, rows, targets))


class Svm(LinearClassifier):
    title = "A linear support vector machine"
    probabilities = False

    @dataclass(frozen=True)
    class Settings(ClassifierSettings):
        c: float = setting(
            1.0, "The cost of a training error; less regularises more.", minimum=0.001, maximum=10_000
        )

    def trained(self, rows: csr_array, targets: np.ndarray) -> Hyperplanes:
        from sklearn.svm import LinearSVC

        estimator = LinearSVC(C=self.settings.c, random_state=0)
        return Hyperplanes.of(base.quietly_fitted(estimator, rows, targets))


class Knn(Classifier):
    title = "A vote of the nearest labelled mentions"

    @dataclass(frozen=True)
    class Settings(ClassifierSettings):
        k: int = setting(
            5, "How many neighbours vote; all the labels, if there are fewer.", minimum=1, maximum=100
        )

    def trained(self, rows: csr_array, targets: np.ndarray) -> Any:
        from sklearn.neighbors import KNeighborsClassifier

        # Rows have unit length, so the cosine orders them as distance does, and an empty one is near nothing.
        estimator = KNeighborsClassifier(min(self.settings.k, len(targets)), metric="cosine")
        return base.quietly_fitted(estimator, rows, targets)

    def reasons(self, model: Model, mention: Mention, sense: int) -> list[Clues]:
        row = model.features.rows([mention])
        (distances,), (neighbours,) = model.fitted.kneighbors(row)
        votes = []
        for i, distance in zip(neighbours, distances, strict=True):
            name = self.knowledge.vocabulary.name(model.senses[model.targets[i]])
            vote = (model.targets[i] == sense) / len(neighbours)
            votes.append(base.example_clue(model.mentions[i], vote, f"{name}, cosine {1 - distance:.2f}"))
        total = float(self.predict(model.fitted, row)[0, sense])
        return [Clues("The neighbours' votes", tuple(votes), total)]


class Tree(Classifier):
    title = "A decision tree"

    def trained(self, rows: csr_array, targets: np.ndarray) -> Any:
        from sklearn.tree import DecisionTreeClassifier

        return base.quietly_fitted(DecisionTreeClassifier(random_state=0), rows, targets)

    def reasons(self, model: Model, mention: Mention, sense: int) -> list[Clues]:
        row, tree = model.features.rows([mention]), model.fitted.tree_
        shares = tree.value[:, 0, sense].tolist()
        steps = [Clue("(all labels)", shares[0])]
        for node, child in pairwise(model.fitted.decision_path(row).indices):
            column = tree.feature[node]
            label, spans = model.features.describe(column, mention, model.mentions)
            side = "at most" if child == tree.children_left[node] else "above"
            test = f"{side} {tree.threshold[node]:.3f}" if row[0, column] else "absent"
            steps.append(Clue(label, shares[child] - shares[node], spans, test))
        return [Clues("The path through the tree", tuple(steps), shares[model.fitted.apply(row)[0]])]


class _RowSpace:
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
    title = "A neural network with one hidden layer"

    @dataclass(frozen=True)
    class Settings(ClassifierSettings):
        hidden: int = setting(100, "The units in the hidden layer.", minimum=1, maximum=2000)
        alpha: float = setting(0.1, "The strength of the L2 penalty.", minimum=0, maximum=1000)

    def trained(self, rows: csr_array, targets: np.ndarray) -> tuple[_RowSpace, Any]:
        from sklearn.neural_network import MLPClassifier

        space = _RowSpace(rows)
        network = MLPClassifier(
            (self.settings.hidden,), solver="lbfgs", alpha=self.settings.alpha, max_iter=30, random_state=0
        )
        return space, base.quietly_fitted(network, space.coordinates(rows), targets)

    def predict(self, fitted: tuple[_RowSpace, Any], rows: csr_array) -> np.ndarray:
        space, network = fitted
        return network.predict_proba(space.coordinates(rows))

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
