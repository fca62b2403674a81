"""Agreement on what to mark is an F1, since the places that nobody marked cannot be counted."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from wsd_desk.evaluation.gold import group_of
from wsd_desk.evaluation.stats.intervals import ClusteredMean, Interval
from wsd_desk.records import Answer, Document, Span

Marks = Mapping[tuple[Span, ...], Answer]
"""These are one curator's mentions in one document, each with the entity type that they gave it."""

_LABELS: dict[str, Callable[[Answer], Hashable]] = {
    "span_f1": lambda answer: True,
    "concept_f1": lambda answer: None if answer.decision.outcome == "unsure" else answer.decision.meaning,
    "type_f1": lambda answer: answer.mention.entity_type or None,
}
"""Each metric compares this of two marks at the same spans. None is missing."""
SPAN_METRICS = tuple(_LABELS)


@dataclass(frozen=True, slots=True)
class SpanAgreement:
    """Each F1 is the share of a curator's marks that another curator has too, over all pairs.

    `span_f1` asks for the same characters, `concept_f1` also for the same answer, and `type_f1` for the same
    characters and entity type. One that has no marks to rest on is None.
    """

    documents: int = 0
    span_f1: float | None = None
    concept_f1: float | None = None
    type_f1: float | None = None
    intervals: Mapping[str, Interval] = field(default_factory=dict, compare=False)
    """Each metric has a 95% interval under its name, if its marks are in at least two documents."""


class _Tally:
    def __init__(self) -> None:
        self.documents: set[str] = set()
        self.matched: dict[str, list[bool]] = defaultdict(list)
        self.groups: dict[str, list[str]] = defaultdict(list)

    def add(self, document: Document, name: str, matched: list[bool]) -> None:
        self.documents.add(document.hash)
        self.matched[name] += matched
        self.groups[name] += [group_of(document)] * len(matched)

    def result(self) -> SpanAgreement:
        values: list[float | None] = []
        intervals = {}
        for name in SPAN_METRICS:
            matched = np.array(self.matched[name], dtype=float)
            groups, numbers = np.unique(self.groups[name], return_inverse=True)
            values.append(float(matched.mean()) if len(matched) else None)
            if len(groups) > 1:
                intervals[name] = ClusteredMean(numbers).estimate(matched)[1]
        span, concept, typed = values
        return SpanAgreement(len(self.documents), span, concept, typed, intervals)


def span_agreement(
    finished: Iterable[tuple[Document, Mapping[str, Marks]]],
) -> tuple[SpanAgreement, dict[tuple[str, str], SpanAgreement]]:
    """Compare the marks of the curators who finished each document: overall, and for each pair."""
    overall, pairs = _Tally(), defaultdict[tuple[str, str], _Tally](_Tally)
    for document, marks in finished:
        for a, b in combinations(sorted(marks), 2):
            for name, label in _LABELS.items():
                matched = [*_matched(marks[a], marks[b], label), *_matched(marks[b], marks[a], label)]
                overall.add(document, name, matched)
                pairs[a, b].add(document, name, matched)
    return overall.result(), {pair: pairs[pair].result() for pair in sorted(pairs)}


def _matched(own: Marks, other: Marks, label: Callable[[Answer], Hashable]) -> Iterator[bool]:
    """Tell for each mark whether the other curator has it too. A place where either has no label is left out."""
    for spans, answer in own.items():
        if (mine := label(answer)) is not None:
            if spans not in other:
                yield False
            elif (theirs := label(other[spans])) is not None:
                yield mine == theirs
