"""These rules say which gold an evaluation can use, and split it into folds."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from wsd_desk.iterables import grouped
from wsd_desk.records import Answer, ConceptId, Document, Label

MISSED = "not-a-candidate"
NO_CHOICE = "one-candidate"
IN_BACKGROUND = "in-background"
LEFT_OUT = {
    "none": "decided as none",
    "not-a-term": "decided as not a term",
    "unsure": "decided as unsure",
    "disputed": "disputed",
    "waiting": "waiting for another curator",
    MISSED: "with the right concept not among the candidates",
    NO_CHOICE: "with only one candidate",
    IN_BACKGROUND: "in abstracts from which the background's sense counts were made",
}
"""These are the reasons for leaving a gold mention out, with the words for each."""


def group_of(document: Document) -> str:
    """Return the key of what folds and resamples keep together, which is all the texts of one PMID.

    Other ids, such as file names, may repeat by chance.
    """
    return document.id if document.id.removeprefix("PMC").isdecimal() else document.hash


def right_concepts(answer: Answer) -> tuple[ConceptId, ...]:
    """Return the candidates that count as right, sorted."""
    return tuple(sorted(set(answer.decision.concepts).intersection(answer.mention.candidates)))


def why_left_out(answer: Answer, counted_pmids: Container[str] = ()) -> str | None:
    """Return a key of `LEFT_OUT`, or None if the mention is a choice that a method can get right."""
    if answer.decision.outcome in LEFT_OUT:
        return answer.decision.outcome
    if not right_concepts(answer):
        return MISSED
    if len(answer.mention.candidates) < 2:
        return NO_CHOICE
    return IN_BACKGROUND if answer.mention.document.id in counted_pmids else None


@dataclass(frozen=True, eq=False)
class TermGold:
    """A term's gold is the answers to evaluate, in an order of their own, and counts of the rest."""

    term: str
    answers: tuple[Answer, ...]
    labels: tuple[Label, ...]
    left_out: Counter[str]
    states: tuple[tuple[str, tuple[ConceptId, ...]], ...]
    """A label's state is all that its outcomes depend on: the text, id, spans, candidates and gold concepts."""
    fingerprint: str

    @classmethod
    def of(
        cls,
        term: str,
        answers: Iterable[Answer],
        unsettled: Iterable[str] = (),
        counted_pmids: Container[str] = (),
    ) -> Self:
        """Sort out a term's answers. `unsettled` has a key of `LEFT_OUT` for each answered mention without gold.

        `counted_pmids` would be their own evidence, since stored counts for senses cannot leave them out.
        """
        kept, left_out = [], Counter(unsettled)
        for answer in answers:
            if reason := why_left_out(answer, counted_pmids):
                left_out[reason] += 1
            else:
                kept.append(answer)
        kept.sort(key=lambda answer: answer.mention.key)
        labels = tuple(Label(answer.mention, right_concepts(answer)) for answer in kept)
        described = list(map(_described, labels))
        states = tuple(zip(described, (answer.decision.concepts for answer in kept), strict=True))
        return cls(term, tuple(kept), labels, left_out, states, digest([term, *described]))


def _described(label: Label) -> str:
    mention = label.mention
    return repr((mention.key, mention.document.id, sorted(mention.candidates), label.concepts))


def digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:16]


def shuffled_groups(labels: Sequence[Label], seed: int) -> list[list[int]]:
    """Return the labels' positions by PMID, in a seeded order that does not depend on the order given."""
    groups = grouped((group_of(label.mention.document), position) for position, label in enumerate(labels))
    term = labels[0].mention.term if labels else ""
    return [groups[group] for group in sorted(groups, key=lambda group: digest([str(seed), term, group]))]


def assign_folds(labels: Sequence[Label], folds: int, seed: int) -> list[int]:
    """Return a seeded fold for each label, stratified by sense and grouped by PMID.

    With fewer PMIDs than folds, each PMID is a fold. Each PMID, largest first, joins the fold that has least
    of its senses. scikit-learn's `StratifiedGroupKFold` refuses a term whose senses are all rarer than `folds`.
    """
    senses: dict[tuple[str, ...], list[int]] = defaultdict(lambda: [0] * folds)  # how many each fold has
    sizes = [0] * folds
    assigned = [0] * len(labels)
    for group in sorted(shuffled_groups(labels, seed), key=len, reverse=True):
        held = [senses[labels[position].concepts] for position in group]
        _, _, fold = min(zip(map(sum, zip(*held, strict=True)), sizes, range(folds), strict=True))
        sizes[fold] += len(group)
        for position, counts in zip(group, held, strict=True):
            assigned[position] = fold
            counts[fold] += 1
    return assigned
