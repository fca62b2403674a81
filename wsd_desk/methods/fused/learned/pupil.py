"""What is learned of one term, kept so that the next decision costs little."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wsd_desk.methods.fused.corpus.crowd import OFFSET
from wsd_desk.methods.fused.corpus.method import Corpus
from wsd_desk.methods.fused.corpus.vectors import Vectors
from wsd_desk.methods.fused.learned.lesson import Lesson, truths
from wsd_desk.methods.fused.method import NONE_FITS, Opinion
from wsd_desk.methods.fused.wording import is_capitals
from wsd_desk.methods.softmax import softmax
from wsd_desk.records import Caveat, ConceptId, Label, Mention

MAX_USED = 600
"""Of more labels than this the regression takes a sample, which favours those that were a surprise."""
# Log odds for the sense that a term has elsewhere in its document. A word keeps one less surely.
_SAME_ABBREVIATION, _SAME_WORD = 3.0, 0.5


class Pupil:
    """What is learned of one term with one set of candidates. Learning again reuses all that it can."""

    def __init__(self, corpus: Corpus, candidates: tuple[ConceptId, ...]) -> None:
        self.corpus, self.candidates = corpus, candidates
        self.labels: list[Label] = []
        self._given: Sequence[Label] = ()
        self._opinions: dict[tuple, Opinion] = {}
        self._rows: dict[tuple, int] = {}  # of `_likeness`
        self._likeness = np.empty((0, 0), np.float32)

    def __len__(self) -> int:
        return len(self._opinions)

    def opinions(self, mentions: Sequence[Mention]) -> list[Opinion]:
        """Those of `corpus`."""
        keys, known = [mention.key for mention in mentions], self._opinions
        if new := {key: m for key, m in zip(keys, mentions, strict=True) if key not in known}:
            known.update(
                zip(
                    new, self.corpus.improved([asking(m, self.candidates) for m in new.values()]), strict=True
                )
            )
        return [known[key] for key in keys]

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
        self._labelled = opinions = self.opinions(mentions)
        logits = np.array([opinion.logits for opinion in opinions])
        truth = truths(self.rights, logits)
        self.used, worth = _sample(mentions, 1 - (softmax(logits) * self.rights).sum(1))
        self.vectors = Vectors.of([opinions[row].extra for row in self.used.tolist()])
        self.lesson = Lesson(
            truth, logits, self._alike([mentions[row].key for row in self.used.tolist()]), self.used, worth
        )
        self.by_document = defaultdict(list)
        for row, mention in enumerate(mentions):
            self.by_document[mention.document.hash].append(row)
        self._one_sense = np.count_nonzero(self.rights.any(0)) == 1 < len(self.candidates)
        # A warning that the curator has often overruled is wrong for this term.
        overruled = {m.document for m, one in zip(mentions, opinions, strict=True) if NONE_FITS in one.caveat}
        self._trusted = len(overruled) <= max(2, len(self.by_document) / 4)

    def _alike(self, keys: list[tuple]) -> np.ndarray:
        old = np.array([self._rows.get(key, -1) for key in keys])
        new = np.flatnonzero(old < 0)
        likeness = (
            self._likeness[old][:, old] if len(new) < len(old) else np.empty((len(old), len(old)), np.float32)
        )
        if len(new):
            likeness[:, new] = self.vectors.likeness(
                Vectors(self.vectors.words[new], self.vectors.topics[new])
            )
            likeness[new] = likeness[:, new].T
        self._rows, self._likeness = dict(zip(keys, range(len(keys)), strict=True)), likeness
        return likeness

    def signals(self, opinions: Sequence[Opinion], views: np.ndarray | None = None) -> np.ndarray:
        logits, standings = np.array([o.logits for o in opinions]), np.array([o.standing for o in opinions])
        return self.lesson.signals(logits, standings, self._views(opinions) if views is None else views)

    def left_out(self) -> np.ndarray:
        """The labels' own signals."""
        groups = defaultdict(list)
        for place, row in enumerate(self.used.tolist()):
            groups[self.labels[row].mention.document.hash].append(place)
        views = self._views(self._labelled)
        views[self.used] = self.lesson.left_out(groups.values())
        return self.signals(self._labelled, views)

    def nearby(self, mentions: Sequence[Mention]) -> np.ndarray:
        """A term mostly keeps one sense throughout a document."""
        bonus = np.zeros((len(mentions), len(self.candidates)))
        for own, mention in zip(bonus, mentions, strict=True):
            if rows := self.by_document.get(mention.document.hash):
                own += (_SAME_ABBREVIATION if is_capitals(mention.text) else _SAME_WORD) * self.rights[
                    rows
                ].mean(0)
        return bonus

    def caveat(self, mention: Mention, opinion: Opinion) -> list[Caveat]:
        doubted = (
            NONE_FITS in opinion.caveat and self._trusted and mention.document.hash not in self.by_document
        )
        return [NONE_FITS] * doubted + [Caveat.ONE_SENSE] * bool(self._one_sense)

    def _views(self, opinions: Sequence[Opinion]) -> np.ndarray:
        asked, duals = Vectors.of([opinion.extra for opinion in opinions]), self.lesson.duals
        return self.vectors.spread(duals, asked) + OFFSET * duals.sum(0)


def _sample(mentions: Sequence[Mention], surprises: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Priority sampling: the rows kept, and how many each stands for. One more label changes few of them."""
    if len(mentions) <= MAX_USED:
        return np.arange(len(mentions)), np.ones(len(mentions))
    lots = np.array([(int(m.document.hash[:8], 16) + m.start * 0x9E3779B1) % 2**32 + 1 for m in mentions])
    weights = (0.1 + surprises) * 2**32
    order = np.argsort(-weights / lots, kind="stable")
    used, bar = np.sort(order[:MAX_USED]), (weights / lots)[order[MAX_USED]]
    return used, np.maximum(1, bar * 2**32 / weights[used])


def asking(mention: Mention, candidates: tuple[ConceptId, ...]) -> Mention:
    """A mention of the term, as if it had the candidates of the one being scored."""
    same = mention.candidates == candidates or tuple(sorted(mention.candidates)) == candidates
    return mention if same else replace(mention, candidates=candidates)
