"""Fit the network by which `fused` ranks short forms that their text defines.

    python -m scripts.fit_definitions DATA WORK

It needs the vocabulary `open`. WORK keeps the labelled mentions with their candidates.
"""

import sys
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.linking import read
from scripts.fit_weights.calibrating import fit_mixture
from scripts.fit_weights.figures import figures
from scripts.fit_weights.fitting import fit
from scripts.fit_weights.kept import kept
from scripts.fit_weights.split import ODD_PMIDS, avoided_terms
from wsd_desk.desk.backgrounds import open_background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.scope import TermFinder
from wsd_desk.methods.fused.calibration import Calibration
from wsd_desk.methods.fused.definitions import (
    DEFINED_FEATURES,
    WEIGHTS,
    DefinitionReader,
    definition,
    support_of,
)
from wsd_desk.methods.fused.method import NIL_THRESHOLD, nil_probabilities
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.network import Network
from wsd_desk.records import Label
from wsd_desk.vocabulary import Vocabulary

CORPORA = {
    "open": f"bc5cdr-train bc5cdr-dev ncbi-disease-train ncbi-disease-dev {ODD_PMIDS}",
    "starter": ODD_PMIDS,
}
_FOLDS = 3
_LIKELY, _ALWAYS = 0.02, 3  # the near matches that a defined short form gets outside the every-concept scope


class Case(NamedTuple):
    """A case is one definition with one list of candidates. `right` is -1 if none of them is."""

    features: np.ndarray
    right: np.ndarray
    folds: tuple[int, int]  # of its document and of its term
    logits: np.ndarray = np.empty(0)

    @property
    def support(self) -> np.ndarray:
        return support_of(self.features)


def labels(data: Path, corpora: str, vocabulary: Vocabulary) -> list[Label]:
    """Return each definition that people labelled, with its exact senses, with likely near matches, and with all."""
    finder, linker, found = TermFinder(vocabulary), Linker(vocabulary), {}
    for each in read(data, corpora):
        for answer in each.answers:
            codes, spans = answer.decision.concepts, answer.mention.spans
            if len(codes) == len(spans) == 1 and definition(
                mention := finder.mention_at(each.document, spans[0])
            ):
                found[each.document.hash, mention.term] = Label(mention, vocabulary.resolve(codes[0]))
    made = []
    for label, offered in zip(
        found.values(), linker.propose([x.mention for x in found.values()]), strict=True
    ):
        own, every = label.mention.candidates, [one.concept for one in offered]
        likely = [
            one.concept
            for place, one in enumerate(offered)
            if place < _ALWAYS or one.probability >= _LIKELY or one.concept in own
        ]
        lists = dict.fromkeys(tuple(sorted(listed)) for listed in (own, likely, every) if listed)
        made += [Label(replace(label.mention, candidates=listed), label.concepts) for listed in lists]
    return made


def cases(knowledge: Knowledge, labelled: Sequence[Label]) -> Iterator[Case]:
    reader = DefinitionReader(knowledge)
    for mention, concepts in ((label.mention, label.concepts) for label in labelled):
        if (defined := definition(mention)) and (rows := reader.settling(defined)):
            right = next((n for n, concept in enumerate(defined.candidates) if concept in concepts), -1)
            document, term = (
                zlib.crc32(key.encode()) % _FOLDS for key in (mention.document.id, mention.term)
            )
            yield Case(np.array([rows], np.float32), np.array([right]), (document, term))


def fitted(some: Sequence[Case], members: int) -> Network:
    batches = ((case.features, case.right, np.ones(1)) for case in some)
    return fit(batches, hidden=6, members=members, steps=600, decay=2e-3)


def held_out(every: Sequence[Case], by: int) -> list[Any]:
    """Give each case the logits of a network that has not seen its document (0) or its term (1)."""
    networks = [fitted([case for case in every if case.folds[by] != fold], 1) for fold in range(_FOLDS)]
    return [case._replace(logits=networks[case.folds[by]].logits(case.features)) for case in every]


def main(data: Path, work: Path) -> None:
    every: list[Case] = []
    avoided = avoided_terms(data)
    for name, corpora in CORPORA.items():
        vocabulary = open_vocabulary(name)
        labelled = kept(work, f"definitions {name}", partial(labels, data, corpora, vocabulary))
        labelled = [label for label in labelled if label.mention.term.casefold() not in avoided]
        every += cases(Knowledge(vocabulary, open_background()), labelled)
    tried = [held_out(every, by) for by in (0, 1)]
    choices = [[case for case in some if case.right[0] >= 0 and case.logits.size > 1] for some in tried]
    calibration = Calibration(*(fit_mixture(some, [1.0] * len(some), 2e-3) for some in choices))
    arrays: dict[str, Any] = fitted(every, 3).arrays("definitions", DEFINED_FEATURES)
    np.savez(WEIGHTS, **arrays | {"definitions calibration": np.array(calibration)})

    chances = [calibration.probabilities(case.logits, case.support)[0] for case in choices[1]]
    right = [row.argmax() == case.right[0] for row, case in zip(chances, choices[1], strict=True)]
    print("held-out terms:", figures(np.array(right), np.array([row.max() for row in chances])))
    warned = np.array([nil_probabilities(case.logits)[0] > NIL_THRESHOLD for case in tried[1]])
    none = np.array([case.right[0] < 0 for case in tried[1]])
    print(f"none fits: {none[warned].mean():.3f} of {warned.sum()} warnings are right, of {none.sum()} due")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:3]))
