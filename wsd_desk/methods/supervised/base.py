"""The classifiers share this base, which fits one model a term on that term's labels."""

import warnings
from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.methods.batches import in_groups, memoised
from wsd_desk.methods.evidence import summed
from wsd_desk.methods.plain_evidence import naming
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.methods.supervised.features import Features, FeatureSet, normalised
from wsd_desk.network import softmax
from wsd_desk.phrases import counted
from wsd_desk.records import Caveat, Clue, Clues, ConceptId, Evidence, Label, Mention, Ranking

NO_FEATURES = "no words in common with the labelled mentions"
_NEAREST = 3
_REPEATED = 500_000  # characters of one document that its labels for a sense may bring, each as a whole copy


@dataclass(frozen=True)
class ClassifierSettings:
    features: FeatureSet = setting("unigrams", "What the classifier sees of the document.")
    refit: bool = setting(True, "Refit the word weights of embeddings on the labels, by linear regression.")


@dataclass(frozen=True, eq=False)
class Model:
    """This is what was learned of one term. Row i of `rows` is `mentions[i]`, labelled `senses[targets[i]]`."""

    senses: tuple[ConceptId, ...]
    mentions: Sequence[Mention]
    targets: np.ndarray
    features: Features
    rows: csr_array
    fitted: Any


class Classifier(Method):
    learns = True
    probabilities = True
    Settings: ClassVar[type] = ClassifierSettings

    def setup(self) -> None:
        self._senses: dict[str, tuple[ConceptId, ...]] = {}
        self._models: dict[str, Model] = {}

    @abstractmethod
    def trained(self, rows: csr_array, targets: np.ndarray) -> Any:
        """Return something fitted on two or more senses, numbered from 0."""

    def predict(self, fitted: Any, rows: csr_array) -> np.ndarray:
        """Return for each row a share of 1 for each sense."""
        return fitted.predict_proba(rows)

    def reasons(self, model: Model, mention: Mention, sense: int) -> list[Clues]:
        """Return what in this kind of model speaks for or against a sense."""
        return []

    def new_features(self) -> Features:
        return Features(self.settings.features, self.knowledge, refit=self.settings.refit)

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        self._models.pop(term, None)
        examples = [(label.mention, concept) for label in labels for concept in label.concepts]
        examples.sort(key=lambda example: (example[0].key, example[1]))
        examples = list(_without_repeats(examples))
        senses = self._senses[term] = tuple(sorted({concept for _, concept in examples}))
        if len(senses) < 2:
            return
        mentions = [mention for mention, _ in examples]
        targets = np.array([senses.index(concept) for _, concept in examples])
        features = self.new_features()
        rows = features.fit(mentions, targets)
        if rows.nnz:
            self._models[term] = Model(senses, mentions, targets, features, rows, self.trained(rows, targets))

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return in_groups(mentions, lambda mention: mention.term, self._score_term)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        (ranking,) = self.score([mention])
        model = self._models.get(mention.term)
        if not ranking.scores:
            return Evidence(f"{self.name} cannot tell: {ranking.reason}")
        if model is None:
            return Evidence(
                f"Only one sense of “{mention.term}” is labelled, so {self.name} always predicts it."
            )
        if concept not in model.senses:
            return Evidence(f"No mention of “{mention.term}” is labelled with this sense.")
        sense = model.senses.index(concept)
        own = np.flatnonzero(model.targets == sense)
        cosines = (normalised(model.rows[own]) @ normalised(model.features.rows([mention])).T).toarray()[:, 0]
        nearest = (
            example_clue(model.mentions[own[i]], cosines[i])
            for i in np.argsort(-cosines, kind="stable")[:_NEAREST]
        )
        sections = self.reasons(model, mention, sense)
        words = [clue for section in sections for clue in section.clues]
        return Evidence(
            f"Learned from {counted(len(model.targets), 'gold label')} for “{mention.term}”, "
            f"{len(own)} of them this sense.",
            (*sections, Clues("Nearest confirmed mentions of it", tuple(nearest))),
            reasons=(
                *naming("in your gold it goes with {}", mention.document, words),
                *naming("in your gold another sense goes with {}", mention.document, words, -1),
                Clue(f"it has {len(own)} of the term's {counted(len(model.targets), 'gold label')}"),
            ),
        )

    def _score_term(self, term: str, mentions: list[Mention]) -> list[Ranking]:
        senses, model = self._senses.get(term), self._models.get(term)
        if not senses:
            return [Ranking.cannot_tell(Caveat.NO_LABELS)] * len(mentions)
        if len(senses) == 1:
            return [among_candidates(mention, {senses[0]: 1.0}) for mention in mentions]
        if model is None:
            return [Ranking.cannot_tell(NO_FEATURES)] * len(mentions)
        keys = [(model.features.key(mention), mention.candidates) for mention in mentions]
        return memoised({}, keys, mentions, partial(self._predicted, model))

    def _predicted(self, model: Model, mentions: list[Mention]) -> list[Ranking]:
        rows = model.features.rows(mentions)
        shares = self.predict(model.fitted, rows).tolist()
        return [
            among_candidates(mention, dict(zip(model.senses, row, strict=True)))
            if size
            else Ranking.cannot_tell(NO_FEATURES)
            for mention, row, size in zip(mentions, shares, np.diff(rows.indptr), strict=True)
        ]


def _without_repeats(examples: list[tuple[Mention, ConceptId]]) -> Iterator[tuple[Mention, ConceptId]]:
    """A document's labels all have the same row, so a long one gives only the first few for each sense."""
    brought = Counter[tuple[str, ConceptId]]()
    for mention, concept in examples:
        if brought[key := (mention.document.hash, concept)] < _REPEATED:
            brought[key] += len(mention.document.text)
            yield mention, concept


@dataclass(frozen=True, eq=False)
class Hyperplanes:
    """This linear model has a row of weights and a bias for each sense."""

    weights: np.ndarray
    biases: np.ndarray

    @classmethod
    def of(cls, estimator: Any) -> Self:
        """Take the hyperplanes from scikit-learn, which keeps one row for two classes."""
        weights, biases = estimator.coef_, estimator.intercept_
        if len(weights) > 1:
            return cls(weights, biases)
        return cls(np.vstack([-weights, weights]) / 2, np.hstack([-biases, biases]) / 2)

    def margins(self, rows: csr_array) -> np.ndarray:
        return rows @ self.weights.T + self.biases


class LinearClassifier(Classifier):
    """This classifier's `trained` gives `Hyperplanes`. Its scores are the softmax of their margins."""

    def predict(self, fitted: Hyperplanes, rows: csr_array) -> np.ndarray:
        return softmax(fitted.margins(rows))

    def reasons(self, model: Model, mention: Mention, sense: int) -> list[Clues]:
        planes: Hyperplanes = model.fitted
        row = model.features.rows([mention])
        (margins,) = planes.margins(row)
        others = [i for i in range(len(margins)) if i != sense]
        rival = max(others, key=lambda i: (model.senses[i] in mention.candidates, margins[i]))
        pulls = row.data * (planes.weights[sense] - planes.weights[rival])[row.indices]
        parts = model.features.clues(mention, row.indices, pulls)
        parts.append(Clue("(bias)", float(planes.biases[sense] - planes.biases[rival])))
        title = f"Lead over {self.knowledge.vocabulary.name(model.senses[rival])}"
        return [summed(title, parts, margins[sense] - margins[rival])]


def quietly_fitted(estimator: Any, rows: Any, targets: np.ndarray) -> Any:
    """Fit a scikit-learn estimator, whose warnings about few labels or a set number of steps help no curator."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return estimator.fit(rows, targets)


def example_clue(mention: Mention, value: float, detail: str = "") -> Clue:
    """Return a labelled mention as evidence."""
    source = f"document {mention.document.id}" if mention.document.id else ""
    return Clue(mention.in_context(30, ""), float(value), detail=", ".join(filter(None, (detail, source))))


def among_candidates(mention: Mention, shares: Mapping[ConceptId, float]) -> Ranking:
    """Rank a mention's candidates by their part of the shares of a term's labelled senses."""
    total = sum(shares.get(concept, 0.0) for concept in sorted(mention.candidates))
    if not total:
        return Ranking.cannot_tell("no labels for these senses")
    scores = {concept: shares.get(concept, 0.0) / total for concept in mention.candidates}
    return Ranking(scores, Caveat.ONE_SENSE) if len(shares) == 1 else Ranking(scores)
