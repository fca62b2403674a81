"""This module reads a term's mentions through each of its profiles."""

import random
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from scripts.fit_weights import splicing
from scripts.fit_weights.handicaps import WITHOUT_INDEX, Handicapped
from scripts.fit_weights.terms import TrainingTerm
from wsd_desk.background import Background
from wsd_desk.methods.fused.corpus.self_training import vectors
from wsd_desk.methods.fused.features import FEATURES, SUPPORT, TermFeatures
from wsd_desk.methods.fused.mention_vectors import MentionVectors
from wsd_desk.methods.fused.passages import Occurrences, Passage, bounds
from wsd_desk.records import Label

FOLDS = 3
WHOLE = ("plain", "rare", "scarce", "scarcer")
"""Under these handicaps every mention is read. The others take a sample."""
_BY_PEOPLE = ("annotated", "linked", "starter")
_SAMPLE = 30
_SUPPORT = list(map(FEATURES.index, SUPPORT))
_SPLICED = ("words", "related", "mixed", "balanced", "initials", "abbreviations", "starter")


@dataclass(frozen=True)
class TrainingCase:
    """This class holds a term's features under one handicap, and each mention's right candidate: -1 where it
    was taken away."""

    term: str
    kind: str
    handicap: str
    shape: str
    features: np.ndarray
    right: np.ndarray
    rows: np.ndarray
    """These are the positions of the case's mentions among the term's."""
    similarity: np.ndarray
    """This compares each of the term's mentions with each."""
    mention_folds: np.ndarray
    """A mention that people labelled is in its document's fold, and any other in its term's."""
    logits: np.ndarray = field(default_factory=lambda: np.empty(0))

    @property
    def fold(self) -> int:
        return _term_fold(self.term)

    @property
    def group(self) -> tuple[str, str, str]:
        return self.kind, self.handicap, self.shape

    @property
    def support(self) -> np.ndarray:
        return self.features[:, :, _SUPPORT].astype(np.float32)

    def only(self, kept: np.ndarray, shape: str) -> "TrainingCase":
        logits = self.logits[kept] if len(self.logits) else self.logits
        return replace(
            self,
            shape=shape,
            features=self.features[kept],
            right=self.right[kept],
            rows=self.rows[kept],
            mention_folds=self.mention_folds[kept],
            logits=logits,
        )


def cases(
    full: Background, summary: Background, term: TrainingTerm, profiles: Sequence[Handicapped]
) -> Iterator[TrainingCase]:
    """Yield a case for each profile, and cases of spliced texts that use two senses."""
    rng, passage = random.Random(term.text), cache(Passage)
    every = list(range(len(term.labels)))
    sample = sorted(rng.sample(every, min(len(every), _SAMPLE)))
    spliced = {}
    if term.kind in _SPLICED:
        spliced["short"] = list(splicing.short_texts(term.labels, 4, rng))
        spliced["long"] = list(splicing.long_texts(term.labels, 2, rng))

    def extractor(made: Handicapped, labels: Sequence[Label]) -> TermFeatures:
        background = summary if made.handicap in WITHOUT_INDEX else full
        found = [
            Occurrences(made.profile, passage(background, *bounds(x.mention)), [x.mention]) for x in labels
        ]
        return TermFeatures(background, found)

    similarity = np.empty(0)
    for made in profiles:
        rows = every if made.handicap in WHOLE or not len(similarity) else sample
        for shape, labels in {"": [term.labels[row] for row in rows], **spliced}.items():
            if not labels or (shape and made.gone >= 0):
                continue
            read = extractor(made, labels)
            if not len(similarity):
                found = MentionVectors.of(vectors(read))
                similarity = found.similarity(found)
            features = read.features().astype(np.float16)
            right = np.array([term.candidates.index(rng.choice(label.concepts)) for label in labels])
            right[right == made.gone] = -1
            positions = np.arange(len(labels)) if shape else np.array(rows)
            folds = np.full(len(labels), _term_fold(term.text))
            if term.kind in _BY_PEOPLE and not shape:
                folds = np.array([_fold(label.mention.document.id) for label in labels])
            yield TrainingCase(
                term.text, term.kind, made.handicap, shape, features, right, positions, similarity, folds
            )


def _term_fold(term: str) -> int:
    return _fold(term[:5])  # so that a word's terms stay together


def _fold(key: str) -> int:
    return zlib.crc32(key.encode()) % FOLDS
