"""What is learned of one term is kept, so that the next decision costs little."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wsd_desk.methods.batches import memoised
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.corpus.self_training import OFFSET
from wsd_desk.methods.fused.corpus.vectors import MentionVectors
from wsd_desk.methods.fused.learned.residual_ridge import ResidualRidge, truths
from wsd_desk.methods.fused.method import FusedOutput
from wsd_desk.methods.softmax import softmax
from wsd_desk.records import Caveat, ConceptId, Label, Mention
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
        self._given: Sequence[Label] = ()
        self._outputs: dict[tuple, FusedOutput] = {}
        self._rows: dict[tuple, int] = {}  # of `_similarity`
        self._similarity = np.empty((0, 0), np.float32)

    @property
    def size(self) -> int:
        return len(self._outputs)

    def outputs(self, mentions: Sequence[Mention]) -> list[FusedOutput]:
        """Return what `corpus` makes of mentions, as if they had this model's candidates."""

        def improved(new: list[Mention]) -> list[FusedOutput]:
            return self.corpus.improved([asking(mention, self.candidates) for mention in new])

        return memoised(self._outputs, [mention.key for mention in mentions], mentions, improved)

    def learn(self, labels: Sequence[Label]) -> None:
        if labels is self._given:
            return
        self._given, self.labels = (), []
        answers = {
            concepts: [c in concepts for c in self.candidates] for concepts in {x.concepts for x in labels}
        }
        if usable := [label for label in labels if any(answers[label.concepts])]:
            self.rights = np.array([answers[label.concepts] for label in usable])
            self._learn([label.mention for label in usable])
        self._given, self.labels = labels, usable

    def _learn(self, mentions: list[Mention]) -> None:
        self._labelled = outputs = self.outputs(mentions)
        logits = np.array([output.logits for output in outputs])
        truth = truths(self.rights, logits)
        self.used, worth = _sample(mentions, 1 - (softmax(logits) * self.rights).sum(1))
        self.vectors = MentionVectors.of([outputs[row].vector for row in self.used.tolist()])
        self.ridge = ResidualRidge(
            truth, logits, self._alike([mentions[row].key for row in self.used.tolist()]), self.used, worth
        )
        self.by_document = defaultdict(list)
        for row, mention in enumerate(mentions):
            self.by_document[mention.document.hash].append(row)
        self._one_sense = np.count_nonzero(self.rights.any(0)) == 1 < len(self.candidates)
        # A warning that the curator has often overruled is wrong for this term.
        overruled = {
            m.document for m, one in zip(mentions, outputs, strict=True) if Caveat.NONE_FITS in one.caveats
        }
        self._trusted = len(overruled) <= max(2, len(self.by_document) / 4)

    def _alike(self, keys: list[tuple]) -> np.ndarray:
        old = np.array([self._rows.get(key, -1) for key in keys])
        new = np.flatnonzero(old < 0)
        similarity = (
            self._similarity[old][:, old]
            if len(new) < len(old)
            else np.empty((len(old), len(old)), np.float32)
        )
        if len(new):
            similarity[:, new] = self.vectors.similarity(
                MentionVectors(self.vectors.words[new], self.vectors.topics[new])
            )
            similarity[new] = similarity[:, new].T
        self._rows, self._similarity = dict(zip(keys, range(len(keys)), strict=True)), similarity
        return similarity

    def features(self, outputs: Sequence[FusedOutput], predictions: np.ndarray | None = None) -> np.ndarray:
        logits, support = np.array([o.logits for o in outputs]), np.array([o.support for o in outputs])
        return self.ridge.features(
            logits, support, self._views(outputs) if predictions is None else predictions
        )

    def left_out(self) -> np.ndarray:
        """The labels' own features."""
        groups = defaultdict(list)
        for place, row in enumerate(self.used.tolist()):
            groups[self.labels[row].mention.document.hash].append(place)
        predictions = self._views(self._labelled)
        predictions[self.used] = self.ridge.left_out(groups.values())
        return self.features(self._labelled, predictions)

    def nearby(self, mentions: Sequence[Mention]) -> np.ndarray:
        """Return the log odds that labels in each mention's own document add: a term mostly keeps one sense."""
        bonus = np.zeros((len(mentions), len(self.candidates)))
        for own, mention in zip(bonus, mentions, strict=True):
            if rows := self.by_document.get(mention.document.hash):
                own += (_SAME_ABBREVIATION if is_abbreviation(mention.text) else _SAME_WORD) * self.rights[
                    rows
                ].mean(0)
        return bonus

    def caveats(self, mention: Mention, output: FusedOutput) -> list[Caveat]:
        doubted = (
            Caveat.NONE_FITS in output.caveats
            and self._trusted
            and mention.document.hash not in self.by_document
        )
        return [Caveat.NONE_FITS] * doubted + [Caveat.ONE_SENSE] * bool(self._one_sense)

    def _views(self, outputs: Sequence[FusedOutput]) -> np.ndarray:
        asked, duals = MentionVectors.of([output.vector for output in outputs]), self.ridge.duals
        return self.vectors.spread(duals, asked) + OFFSET * duals.sum(0)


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


def asking(mention: Mention, candidates: tuple[ConceptId, ...]) -> Mention:
    """Return a mention of the term, as if it had the candidates of the one being scored."""
    same = mention.candidates == candidates or tuple(sorted(mention.candidates)) == candidates
    return mention if same else replace(mention, candidates=candidates)
