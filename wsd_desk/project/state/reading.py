"""A document's entries are laid over its found mentions here, whole or a mention at a time."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any

from wsd_desk.iterables import grouped
from wsd_desk.project.answers import StoredAnswer, curator_key, decoded, mention_of, read_answers
from wsd_desk.project.assignments import ASSIGNING, Assignments
from wsd_desk.project.entries import (
    ANSWERS,
    HIDDEN,
    OF_MENTIONS,
    DocumentLog,
    Entry,
    standing,
    subject_spans,
)
from wsd_desk.project.gold import Spans, counting, judge
from wsd_desk.project.marks import proposed_mentions
from wsd_desk.project.renaming import Renaming
from wsd_desk.project.state import AUDIT_QUEUE, DocumentState, MentionState
from wsd_desk.project.state.rivals import with_disputed_spans
from wsd_desk.records import ConceptId, Decision, Document, Extra, Mention

_OF_ONE_MENTION = frozenset({"decision", "verdict", "note", "flag", "audit"})
_AS_STORED = Renaming()


def read_state(log: DocumentLog, found: Iterable[Mention], renaming: Renaming = _AS_STORED) -> DocumentState:
    """Read the state of a document of a project that is not open on a desk."""
    return reading_of(log, found, renaming=renaming).state


def reading_of(
    log: DocumentLog,
    found: Iterable[Mention],
    names: Mapping[str, str] | None = None,
    *,
    renaming: Renaming = _AS_STORED,
    in_part: bool = False,
    marks: frozenset[Spans] | None = None,
) -> StateReading:
    """Lay a document's entries over the mentions that were found in its text.

    `names` has each curator's present name, by key. In a curator's own part, their answers wait for nobody.
    """
    document, plain = log.document, {mention.spans: mention for mention in found}
    mentions = dict(plain)
    said: dict[Spans, list[Entry]] = defaultdict(list)
    others: list[Entry] = []
    for entry in log.entries:
        (said[subject_spans(entry.subject)] if entry.kind in OF_MENTIONS else others).append(entry)
    proposed = proposed_mentions(log)
    mentions |= {spans: renaming.mention(mention) for spans, mention in proposed.items()}
    assignments, extras = Assignments(names or {}), dict[Extra, None]()
    reader = _MentionReader(document, names or {}, renaming, assignments)
    for entry in standing(others):
        if entry.kind in (*ASSIGNING, "original"):
            assignments.read(entry)
        elif entry.kind == "fixed" and entry.owner:
            assignments.readers.add(assignments.key(entry.owner))
        elif entry.kind == "served":
            mentions = {(at := subject_spans(s)): reader.stored(at, v) for s, v in entry.value.items()}
        elif entry.kind == "extra":
            extras[Extra(entry.subject, entry.value)] = None
        elif entry.kind == "withheld":
            reader.withheld |= {subject_spans(s): renaming.concept(id_) for s, id_ in entry.value.items()}
    overrides = frozenset(at for at, mention in mentions.items() if mention is not plain.get(at))
    given = dict(mentions)
    answers = {spans: reader.answers(entries) for spans, entries in said.items()}
    annotations = (decoded(entry) for entry in log.entries if entry.kind == "annotation" and entry.json)
    imported = {a.curator for a in annotations if a.curator and "returned" not in a.value}
    assignments.annotators = set(map(assignments.key, imported))
    moves = [(spans, a.moved_to) for spans, each in answers.items() for a in each if a.moved_to]
    assignments.follow(moves)
    signed = {a.curator for each in answers.values() for a in each} if in_part or assignments.tasks else set()
    keys = frozenset(key and assignments.key(key) for key in signed)
    assignments.readers.update(filter(None, keys))
    curators = keys if in_part else None
    if curators is not None and len(curators) < 2:
        reader.assignments = Assignments(assignments.names)
    read = (
        reader.read(spans, entries, answers[spans], mentions.get(spans)) for spans, entries in said.items()
    )
    states = {state.mention.spans: state for state in read if state}

    def give_way(covered: list[Spans]) -> None:
        for spans in covered:
            del mentions[spans]
            if spans in states and not answers[spans]:  # one that has been answered stays
                del states[spans]

    if proposed:
        answered = {spans for spans, state in states.items() if state.status not in ("open", "removed")}
        give_way(_covered(proposed.values(), reader.placed | answered))
    give_way(_covered(mentions.values(), reader.placed | (proposed.keys() & {*mentions, *states})))
    states |= {spans: MentionState(mention) for spans, mention in mentions.items() if spans not in states}
    bare = DocumentState(log.number, document, {}, {}, tuple(extras), marks, reader.assignments)
    result = bare.with_states(states)
    overlapping = any(earlier[-1][1] > later[0][0] for earlier, later in pairwise(sorted(said)))
    if overlapping or moves:
        result = with_disputed_spans(result, bool(reader.assignments.rounds))
    apart = cache(lambda: _apart(given.keys() | said.keys(), moves))
    return StateReading(result, log.entries, said, given, overrides, reader, curators, apart)


@dataclass(frozen=True)
class StateReading:
    """A reading is a document's state with what it was made of, so that it can follow the log a mention at a time.

    That is done only for a mention that stands `apart`: its state then depends on no other, nor any other on it.
    """

    state: DocumentState
    entries: list[Entry]
    said: Mapping[Spans, list[Entry]]
    mentions: Mapping[Spans, Mention]
    overrides: frozenset[Spans]
    """These mentions were proposed or served, whatever was found."""
    reader: _MentionReader
    curators: frozenset[str | None] | None
    """In a part, these have answered."""
    apart: Callable[[], frozenset[Spans]]

    def following(self, log: DocumentLog) -> StateReading | None:
        """Give the reading of a log that has grown, or None if it has to be read afresh."""
        new = log.entries[len(self.entries) :]
        if log.document != self.state.document or log.entries[: len(self.entries)] != self.entries:
            return None
        if not new:
            return self
        if not all(entry.kind in _OF_ONE_MENTION for entry in new):
            return None
        touched = grouped((subject_spans(entry.subject), entry) for entry in new)
        said = {at: [*self.said.get(at, ()), *entries] for at, entries in touched.items()}
        states = self._read(said, self.mentions)
        if states is None:
            return None
        answers = [answer for state in states.values() for answer in state.stored]
        curators = None if self.curators is None else self.curators | {each.curator for each in answers}
        if any(answer.moved_to for answer in answers) or len(curators or ()) > 1:
            return None
        state, said = self._with(states), {**self.said, **said}
        return replace(self, state=state, entries=log.entries, said=said, curators=curators)

    def with_found(self, found: Iterable[Mention]) -> DocumentState | None:
        """Give the state with these mentions in place of those found at their spans, or None as `following` does."""
        mentions = {m.spans: self.mentions[m.spans] if m.spans in self.overrides else m for m in found}
        states = self._read({at: self.said.get(at, []) for at in mentions}, mentions)
        return None if states is None else self._with(states)

    def _read(
        self, said: Mapping[Spans, list[Entry]], mentions: Mapping[Spans, Mention]
    ) -> dict[Spans, MentionState] | None:
        states = {}
        for spans, entries in said.items():
            if spans not in self.apart() or not self.state.at(spans):
                return None
            answers = self.reader.answers(entries)
            if not (state := self.reader.read(spans, entries, answers, mentions.get(spans))):
                return None
            states[spans] = state
        return states

    def _with(self, states: Mapping[Spans, MentionState]) -> DocumentState:
        old = self.state
        if any(state.status == "removed" or at in old.removed for at, state in states.items()):
            return old.with_states({**old.with_removed, **states})
        return replace(old, states={**old.states, **states})


def _apart(places: Collection[Spans], moves: Iterable[tuple[Spans, Spans]]) -> frozenset[Spans]:
    """Keep the places that overlap no other, and that no mention was moved from or to."""
    tangled = {spans for move in moves for spans in move}
    furthest: Spans = ((0, 0),)
    for spans in sorted(places):
        if spans[0][0] < furthest[-1][1]:
            tangled |= {spans, furthest}
        if spans[-1][1] > furthest[-1][1]:
            furthest = spans
    return frozenset(places) - tangled


@dataclass
class _MentionReader:
    """This reads the mentions of one document, each from the entries about its spans."""

    document: Document
    names: Mapping[str, str]
    renaming: Renaming
    assignments: Assignments
    withheld: dict[Spans, ConceptId] = field(default_factory=dict)
    placed: set[Spans] = field(default_factory=set)
    """These mentions were added or imported, so they keep their own terms and candidates."""

    def read(
        self, spans: Spans, entries: list[Entry], answers: list[StoredAnswer], found: Mention | None
    ) -> MentionState | None:
        flag, notes, restored, kept = "", dict[str, str](), set(), []
        place: Mapping[str, Any] = {}
        for entry in entries:
            if entry.kind == "annotation" and entry.json:  # the mention stays, even if its answer is cleared
                place = decoded(entry).value
        rest = [entry for entry in entries if entry.kind not in ANSWERS]
        for entry in sorted(standing(rest), key=lambda entry: (entry.at, entry.id)) if rest else ():
            if entry.kind == "flag":
                flag = entry.value
            elif entry.kind == "note":
                curator = self._spelt(entry.owner)  # two names that were joined may each have a note
                notes[curator] = " ".join(dict.fromkeys(filter(None, (notes.get(curator), entry.value))))
            elif entry.kind == "audit":
                kept.append(Decision(entry.value["outcome"], self.renaming.concepts(entry.value["concepts"])))
            elif (value := entry.value) != HIDDEN:
                place = value
                restored.update(value.get("restores", ()))
        # A decided mention is never lost, whatever the vocabulary now finds.
        stored = place or (not found and answers and answers[0].entries and answers[0].value)
        if not (mention := self.stored(spans, stored) if stored else found):
            return None
        answers = [self._completed(answer, notes, spans) for answer in answers]
        counted = counting(answers)
        # A mention that was removed and then added again is open, though the removal will dispute an answer.
        judged = [] if restored and all(answer.key in restored for answer in counted) else counted
        status, gold, awaited = judge(judged, self.assignments.needed(spans, judged))
        added = (
            gold and gold.outcome != "not-a-term" and gold.how != "adjudicated" and mention.origin == "added"
        )
        if added and self.assignments.adds_to_original(spans, judged):  # which says that there is no mention
            status, gold = "disputed", None
        if place and status != "removed":
            self.placed.add(spans)
        kept += [answer.decision for answer in judged if answer.decision.queue == AUDIT_QUEUE]
        own = counting([answer for answer in answers if not answer.adjudicated]) if judged else []
        if len(own) > 1:
            own.sort(key=lambda answer: (answer.decision.curator, not answer.imported))
            own = list({(answer.curator, answer.decision.meaning): answer for answer in own}.values())
        return MentionState(
            mention,
            status,
            gold,
            tuple([answer.decision for answer in own]),
            tuple([answer.decision for answer in judged if answer.adjudicated]),
            flag,
            notes,
            tuple(sorted(map(self._spelt, awaited))),
            stored=answers,
            audited=bool(gold and kept and gold.meaning in [each.meaning for each in kept]),
        )

    def answers(self, entries: list[Entry]) -> list[StoredAnswer]:
        return list(map(self.renaming.answer, read_answers(entries, self.assignments.key)))

    def stored(self, spans: Spans, value: Mapping[str, Any]) -> Mention:
        return self.renaming.mention(mention_of(self.document, spans, value))

    def _spelt(self, name: str) -> str:
        return self.names.get(curator_key(name), name)

    def _completed(self, answer: StoredAnswer, notes: Mapping[str, str], spans: Spans) -> StoredAnswer:
        """Give an answer its curator's spelling and note, and the suggestion that was kept back from a part."""
        decision = answer.decision
        curator = self._spelt(decision.curator)
        note = notes.get(curator, decision.note)
        suggested = decision.suggested or (self.withheld.get(spans, "") if decision.how == "blind" else "")
        if (curator, note, suggested) == (decision.curator, decision.note, decision.suggested):
            return answer
        return answer._replace(decision=replace(decision, curator=curator, note=note, suggested=suggested))


def _covered(found: Iterable[Mention], placed: Collection[Spans]) -> list[Spans]:
    """List the mentions that overlap one which is placed elsewhere."""
    if not placed:
        return []
    taken = bytearray(max(spans[-1][1] for spans in placed))
    for start, end in (span for spans in placed for span in spans):
        taken[start:end] = b"\1" * (end - start)
    return [m.spans for m in found if m.spans not in placed and 1 in taken[m.start : m.end]]
