"""Which gold decisions an evaluation can use."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from wsd_desk.records import Answer, ConceptId, Document, Label

MISSED = "not-a-candidate"
NO_CHOICE = "one-candidate"
LEFT_OUT = {
    "none": "decided as none",
    "not-a-term": "decided as not a term",
    "unsure": "decided as unsure",
    "disputed": "disputed",
    "waiting": "waiting for another curator",
    MISSED: "with the right concept not among the candidates",
    NO_CHOICE: "with only one candidate",
}
"""Why a gold mention may be left out, and the words for it."""


def group_of(document: Document) -> str:
    """What folds and resamples keep together: all the texts of one PMID.

    Other ids, such as file names, may repeat by chance.
    """
    return document.id if document.id.removeprefix("PMC").isdecimal() else document.hash


def right_concepts(answer: Answer) -> tuple[ConceptId, ...]:
    """The candidates that count as right, sorted."""
    return tuple(sorted(set(answer.decision.concepts).intersection(answer.mention.candidates)))


def why_left_out(answer: Answer) -> str | None:
    """A key of `LEFT_OUT`, or None if the mention is a choice that a method can get right."""
    if answer.decision.outcome in LEFT_OUT:
        return answer.decision.outcome
    if not right_concepts(answer):
        return MISSED
    return NO_CHOICE if len(answer.mention.candidates) < 2 else None


@dataclass(frozen=True, eq=False)
class TermGold:
    """A term's gold: the answers to evaluate, in an order of their own, and counts of the rest."""

    term: str
    answers: tuple[Answer, ...]
    labels: tuple[Label, ...]
    left_out: Counter[str]
    states: tuple[str, ...]
    """For each label, all that its marks depend on: the text, id, spans, candidates and right concepts."""
    fingerprint: str

    @classmethod
    def of(cls, term: str, answers: Iterable[Answer], unsettled: Iterable[str] = ()) -> TermGold:
        """`unsettled` has a key of `LEFT_OUT` for each mention that is answered, but is not gold."""
        kept, left_out = [], Counter(unsettled)
        for answer in answers:
            if reason := why_left_out(answer):
                left_out[reason] += 1
            else:
                kept.append(answer)
        kept.sort(key=lambda answer: answer.mention.key)
        labels = tuple(Label(answer.mention, right_concepts(answer)) for answer in kept)
        states = tuple(
            repr(
                (
                    label.mention.key,
                    label.mention.document.id,
                    sorted(label.mention.candidates),
                    label.concepts,
                )
            )
            for label in labels
        )
        return cls(term, tuple(kept), labels, left_out, states, digest([term, *states]))


def by_term(answers: Iterable[Answer]) -> dict[str, list[Answer]]:
    terms = defaultdict(list)
    for answer in answers:
        terms[answer.mention.term].append(answer)
    return dict(terms)


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]
