"""The rules that say which answers count, and whether they make gold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wsd_desk.project.answers import StoredAnswer, curator_key, is_same_import
from wsd_desk.project.entries import Entry, spans_subject, subject_spans
from wsd_desk.records import Decision, Span, overlap

Spans = tuple[Span, ...]
Status = Literal["open", "gold", "unsure", "waiting", "disputed", "removed"]
"""A `waiting` mention lacks the answer of someone to whom it was given. A `removed` one is in no list."""


class Verdict(NamedTuple):
    status: Status
    gold: Decision | None = None
    awaited: Collection[str] = ()


@dataclass
class Assignments:
    """These say who has to answer a document's mentions. Curators are named by their keys."""

    given: dict[Spans, set[str]] = field(default_factory=lambda: defaultdict(set))
    rounds: list[tuple[set[str], set[str]]] = field(default_factory=list)
    """Each time that the document went to several curators: to whom, and which mentions had answers already."""
    annotators: set[str] = field(default_factory=set)
    """These curators' work on the document was imported. If there are several, they annotated it elsewhere."""

    def read(self, entry: Entry) -> None:
        value = entry.value
        if entry.kind == "round":
            self.rounds.append((set(map(curator_key, value["curators"])), set(value["answered"])))
        else:
            for subject in value:
                self.given[subject_spans(subject)].add(curator_key(entry.subject))

    def follow(self, moves: Sequence[tuple[Spans, Spans]]) -> None:
        """Let a mention that had answers before a round stay out of it, whatever spans it has been given since."""
        for _, answered in self.rounds:
            while new := {spans_subject(to) for at, to in moves if spans_subject(at) in answered} - answered:
                answered |= new

    def needed(self, spans: Spans, counting: Sequence[StoredAnswer]) -> set[str]:
        """Name those to whom a mention was given or, if somebody added it, the team that they belong to."""
        if spans in self.given:
            return self.given[spans]
        if all(answer.removes for answer in counting):
            return set()
        if len(self.annotators) > 1 and any(answer.curator in self.annotators for answer in counting):
            return self.annotators
        teams = [team for team, answered in self.rounds if spans_subject(spans) not in answered]
        own = [team for team in teams if any(answer.curator in team for answer in counting)]
        return set().union(*(own or teams))


def counting(answers: Sequence[StoredAnswer]) -> list[StoredAnswer]:
    """Keep the answers that nobody who saw them has overruled."""
    if len(answers) < 2:
        return list(answers)
    saw = {key for answer in answers for key in answer.saw}
    overruled = [answer for answer in answers if answer.key in saw or answer.decision.id in saw]
    return [a for a in answers if not any(a is other or is_same_import(a, other) for other in overruled)]


def judge(answers: Sequence[StoredAnswer], needed: set[str]) -> Verdict:
    """Judge a mention by the answers that count, given the curators who have to answer it."""
    if not answers:
        return Verdict("open")
    awaited = needed - {answer.curator for answer in answers} if needed else ()
    if awaited and not any(answer.adjudicated for answer in answers):
        return Verdict("waiting", awaited=awaited)
    # `unsure` abstains from the choice of a concept, but it does say that there is a mention.
    removal = any(answer.removes for answer in answers)
    sure = [answer for answer in answers if removal or answer.decision.outcome != "unsure"]
    if len(sure) > 1 and len({answer.decision.meaning for answer in sure}) > 1:
        return Verdict("disputed")
    final = [answer for answer in sure if answer.adjudicated]
    if not sure or (len(needed) > 1 and not final and len({answer.curator for answer in sure}) < 2):
        return Verdict("unsure")
    gold = min(final or sure, key=lambda answer: (answer.imported, answer.decision.curator))
    return Verdict("removed") if removal else Verdict("gold", gold.decision)


@dataclass
class Claim:
    """A claim is the case for a mention at some spans: who put it there, and the answers that count."""

    authors: set[str] = field(default_factory=set)
    answers: Sequence[StoredAnswer] = ()

    def tolerates(self, other: Spans, shared: bool) -> bool:
        """Tell whether an overlapping mention was seen and let be. Format 1 did not record that."""
        beside = [answer.value.get("beside") for answer in self.answers]
        return any(spans_subject(other) in seen if seen is not None else not shared for seen in beside)


def conflicts(claims: Mapping[Spans, Claim], shared: bool) -> Iterator[tuple[Spans, Spans]]:
    """Pair the overlapping mentions that different people marked without knowing of each other."""
    reaching: list[Spans] = []
    for spans in sorted(claims):
        reaching = [earlier for earlier in reaching if earlier[-1][1] > spans[0][0]]
        for earlier in reaching:
            one, other = claims[earlier], claims[spans]
            known = (
                one.authors & other.authors
                or one.tolerates(spans, shared)
                or other.tolerates(earlier, shared)
            )
            if not known and overlap(earlier, spans):
                yield earlier, spans
        reaching.append(spans)
