"""What a document's entries add up to: its mentions, each curator's answer, and the gold."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any

from wsd_desk.project.answers import StoredAnswer, curator_key
from wsd_desk.project.assignments import Assignments
from wsd_desk.project.entries import spans_subject
from wsd_desk.project.gold import Spans, Status, counting
from wsd_desk.project.state.places import Places
from wsd_desk.records import Answer, Decision, Document, Extra, Mention

AUDIT_QUEUE = "audit"
"""A decision that was made in this queue has been checked by making it."""
_REMEMBERED = 32  # changes, over which `changed_since` need not compare every mention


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


@dataclass(frozen=True)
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
        return not self.tally["unfinished"] and (self.marks is not None or bool(self.states or self.removed))

    @cached_property
    def tally(self) -> Counter[str]:
        """Count the mentions of each status, the `flagged` and `proposed`, and those that leave it `unfinished`."""
        return self._tally(self.states.values())

    def _tally(self, states: Iterable[MentionState]) -> Counter[str]:
        counted: list[str] = []
        for state in states:
            counted.append(status := state.status)
            if state.flag:
                counted.append("flagged")
            if state.mention.origin == "proposed":
                counted.append("proposed")
            if status != "gold" and (
                self.marks is None
                or (status, state.mention.origin) != ("open", "found")
                or state.mention.spans in self.marks
            ):
                counted.append("unfinished")
        return Counter(counted)

    @cached_property
    def places(self) -> Places:
        """These are the keys of `states`, among which those around some spans are quickly found."""
        return Places.of(self.states)

    @cached_property
    def _changes(self) -> tuple[tuple[object, frozenset[Spans]], ...]:
        """Each of the states that this one was made from has a token here, with the places at which it was new."""
        return ((object(), frozenset()),)

    def changed_since(self, earlier: DocumentState) -> set[Spans]:
        """Give the spans at which `at` may say something else than it does in an earlier state of this document."""
        changed: set[Spans] = set()
        for token, places in reversed(self._changes):
            if token is earlier._changes[-1][0]:
                return changed
            changed |= places
        before, now = earlier.with_removed, self.with_removed
        return {at for at, state in now.items() if before.pop(at, None) is not state} | before.keys()

    def with_changed(
        self, states: Mapping[Spans, MentionState | None], assignments: Assignments
    ) -> DocumentState:
        """Give the document with these few states, and no mention where one is None. The others are not looked at."""
        shown = {at: state for at, state in states.items() if state and state.status != "removed"}
        added = sorted(at for at in shown if at not in self.states)
        gone = [at for at in states if at in self.states and at not in shown]
        now = _with_room(self.states, self.places, added)
        now.update(shown)
        for at in gone:
            del now[at]
        removed = self.removed
        if len(shown) < len(states) or added:
            removed = {at: state for at, state in removed.items() if at not in states}
            removed |= {at: state for at, state in states.items() if state and at not in shown}
        changed = replace(self, states=now, removed=removed, assignments=assignments)
        replaced = self._tally(self.states[at] for at in states if at in self.states)
        vars(changed).update(
            tally=self.tally - replaced + self._tally(shown.values()),
            places=self.places.changed(added, gone),
            _changes=(*self._changes[-_REMEMBERED:], (object(), frozenset(states))),
        )
        return changed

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

    def with_states(self, states: Mapping[Spans, MentionState]) -> DocumentState:
        """Give the document with these states in place of all its own, with the removed ones set apart."""
        shown = {spans: state for spans, state in sorted(states.items()) if state.status != "removed"}
        removed = {at: s for at, s in states.items() if at not in shown} if len(shown) < len(states) else {}
        return DocumentState(
            self.number, self.document, shown, removed, self.extras, self.marks, self.assignments
        )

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
        passed = set()
        while spans and spans in self.removed and spans not in passed:
            passed.add(spans)
            spans = next((a.moved_to for a in counting(self.removed[spans].stored) if a.moved_to), None)
        return spans if spans in self.states else None


def _with_room(states: Mapping[Spans, MentionState], places: Places, added: list[Spans]) -> dict[Spans, Any]:
    """Copy some states, with a key in reading order for each of the sorted spans that are `added`."""
    if not added:
        return {**states}
    copied: dict[Spans, Any] = {}
    rest, done = iter(states.items()), 0
    for spans in added:
        before = bisect_left(places.ordered, spans)
        copied.update(islice(rest, before - done))
        copied[spans], done = None, before
    copied.update(rest)
    return copied
