"""The rules that say which answers count, and whether they make gold."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wsd_desk.project.answers import StoredAnswer, is_same_import
from wsd_desk.project.entries import spans_subject
from wsd_desk.records import Decision, Span, overlap

Spans = tuple[Span, ...]
Status = Literal["open", "gold", "unsure", "waiting", "disputed", "removed"]
"""A `waiting` mention lacks the answer of someone to whom it was given. A `removed` one is in no list."""


class Verdict(NamedTuple):
    status: Status
    gold: Decision | None = None
    awaited: Collection[str] = ()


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
