"""A document's entries are laid over its found mentions here, whole or where they have changed."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, pairwise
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
from wsd_desk.project.state.places import Places
from wsd_desk.project.state.rivals import with_disputed_spans
from wsd_desk.records import ConceptId, Decision, Document, Extra, Mention

_AS_STORED = Renaming()
_FEW = 200  # mentions, beyond which a change may be followed no more quickly than the document is read

Answers = Mapping[Spans, list[StoredAnswer]]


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
    document, mentions = log.document, {mention.spans: mention for mention in found}
    said: dict[Spans, list[Entry]] = defaultdict(list)
    others: list[Entry] = []
    for entry in log.entries:
        (said[subject_spans(entry.subject)] if entry.kind in OF_MENTIONS else others).append(entry)
    proposed = proposed_mentions(log)
    mentions |= {spans: renaming.mention(mention) for spans, mention in proposed.items()}
    assignments, extras = Assignments(names or {}), dict[Extra, None]()
    served = False
    reader = _MentionReader(document, names or {}, renaming, assignments)
    for entry in standing(others):
        if entry.kind in (*ASSIGNING, "original"):
            assignments.read(entry)
        elif entry.kind == "fixed" and entry.owner:
            assignments.readers.add(assignments.key(entry.owner))
        elif entry.kind == "served":
            mentions = {(at := subject_spans(s)): reader.stored(at, v) for s, v in entry.value.items()}
            served = True
        elif entry.kind == "extra":
            extras[Extra(entry.subject, entry.value)] = None
        elif entry.kind == "withheld":
            reader.withheld |= {subject_spans(s): renaming.concept(id_) for s, id_ in entry.value.items()}
    answers = {spans: reader.answers(entries) for spans, entries in said.items()}
    annotations = (a for at, entries in said.items() for a in _annotations(entries, answers[at]))
    imported = {a.curator for a in annotations if a.curator and "returned" not in a.value}
    assignments.annotators = set(map(assignments.key, imported))
    ground = _Ground(reader, mentions, proposed, served, in_part)
    moves, signed = _moves(answers), _signatures(answers.values())
    bare = DocumentState(
        log.number, document, {}, {}, tuple(extras), marks, ground.assignments(moves, signed)
    )
    state = ground.read(bare, said, answers, mentions)
    return StateReading(state, log, ground, dict(said), moves, signed)


@dataclass(frozen=True)
class _Ground:
    """This is what a document has apart from the entries about its mentions, which are read against it."""

    reader: _MentionReader
    mentions: Mapping[Spans, Mention]
    """These were found or proposed, or else `served` to a curator's part in place of both."""
    proposed: Mapping[Spans, Mention]
    served: bool
    in_part: bool

    def curators(self, signed: Iterable[str | None]) -> set[str | None]:
        """Name those who have answered, if that bears on who has yet to."""
        assignments = self.reader.assignments
        return (
            {key and assignments.key(key) for key in signed} if self.in_part or assignments.tasks else set()
        )

    def is_alone(self, signed: Iterable[str | None]) -> bool:
        """Tell whether this is a curator's own part, in which their answers wait for nobody."""
        return self.in_part and len(self.curators(signed)) < 2

    def assignments(
        self, moves: Mapping[Spans, Collection[Spans]], signed: Collection[str | None]
    ) -> Assignments:
        given = self.reader.assignments
        if self.is_alone(signed):
            return Assignments(given.names)
        if not (given.rounds or given.tasks or self.in_part):
            return given
        readers = given.readers.union(filter(None, self.curators(signed)))
        return replace(given, rounds=given.following(moves), readers=readers)

    def read(
        self,
        bare: DocumentState,
        said: Mapping[Spans, list[Entry]],
        answers: Answers,
        found: Mapping[Spans, Mention],
    ) -> DocumentState:
        """Give a document these mentions alone. With each must come all that overlap it, and where it was moved."""
        reader, mentions = self.reader.under(bare.assignments), dict(found)
        read = (reader.read(at, entries, answers[at], mentions.get(at)) for at, entries in said.items())
        states = {state.mention.spans: state for state in read if state}

        def give_way(covered: list[Spans]) -> None:
            for spans in covered:
                mentions.pop(spans, None)
                if spans in states and not answers[spans]:  # one that has been answered stays
                    del states[spans]

        placed = reader.placed
        if self.proposed:
            proposed = {at: self.proposed[at] for at in chain(mentions, states) if at in self.proposed}
            answered = {spans for spans, state in states.items() if state.status not in ("open", "removed")}
            give_way(_covered(proposed.values(), placed | answered))
            placed = placed | {at for at in proposed if at in mentions or at in states}
        give_way(_covered(mentions.values(), placed))
        states |= {spans: MentionState(mention) for spans, mention in mentions.items() if spans not in states}
        result = bare.with_states(states)
        overlapping = len(said) > 1 and any(
            earlier[-1][1] > later[0][0] for earlier, later in pairwise(sorted(said))
        )
        if overlapping or _moves(answers):
            return with_disputed_spans(result, bool(bare.assignments.rounds))
        return result


@dataclass(frozen=True)
class StateReading:
    """A reading is a document's state with what it was made of, so that it can follow the log.

    A mention's state depends only on the mentions that it is tangled with, by overlapping or by being moved. So only
    those are read again, under the same rules as a whole document.
    """

    state: DocumentState
    log: DocumentLog
    ground: _Ground
    said: dict[Spans, list[Entry]]
    moves: Mapping[Spans, set[Spans]]
    signed: Counter[str | None]
    """This counts each curator's answers."""

    @cached_property
    def places(self) -> Places:
        """These are all the spans that were found or written about, also those that now have no mention."""
        return Places.of({**self.ground.mentions, **self.said})

    def following(self, log: DocumentLog) -> StateReading | None:
        """Give the reading of a log that has grown, or None if it has to be read afresh."""
        if log is self.log:
            return self
        ground, new = self.ground, log.since(self.log)
        if new is None or not all(map(self._is_local, new)):
            return None
        touched = grouped((subject_spans(entry.subject), entry) for entry in new)
        if len(touched) > max(_FEW, len(self.said) // 4):
            return None
        said = self.said | {at: [*self.said.get(at, ()), *entries] for at, entries in touched.items()}
        before, now = (
            {at: ground.reader.answers(each.get(at, [])) for at in touched} for each in (self.said, said)
        )
        signed = self.signed - _signatures(before.values()) + _signatures(now.values())
        if ground.is_alone(signed) != ground.is_alone(self.signed):
            return None
        moves, assignments = self.moves, self.state.assignments
        if _moves(before) != _moves(now) or signed.keys() != self.signed.keys():
            moves = {at: to for at, to in moves.items() if at not in touched} | _moves(now)
            assignments = ground.assignments(moves, signed)
        reading = StateReading(self.state, log, ground, said, moves, signed)
        places = self.places.changed(
            [at for at in touched if at not in self.said and at not in ground.mentions]
        )
        vars(reading)["places"] = places
        left = (to for each in _moves(before).values() for to in each)
        state = reading._read_around([*touched, *left], {}, assignments) if touched else self.state
        vars(reading := replace(reading, state=state))["places"] = places
        return reading

    def with_found(self, found: Iterable[Mention]) -> DocumentState:
        """Give the state with these mentions in place of any found at their spans."""
        ground, state = self.ground, self.state
        given = {
            mention.spans: mention
            for mention in found
            if not (ground.served or mention.spans in ground.proposed)
            and (mention.spans in self.said or mention.spans in ground.mentions)
            and not ((known := state.at(mention.spans)) and known.mention is mention)
        }
        return self._read_around(given, given, state.assignments) if given else state

    def _is_local(self, entry: Entry) -> bool:
        """An annotation that is new to a document can change who annotated it. One that undo restores cannot."""
        if entry.kind == "annotation" and entry.json:
            earlier = self.said.get(subject_spans(entry.subject), ())
            return any(each.json == entry.json for each in earlier)
        return entry.kind in OF_MENTIONS

    def _read_around(
        self, places: Iterable[Spans], found: Mapping[Spans, Mention], assignments: Assignments
    ) -> DocumentState:
        ground, tangled = self.ground, self._tangled(places)
        said = {at: self.said[at] for at in tangled if at in self.said}
        answers = {at: ground.reader.answers(entries) for at, entries in said.items()}
        mentions = {at: mention for at in tangled if (mention := found.get(at) or ground.mentions.get(at))}
        part = ground.read(replace(self.state, assignments=assignments), said, answers, mentions)
        return self.state.with_changed({at: part.at(at) for at in tangled}, assignments)

    def _tangled(self, places: Iterable[Spans]) -> list[Spans]:
        """List some places, then all that overlap those or were moved from or to them, and so on."""
        sources = grouped((to, at) for at, targets in self.moves.items() for to in targets)
        tangled = list(dict.fromkeys(places))
        known = set(tangled)
        for spans in tangled:
            next_ = {*self.places.around(spans), *self.moves.get(spans, ()), *sources.get(spans, ())} - known
            tangled += next_
            known |= next_
        return tangled


def _moves(answers: Answers) -> dict[Spans, set[Spans]]:
    """Give the spans to which each moved mention went."""
    moves: dict[Spans, set[Spans]] = {}
    for spans, each in answers.items():
        for answer in each:
            if to := answer.moved_to:
                moves.setdefault(spans, set()).add(to)
    return moves


def _signatures(answers: Iterable[list[StoredAnswer]]) -> Counter[str | None]:
    return Counter([answer.curator for each in answers for answer in each])


def _annotations(entries: list[Entry], answers: list[StoredAnswer]) -> list[StoredAnswer]:
    """List all the imported answers among a mention's entries, given the `answers` that stand."""
    if len(entries) == 1:
        return answers if entries[0].kind == "annotation" else []
    return [decoded(entry) for entry in entries if entry.kind == "annotation" and entry.json]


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

    def under(self, assignments: Assignments) -> _MentionReader:
        """Make a reader for some of the mentions, which has placed none yet."""
        return _MentionReader(self.document, self.names, self.renaming, assignments, self.withheld)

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


def _covered(found: Collection[Mention], placed: Collection[Spans]) -> list[Spans]:
    """List the mentions that overlap one which is placed elsewhere."""
    if not (placed and found):
        return []
    first = min(min(spans)[0] for spans in placed)
    taken = bytearray(max(end for spans in placed for _, end in spans) - first)
    for start, end in (span for spans in placed for span in spans):
        taken[start - first : end - first] = b"\1" * (end - start)
    others = (mention for mention in found if mention.spans not in placed and mention.end > first)
    return [m.spans for m in others if 1 in taken[max(m.start - first, 0) : m.end - first]]
