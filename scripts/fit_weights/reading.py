"""This module reads the features of all the training terms, a few hundred terms at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from benchmarks.measure import report
from scripts.fit_weights import split
from scripts.fit_weights.cases import TrainingCase, cases
from scripts.fit_weights.handicaps import Handicapped, handicapped, scarce
from scripts.fit_weights.kept import kept
from scripts.fit_weights.terms import TrainingTerm
from wsd_desk.background import Background
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.methods.knowledge import Knowledge

_PARTS = 8


def training_cases(data: Path, work: Path) -> Iterator[TrainingCase]:
    vocabulary, starter = open_vocabulary("open"), open_vocabulary()
    (full, summary), small = split.backgrounds(data, work), split.scarce_background(data, work)
    by_rule = [term for term in rule_terms(data, work) if not split.is_stand_in(term)]
    hard = [term for term in scarce_terms(data, work) if not split.is_stand_in(term)]
    annotated = kept(work, "terms annotated", lambda: split.annotated_terms(data, vocabulary, full))
    own = kept(work, "terms of the starter", lambda: split.starter_terms(data, starter, full))
    concepts = sorted({concept for term in by_rule for concept in term.candidates})
    usual = partial(handicapped, summary=summary, concepts=concepts)
    for name, terms, knowledge, profiles in (
        ("by rule", by_rule, Knowledge(vocabulary, full), usual),
        ("scarce", hard, Knowledge(vocabulary, small), scarce),
        ("annotated", annotated, Knowledge(vocabulary, full), usual),
        ("of the starter", own, Knowledge(starter, full), usual),
    ):
        report(f"terms {name}", terms=len(terms), mentions=sum(len(term.labels) for term in terms))
        for part in range(_PARTS):
            read = partial(_read, knowledge, summary, terms[part::_PARTS], profiles)
            yield from kept(work, f"cases {name} {part}", read)


def rule_terms(data: Path, work: Path) -> list[TrainingTerm]:
    return kept(work, "terms by rule", lambda: split.terms(data, open_vocabulary("open")))


def scarce_terms(data: Path, work: Path) -> list[TrainingTerm]:
    return kept(work, "terms scarce", lambda: split.scarce_terms(data, open_vocabulary("open")))


def _read(
    knowledge: Knowledge,
    summary: Background,
    terms: Sequence[TrainingTerm],
    profiles: Callable[[Knowledge, TrainingTerm], Iterator[Handicapped]],
) -> list[TrainingCase]:
    full = knowledge.background
    return [case for term in terms for case in cases(full, summary, term, list(profiles(knowledge, term)))]
