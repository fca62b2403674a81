"""What a document's entries add up to: its mentions, each curator's answer, and the gold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from wsd_desk.project.entries import Entry, standing, subject_spans
from wsd_desk.project.store import DocumentLog
from wsd_desk.records import Decision, Document, Mention, SourceLabel, Span

Status = Literal["open", "gold", "unsure", "waiting", "disputed"]
"""`waiting` has answers, but not yet from everyone to whom it is assigned."""

HIDDEN = {"hidden": True}
"""The value of a `mention` slot whose span was moved or removed."""


@dataclass(frozen=True, slots=True)
class MentionState:
    """Where one mention stands."""

    mention: Mention
    status: Status = "open"
    gold: Decision | None = None
    answers: tuple[Decision, ...] = ()  # the curators' current ones
    verdict: Decision | None = None  # an adjudication, also when a later answer has reopened it
    flag: str = ""  # the reason, if it is flagged
    notes: Mapping[str, str] = field(default_factory=dict)  # by curator
    assigned: tuple[str, ...] = ()

    def answer_of(self, curator: str) -> Decision | None:
        return next((answer for answer in self.answers if answer.curator == curator), None)


@dataclass(frozen=True, slots=True)
class DocumentState:
    """A document and its mentions in reading order, by their spans."""

    number: int
    document: Document
    states: Mapping[tuple[Span, ...], MentionState]


def mention_value(mention: Mention) -> dict[str, Any]:
    return {"term": mention.term, "candidates": mention.candidates, "origin": mention.origin}


def decision_value(mention: Mention, decision: Decision, settles: Iterable[str] = ()) -> dict[str, Any]:
    """A decision as it is stored: with its mention, so that it outlives the vocabulary."""
    fields = {name: value for name in Decision.__slots__ if (value := getattr(decision, name))}
    return {"decision": fields, "settles": sorted(settles), **mention_value(mention)}


def decision_of(value: Mapping[str, Any]) -> Decision:
    fields = value["decision"]
    sources = tuple(SourceLabel(**source) for source in fields.get("sources", ()))
    concepts, names = tuple(fields.get("concepts", ())), tuple(fields.get("names", ()))
    return Decision(**{**fields, "concepts": concepts, "names": names, "sources": sources})


def read_state(page: DocumentLog, found: Iterable[Mention]) -> DocumentState:
    """Lay a page's entries over the mentions that were found in its text."""
    document = page.document
    mentions = {mention.spans: mention for mention in found}
    said: dict[tuple[Span, ...], list[Entry]] = defaultdict(list)
    assigned: dict[tuple[Span, ...], set[str]] = defaultdict(set)
    placed: dict[tuple[Span, ...], Any] = {}
    # Sorted, so that the order in which files were merged changes nothing.
    for entry in sorted(standing(page.entries), key=lambda entry: entry.id):
        if entry.kind == "mention":
            placed[subject_spans(entry.subject)] = entry.value
        elif entry.kind in ("decision", "verdict", "note", "flag"):
            said[subject_spans(entry.subject)].append(entry)
        elif entry.kind == "assignment":
            for subject in entry.value:
                assigned[subject_spans(subject)].add(entry.subject)
        elif entry.kind == "served":
            mentions = {
                subject_spans(s): _mention(document, subject_spans(s), v) for s, v in entry.value.items()
            }
    if placed:
        mentions = _with_placed(document, mentions, placed)
    states = {spans: MentionState(mention) for spans, mention in mentions.items() if spans not in said}
    for spans, entries in said.items():
        judged = _judge(document, spans, mentions.get(spans), entries, assigned.get(spans, set()))
        if judged:
            states[spans] = judged
    for spans in assigned.keys() & states.keys():
        states[spans] = replace(states[spans], assigned=tuple(sorted(assigned[spans])))
    return DocumentState(page.number, document, dict(sorted(states.items())))


def _mention(document: Document, spans: tuple[Span, ...], value: Mapping[str, Any]) -> Mention:
    return Mention(document, spans, value["term"], tuple(value["candidates"]), value["origin"])


def _with_placed(
    document: Document, found: dict[tuple[Span, ...], Mention], placed: dict[tuple[Span, ...], Any]
) -> dict[tuple[Span, ...], Mention]:
    """Added and imported mentions, and the found ones that they neither overlap nor hide."""
    kept = {spans: _mention(document, spans, value) for spans, value in placed.items() if value != HIDDEN}
    taken = [span for spans in kept for span in spans]
    for spans, mention in found.items():
        first, last = mention.start, mention.end
        if spans not in placed and not any(start < last and first < end for start, end in taken):
            kept[spans] = mention
    return kept


def _judge(
    document: Document,
    spans: tuple[Span, ...],
    mention: Mention | None,
    entries: list[Entry],
    assigned: set[str],
) -> MentionState | None:
    notes = {entry.owner: entry.value for entry in entries if entry.kind == "note"}
    flag = next((entry.value for entry in entries if entry.kind == "flag"), "")
    answers: list[Decision] = []
    verdicts: list[Decision] = []
    settled: set[str] = set()
    for entry in entries:
        if entry.kind in ("decision", "verdict"):
            value = entry.value
            mention = mention or _mention(document, spans, value)  # a decided mention is never lost
            decision = decision_of(value)
            if decision.curator in notes:
                decision = replace(decision, note=notes[decision.curator])
            (answers if entry.kind == "decision" else verdicts).append(decision)
            settled.update(value["settles"])
    if mention is None:
        return None
    answers.sort(key=lambda answer: answer.curator)
    state, gold = _outcome(answers, verdicts, settled, assigned)
    return MentionState(mention, state, gold, tuple(answers), verdicts[0] if verdicts else None, flag, notes)


def _outcome(
    answers: list[Decision], verdicts: list[Decision], settled: set[str], assigned: set[str]
) -> tuple[Status, Decision | None]:
    if verdicts:
        # An answer that the adjudicator has not seen reopens a dispute. Gold imported as such settled none.
        unseen = [a for a in answers if settled and a.id not in settled]
        deciding = verdicts + unseen
    elif not answers:
        return "open", None
    elif assigned - {answer.curator for answer in answers}:
        return "waiting", None
    else:
        deciding = answers
    sure = [decision for decision in deciding if decision.outcome != "unsure"]
    if not sure:
        return "unsure", None
    if len(sure) > 1 and len({decision.meaning for decision in sure}) > 1:
        return "disputed", None
    return "gold", sure[0]
