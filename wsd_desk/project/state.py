"""What a document's entries add up to: its mentions, each curator's answer, and the gold."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations, pairwise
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
    spans_subject,
    standing,
    subject_spans,
)
from wsd_desk.project.gold import Claim, Spans, Status, conflicts, counting, judge
from wsd_desk.project.marks import proposed_mentions
from wsd_desk.project.renaming import Renaming
from wsd_desk.records import Answer, ConceptId, Decision, Document, Extra, Mention

_OF_ONE_MENTION = frozenset({"decision", "verdict", "note", "flag", "audit"})
_AS_STORED = Renaming()
AUDIT_QUEUE = "audit"
"""A decision that was made in this queue has been checked by making it."""


@dataclass(frozen=True, slots=True)
class MentionState:
    """A mention's state is its status, with all that has been said about it."""

    mention: Mention
    status: Status = "open"
    gold: Decision | None = None
    answers: tuple[Decision, ...] = ()
    """These are the curators' current answers, also those that an adjudication overrules."""
    adjudications: tuple[Decision, ...] = ()
    """These are the adjudication and the imported gold that nobody has overruled, even if they are disputed."""
    flag: str = ""
    notes: Mapping[str, str] = field(default_factory=dict)  # by curator
    awaited: tuple[str, ...] = ()
    rivals: tuple[Answer, ...] = ()
    """These are the answers at `rival_spans`."""
    rival_spans: tuple[Spans, ...] = ()
    """Other curators put the mention here instead. Adjudicating this mention removes those."""
    stored: Sequence[StoredAnswer] = field(default=(), compare=False, repr=False)
    audited: bool = field(default=False, compare=False)
    """This is true if somebody has checked the gold, as it now is, in an audit."""

    @property
    def written(self) -> list[tuple[str, str]]:
        """List the notes, each after its curator, with those that were imported with an answer."""
        brought = [(each.curator, each.note) for each in (*self.answers, *self.adjudications) if each.note]
        return list(dict.fromkeys([*self.notes.items(), *brought])) if brought or self.notes else []

    def answer_of(self, curator: str) -> Decision | None:
        return next((a for a in self.answers if curator_key(a.curator) == curator_key(curator)), None)

    def as_answer(self, decision: Decision) -> Answer:
        """Pair one of its decisions with the mention as it then was, with the candidates that were on offer."""
        mention = self.mention
        offered = next(each.offered for each in self.stored if each.decision.id == decision.id)
        return Answer(
            mention if offered == mention.candidates else replace(mention, candidates=offered), decision
        )


@dataclass(frozen=True, slots=True)
class DocumentState:
    """A document's state holds its mentions' states by their spans, in reading order."""

    number: int
    document: Document
    states: Mapping[Spans, MentionState]
    removed: Mapping[Spans, MentionState] = field(default_factory=dict)
    extras: tuple[Extra, ...] = ()
    marks: frozenset[Spans] | None = None
    """Once every concept in the document has been marked, only these found mentions need a decision."""
    assignments: Assignments = field(default_factory=Assignments, compare=False, repr=False)

    @property
    def finished(self) -> bool:
        """Tell whether every mention in scope is decided, so that what is unmarked counts as no mention.

        A document in which nothing was found is not, until all who were given it have read it.
        """
        if self.assignments.unread:
            return False
        undecided = [state for state in self.states.values() if state.status != "gold"]
        if self.marks is None:
            return not undecided and bool(self.states or self.removed)
        return all(
            (s.status, s.mention.origin) == ("open", "found") and s.mention.spans not in self.marks
            for s in undecided
        )

    @property
    def with_removed(self) -> dict[Spans, MentionState]:
        """Give the states of all its mentions, with the removed ones last."""
        return {**self.states, **self.removed}

    def stored_answers(self) -> Iterator[StoredAnswer]:
        """Go through the answers at every mention, also the overruled ones and those at a removed mention."""
        return (answer for state in self.with_removed.values() for answer in state.stored)

    def resizings(self) -> set[tuple[str | None, Spans]]:
        """Pair each span that a mention was resized to with the key of whoever did that."""
        return {(answer.curator, answer.moved_to) for answer in self.stored_answers() if answer.moved_to}

    @property
    def found(self) -> list[str]:
        """List the mentions that the finder gave, as the subjects of entries."""
        states = self.with_removed
        return [spans_subject(at) for at, state in sorted(states.items()) if state.mention.origin == "found"]

    def at(self, spans: Spans) -> MentionState | None:
        """Give the state of the mention at some spans, even if it was removed."""
        return self.states.get(spans) or self.removed.get(spans)

    def with_rivals(self, first: MentionState) -> list[MentionState]:
        """List a mention's state, then those of its rivals, their rivals and so on, as far as they are here."""
        states = [first]
        for state in states:
            known = {each.mention.spans for each in states}
            states += [
                self.states[spans]
                for spans in state.rival_spans
                if spans not in known and spans in self.states
            ]
        return states

    @property
    def moved(self) -> dict[Spans, Spans]:
        """Map the old spans of resized mentions to their new ones."""
        return {old: new for old in self.removed if (new := self.follow(old))}

    def follow(self, spans: Spans | None) -> Spans | None:
        """Follow a mention through every change of its span, to where it is now."""
        for _ in range(len(self.removed)):
            if spans and spans in self.removed:
                spans = next((a.moved_to for a in counting(self.removed[spans].stored) if a.moved_to), None)
        return spans if spans in self.states else None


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
    result = _with_states(bare, states)
    overlapping = any(earlier[-1][1] > later[0][0] for earlier, later in pairwise(sorted(said)))
    if overlapping or moves:
        result = _with_rivals(result, bool(reader.assignments.rounds))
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
            return _with_states(old, {**old.with_removed, **states})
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


def _with_states(document: DocumentState, states: Mapping[Spans, MentionState]) -> DocumentState:
    shown = {spans: state for spans, state in sorted(states.items()) if state.status != "removed"}
    return replace(document, states=shown, removed={at: s for at, s in states.items() if at not in shown})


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


def _with_rivals(document: DocumentState, shared: bool) -> DocumentState:
    """Mark the mentions that are at odds over a span as disputed, and give each the others' answers."""
    states = document.with_removed
    claims: dict[Spans, Claim] = defaultdict(Claim)
    moves: set[tuple[Spans, Spans]] = set()
    for spans, state in states.items():
        counted = counting(state.stored)
        if marking := [answer for answer in counted if not answer.removes]:
            claims[spans].answers = marking
            claims[spans].authors.update(*(answer.authors for answer in state.stored if not answer.removes))
        if state.status not in ("removed", "open"):
            targets = {document.follow(answer.moved_to) for answer in counted}
            moves.update((spans, target) for target in targets if target and target != spans)
    disputes = {*conflicts(claims, shared), *(move for move in moves if states[move[0]].status == "disputed")}
    for spans in document.removed:
        disputes.update(combinations(_contested(document, spans, claims), 2))
    rivals = defaultdict(set)
    for one, other in disputes | moves:
        rivals[one].add(other)
        rivals[other].add(one)
    for spans in {spans for pair in disputes for spans in pair}:
        states[spans] = replace(states[spans], status="disputed", gold=None, awaited=(), audited=False)
    for spans, others in rivals.items():
        places = tuple(sorted(others))
        answers = tuple(
            Answer(states[at].mention, a.decision) for at in places for a in counting(states[at].stored)
        )
        states[spans] = replace(states[spans], rivals=answers, rival_spans=places)
    return _with_states(document, states)


def _contested(document: DocumentState, spans: Spans, claims: Mapping[Spans, Claim]) -> list[Spans]:
    """List a removed mention with its successors, if those who removed it differ on what takes its place."""
    stored = document.removed[spans].stored
    removals = [answer for answer in counting(stored) if answer.entries]  # format 1 did not say where it went
    successors = {document.follow(answer.moved_to) for answer in removals}
    marked = {author for at in successors if at and at in claims for author in claims[at].authors}
    for at in filter(None, (answer.moved_to for answer in removals)):  # an adjudication may have moved it on
        if passed := document.removed.get(at):
            marked.update(*(answer.authors for answer in passed.stored if not answer.removes))
    if marked and all(document.follow(a.moved_to) or a.authors & marked for a in removals):
        successors.discard(None)  # they removed it, and added the same span by hand
    if None in successors and any(
        answer.imported for answer in stored
    ):  # a later version may have widened it
        removal = Claim(set().union(*(answer.authors for answer in stored)), removals)
        imported = {at: c for at, c in claims.items() if c.answers and all(a.imported for a in c.answers)}
        for pair in conflicts({**imported, spans: removal}, False):
            successors.update(set(pair) - {spans} if spans in pair else ())
    return [spans, *filter(None, successors)] if len(successors) > 1 else []
