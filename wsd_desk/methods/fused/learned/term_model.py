"""What is learned of one term is kept, so that the next decision costs little."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from wsd_desk.methods.batches import memoised
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.corpus.vectors import MentionVectors
from wsd_desk.methods.fused.learned.residual_ridge import ResidualRidge, truths
from wsd_desk.methods.fused.method import FusedOutput
from wsd_desk.methods.softmax import softmax
from wsd_desk.records import Caveat, ConceptId, Label, Mention, MentionKey
from wsd_desk.text.abbreviations import is_abbreviation

MAX_USED = 600
"""Of more labels than this the regression takes a sample, which favours those that were a surprise."""
# Log odds for the sense that a term has elsewhere in its document. A word keeps one less surely.
_SAME_ABBREVIATION, _SAME_WORD = 3.0, 0.5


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
        self._by_document, self._given = defaultdict(list), []  # a failure from here on makes it learn again
        if self.labels:
            self.rights = np.array([answers[label.concepts] for label in self.labels])
            self._learn([label.mention for label in self.labels])
        self._given = labels

    def held_out(self, mention: Mention) -> str:
        """Return the hash of the document whose labels a mention must not see: its own, if it has a label."""
        return mention.document.hash if mention.key in self._labelled else ""

    def without(self, document: str) -> TermModel:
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
        similarity = self._alike([mentions[row].key for row in self.used.tolist()])
        self.ridge = ResidualRidge(truths(self.rights, logits), logits, similarity, self.used, worth)
        for row, mention in enumerate(mentions):
            self._by_document[mention.document.hash].append(row)
        self._firsts = np.array([rows[0] for rows in self._by_document.values()])
        self._warned = np.array([Caveat.NONE_FITS in outputs[row].caveats for row in self._firsts])

    def _alike(self, keys: list[MentionKey]) -> np.ndarray:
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
            yield [Caveat.NONE_FITS] * bool(none_fits) + [Caveat.ONE_SENSE] * bool(one_sense)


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
