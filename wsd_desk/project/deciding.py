"""Writing a curator's answers, each naming the answers that it saw and overrules."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from wsd_desk.errors import DeskError
from wsd_desk.project.answers import StoredAnswer, answer_value, curator_key, mention_value
from wsd_desk.project.entries import Slot, mention_slot, new_id, spans_subject
from wsd_desk.project.gold import Spans, counting
from wsd_desk.project.state import DocumentState, MentionState
from wsd_desk.project.store import Writer
from wsd_desk.records import ConceptId, Decision, How, Mention, overlap


class Outdated(DeskError):
    """A decision would have overwritten one that its curator had not seen. Nothing was saved."""

    @classmethod
    def at(cls, mention: Mention) -> Outdated:
        return cls(f"“{mention.text}” was changed elsewhere in the meantime. Look at it again.")


class AnswerWriter:
    """This writes one curator's answers in one document, whose state was read inside the same action."""

    def __init__(self, writer: Writer, document: DocumentState, in_part: bool) -> None:
        self._in_part, self._removed = in_part, set[Spans]()
        self._writer, self._document, self._curator = writer, document, curator_key(writer.who)

    def state(self, mention: Mention) -> MentionState:
        return self._document.at(mention.spans) or MentionState(mention)

    def answer(
        self,
        state: MentionState,
        decision: Decision,
        offered: tuple[ConceptId, ...],
        seen: MentionState | None = None,
        **more: Any,
    ) -> None:
        """Record an answer. It overrules imported gold that differs and, if it adjudicates, all else."""
        mention, counted = state.mention, counting(state.stored)
        adjudications = [answer for answer in counted if answer.adjudicated and not answer.imported]
        if adjudications and all(answer.curator == self._curator for answer in adjudications):
            decision = replace(decision, how="adjudicated")  # the adjudicator has changed their mind
        given = [*(a.decision for a in state.stored), *(rival.decision for rival in state.rivals)]
        alone = self._in_part and all(curator_key(each.curator) == self._curator for each in given)
        # The others' answers are in other files, so this is only one more.
        if alone and decision.how == "adjudicated":
            decision = replace(decision, how="chosen")
        adjudicates = decision.how == "adjudicated"
        overruled = [a for a in state.stored if adjudicates or self._corrects(decision, a)]
        settles_spans = adjudicates and decision.outcome != "unsure" and "moved_to" not in more
        rivals = state.rival_spans if settles_spans else ()
        if seen is not None:
            _require_seen(state, seen, overruled, bool(rivals))
        labelled = (a.decision for a in state.stored if a.decision.meaning == decision.meaning)
        sources = decision.sources or next((each.sources for each in labelled if each.sources), ())
        decision = replace(
            decision, curator=self._writer.who, when=self._writer.at, sources=sources, id=new_id()
        )
        saw = {key for answer in overruled for key in (answer.key, *answer.saw)}
        if offered != mention.candidates:
            more["offered"] = offered
        value = answer_value(mention, decision, saw, beside=self._beside(state, adjudicates), **more)
        if adjudicates:
            self._writer.set(mention_slot("verdict", mention.key), value)
        else:
            for owner in self._owners(state) - {self._writer.who}:  # a former name, or another letter case
                self._writer.set(mention_slot("decision", mention.key, owner), None)
            self._writer.set(mention_slot("decision", mention.key, self._writer.who), value)
        for spans in rivals:
            self.remove(self._document.states[spans], "adjudicated", mention.spans)

    def remove(self, state: MentionState, how: How, moved_to: Spans | None = None) -> None:
        if not self._curator and (how == "adjudicated" or any(a.curator for a in counting(state.stored))):
            raise DeskError(
                f"Changing “{state.mention.text}” overrules or disputes answers, so it needs a curator's name."
            )
        more: dict[str, Any] = {"moved_to": spans_subject(moved_to)} if moved_to else {}
        self._removed.add(state.mention.spans)
        self.answer(state, Decision("removed", how=how), state.mention.candidates, **more)

    def retract(self, state: MentionState) -> None:
        """Take back the curator's own answers, imported ones too."""
        for answer in state.stored:
            for entry in answer.entries if answer.curator == self._curator else ():
                self._writer.set(
                    Slot(entry.kind, entry.subject, state.mention.document.hash, entry.owner), None
                )

    def place(self, mention: Mention) -> None:
        """Add a mention. Others' removals of it no longer hide it, but they dispute any answer."""
        state = self.state(mention)
        removals = [answer for answer in counting(state.stored) if answer.removes]
        value = mention_value(mention) | (
            {"restores": [answer.key for answer in removals]} if removals else {}
        )
        self._writer.set(mention_slot("mention", mention.key), value)
        # Beside other answers, the curator's removal may be what keeps imported gold overruled.
        if removals and len(state.stored) == 1:
            self.retract(state)

    def retype(self, state: MentionState, entity_type: str) -> None:
        slot = mention_slot("mention", state.mention.key)
        restores = {
            key: keys for key, keys in (self._writer.project.value(slot) or {}).items() if key == "restores"
        }
        self._writer.set(slot, mention_value(replace(state.mention, entity_type=entity_type)) | restores)
        own = [answer for answer in state.stored if answer.curator == self._curator]
        if len(own) == 1 and not state.adjudications:  # an answer has the type that its curator gave
            for owner in self._owners(state):
                typed = {**own[0].value, "entity_type": entity_type}
                self._writer.set(mention_slot("decision", state.mention.key, owner), typed)

    def move(self, state: MentionState, moved: Mention, how: How, offered: tuple[ConceptId, ...]) -> None:
        """Move a mention, with the curator's note, its flag, and the answer if that is theirs to correct."""
        answers = counting(state.stored)
        own = [a for a in answers if not a.removes and (how == "adjudicated" or self._is_correctable(a))]
        self.remove(state, how, moved.spans)
        self.place(moved)
        target = replace(self.state(moved), mention=moved)
        if len({answer.decision.meaning for answer in own}) == 1:
            decision = own[0].decision
            kept = "chosen" if own[0].imported else decision.how
            decision = replace(decision, how=how if how == "adjudicated" else kept, note="")
            rivals = tuple(spans for spans in state.rival_spans if spans != moved.spans)
            self.answer(replace(target, rival_spans=rivals), decision, offered)
        if note := state.notes.get(self._writer.who):
            self.note(target, note)
            self.note(state, "")
        if flag := self._writer.project.value(slot := mention_slot("flag", state.mention.key)):
            self._writer.set(mention_slot("flag", moved.key), flag)
            self._writer.set(slot, None)

    def note(self, state: MentionState, text: str) -> None:
        """Set the curator's note, in place of any that they wrote under a former name. Empty text removes it."""
        writer, key = self._writer, state.mention.key
        if self._writer.who in state.notes and (log := writer.project.log(key[0])):
            owners = {e.owner for e in log.entries if e.kind == "note" and e.subject == spans_subject(key[1])}
            for owner in owners - {writer.who}:
                if self._document.assignments.key(owner) == self._curator:
                    writer.set(mention_slot("note", key, owner), None)
        writer.set(mention_slot("note", key, writer.who), text.strip() or None)

    def _is_correctable(self, answer: StoredAnswer) -> bool:
        """Tell whether an answer is the curator's own, imported gold, or a change made under no name."""
        return answer.curator in (self._curator, None, "")

    def _corrects(self, decision: Decision, answer: StoredAnswer) -> bool:
        if answer.curator == self._curator:
            return not answer.adjudicated
        return self._is_correctable(answer) and answer.decision.meaning != decision.meaning

    def _owners(self, state: MentionState) -> set[str]:
        own = (answer for answer in state.stored if answer.curator == self._curator)
        return {entry.owner for answer in own for entry in answer.entries if entry.kind == "decision"}

    def _beside(self, state: MentionState, adjudicates: bool) -> list[str]:
        """List the overlapping mentions that the curator saw and let be, now or with their earlier answer.

        Their own decisions need no listing, since one curator's mentions are never rivals.
        """
        spans = state.mention.spans
        seen = [s for a in state.stored if a.curator == self._curator for s in a.value.get("beside", ())]
        for at in self._document.places.around(spans):
            if at != spans and at not in self._removed and overlap(at, spans):
                other = self._document.states[at]
                theirs = [a for a in other.stored if a.imported or a.curator != (self._curator or None)]
                in_view = other.gold or (adjudicates and at not in state.rival_spans)
                if any(in_view or answer.curator == self._curator for answer in theirs):
                    seen.append(spans_subject(at))
        return sorted(set(seen))


def _require_seen(
    state: MentionState, seen: MentionState, overruled: list[StoredAnswer], rivals: bool
) -> None:
    known = {a.decision.id for a in seen.stored} | {rival.decision.id for rival in seen.rivals}
    affected = [a for a in counting(state.stored) if state.status == "removed" or a in overruled]
    if {a.decision.id for a in affected} - known or (
        rivals and {r.decision.id for r in state.rivals} - known
    ):
        raise Outdated.at(state.mention)
