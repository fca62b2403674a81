"""A term's model predicts the errors of the label-free score, by kernel ridge regression on the term's labels.

It is kept between decisions, so that the next one costs little.
"""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
from scipy import linalg

from wsd_desk.iterables import grouped
from wsd_desk.methods.batches import memoised, softmax
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.corpus.self_training import OFFSET, MentionVectors, stacked
from wsd_desk.methods.fused.features import SUPPORT
from wsd_desk.methods.fused.method import FusedOutput
from wsd_desk.records import Caveat, ConceptId, Label, Mention, MentionKey
from wsd_desk.text.abbreviations import is_abbreviation

FEATURES = (
    *("logit", "probability", "predicted residual", "predicted label", "clipped correction"),
    *SUPPORT,
    *("labels", "share of labels", "labels over expected", "labels of sense", "squared error", "error slope"),
)
FROM_NEIGHBOURS = np.isin(FEATURES, ["predicted residual", "predicted label", "clipped correction"])
_RIDGE = 0.7
MAX_USED = 600
"""Of more labels than this the regression takes a sample, which favours those that were a surprise."""
# Log odds for the sense that a term has elsewhere in its document. A word keeps one less surely.
_SAME_ABBREVIATION, _SAME_WORD = 3.0, 0.5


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

    def restricted(self, kept: np.ndarray) -> Self:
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
        return stacked(FEATURES, own | self._statistics, support)


class TermModel:
    """This is what is learned of one term with one set of candidates. Learning again reuses all that it can."""

    def __init__(self, corpus: Corpus, candidates: tuple[ConceptId, ...]) -> None:
        self.corpus, self.candidates = corpus, candidates
        self.labels: list[Label] = []
        """These are the labels that name a candidate."""
        self.counted = np.ones(0, bool)
        """This says of each label whether it counts. Those of a document that is held out do not."""
        self._given: Sequence[Label] = ()
        self._by_document: dict[str, list[int]] = {}
        self._labelled: set[MentionKey] = set()
        self._outputs: dict[MentionKey, FusedOutput] = {}
        self._rows: dict[MentionKey, int] = {}  # of `_similarity`
        self._similarity = np.empty((0, 0), np.float32)

    @property
    def size(self) -> int:
        return len(self._outputs)

    def outputs(self, mentions: Sequence[Mention]) -> list[FusedOutput]:
        """Return what `corpus` makes of mentions, as if they had this model's candidates."""

        def improved(new: list[Mention]) -> list[FusedOutput]:
            return self.corpus.improved([_asking(mention, self.candidates) for mention in new])

        return memoised(self._outputs, [mention.key for mention in mentions], mentions, improved)

    def learn(self, labels: Sequence[Label]) -> None:
        if labels is self._given:
            return
        distinct = {label.concepts for label in labels}
        answers = {concepts: [c in concepts for c in self.candidates] for concepts in distinct}
        self.labels = [label for label in labels if any(answers[label.concepts])]
        self.counted = np.ones(len(self.labels), bool)
        self._labelled = {label.mention.key for label in labels}
        self._by_document, self._given = {}, []  # a failure from here on makes it learn again
        if self.labels:
            self.rights = np.array([answers[label.concepts] for label in self.labels])
            self._learn([label.mention for label in self.labels])
        self._given = labels

    def held_out(self, mention: Mention) -> str:
        """Return the hash of the document whose labels a mention must not see: its own, if it has a label."""
        return mention.document.hash if mention.key in self._labelled else ""

    def without(self, document: str) -> Self:
        """Return a view of the model as if the document with this hash had no labels."""
        if not (rows := self._by_document.get(document)):
            return self
        other = copy(self)
        other.counted = self.counted.copy()
        other.counted[rows] = False
        if other.counted.any():
            other.ridge = self.ridge.restricted(other.counted)
        return other

    def rows_beside(self, mention: Mention) -> list[int]:
        """Return the rows of the labels that count in a mention's document."""
        return [row for row in self._by_document.get(mention.document.hash, ()) if self.counted[row]]

    def _learn(self, mentions: list[Mention]) -> None:
        outputs = self.outputs(mentions)
        logits = np.array([output.logits for output in outputs])
        self.used, worth = _sample(mentions, 1 - (softmax(logits) * self.rights).sum(1))
        self.vectors = MentionVectors.of([outputs[row].vector for row in self.used.tolist()])
        similarity = self._updated_similarity([mentions[row].key for row in self.used.tolist()])
        truth = softmax(
            np.where(self.rights, logits, -np.inf)
        )  # of several right ones, the likelier gets more
        self.ridge = ResidualRidge(truth, logits, similarity, self.used, worth)
        self._by_document = grouped((mention.document.hash, row) for row, mention in enumerate(mentions))
        self._firsts = np.array([rows[0] for rows in self._by_document.values()])
        self._warned = np.array([Caveat.NONE_FITS in outputs[row].caveats for row in self._firsts])

    def _updated_similarity(self, keys: list[MentionKey]) -> np.ndarray:
        old = np.array([self._rows.get(key, -1) for key in keys])
        new = np.flatnonzero(old < 0)
        known = len(new) < len(old)
        similarity = self._similarity[old][:, old] if known else np.empty((len(old), len(old)), np.float32)
        if len(new):
            added = MentionVectors(self.vectors.words[new], self.vectors.topics[new])
            similarity[:, new] = self.vectors.similarity(added)
            similarity[new] = similarity[:, new].T
        self._rows, self._similarity = dict(zip(keys, range(len(keys)), strict=True)), similarity
        return similarity

    def features(self, outputs: Sequence[FusedOutput]) -> np.ndarray:
        logits, support = np.array([o.logits for o in outputs]), np.array([o.support for o in outputs])
        predictions = self.vectors.predict(self.ridge.duals, [output.vector for output in outputs])
        return self.ridge.features(logits, support, predictions)

    def nearby(self, mentions: Sequence[Mention]) -> np.ndarray:
        """Return the log odds that labels in each mention's own document add: a term mostly keeps one sense."""
        bonus = np.zeros((len(mentions), len(self.candidates)))
        for own, mention in zip(bonus, mentions, strict=True):
            if rows := self.rows_beside(mention):
                weight = _SAME_ABBREVIATION if is_abbreviation(mention.text) else _SAME_WORD
                own += weight * self.rights[rows].mean(0)
        return bonus

    def caveats(self, mentions: Sequence[Mention], outputs: Sequence[FusedOutput]) -> Iterator[list[Caveat]]:
        one_sense = np.count_nonzero(self.rights[self.counted].any(0)) == 1 < len(self.candidates)
        # A warning that the curator has overruled in many of the term's documents is wrong for this term.
        overruled = self._warned[self.counted[self._firsts]]
        trusted = overruled.sum() <= max(2, len(overruled) / 4)
        for mention, output in zip(mentions, outputs, strict=True):
            none_fits = trusted and Caveat.NONE_FITS in output.caveats and not self.rows_beside(mention)
            yield [Caveat.NONE_FITS] * bool(none_fits) + [Caveat.ONE_SENSE_SO_FAR] * bool(one_sense)


def _sample(mentions: Sequence[Mention], surprises: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows that priority sampling keeps, and how many each stands for. A new label changes few."""
    if len(mentions) <= MAX_USED:
        return np.arange(len(mentions)), np.ones(len(mentions))
    random_keys = np.array(
        [(int(m.document.hash[:8], 16) + m.start * 0x9E3779B1) % 2**32 + 1 for m in mentions]
    )
    weights = (0.1 + surprises) * 2**32
    order = np.argsort(-weights / random_keys, kind="stable")
    used, bar = np.sort(order[:MAX_USED]), (weights / random_keys)[order[MAX_USED]]
    return used, np.maximum(1, bar * 2**32 / weights[used])


def _asking(mention: Mention, candidates: tuple[ConceptId, ...]) -> Mention:
    """Return a mention of the term, as if it had the candidates of the one being scored."""
    same = mention.candidates == candidates or tuple(sorted(mention.candidates)) == candidates
    return mention if same else replace(mention, candidates=candidates)
