"""Answers are made ready to leave: in their corpus's own scheme, and without what is private or restricted."""

from dataclasses import dataclass, replace
from functools import cache, partial

from wsd_desk.desk.core.licence import Licence, pseudonym
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.schemes import NO_ID_IN_SCHEME, Schemes, imported_answers
from wsd_desk.desk.exporting.selection import Chosen, how_made
from wsd_desk.formats import Report
from wsd_desk.formats.extras import published
from wsd_desk.formats.identifiers import ENTITY_TYPE, labels_for
from wsd_desk.iterables import grouped
from wsd_desk.project.state import DocumentState, MentionState
from wsd_desk.project.statements import STATEMENT, own_split, statements
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Extra, How, SourceLabel


@dataclass
class Publisher:
    """A publisher prepares one export's documents. Its options are those of `export`."""

    desk: Desk
    licence: Licence
    report: Report
    schemes: Schemes
    gold_only: bool
    labels: bool
    """This is false for a format that has no entity types and id strings."""
    own_ids: bool
    """This is false if another id scheme will take the place of the corpus's."""
    curator_names: bool
    notes: bool

    def __post_init__(self) -> None:
        self.curator = str if self.curator_names else cache(partial(pseudonym, self.desk))

    def document(self, chosen: Chosen) -> AnnotatedDocument:
        state, carried = chosen.state, list[Extra]()
        has_notes = any(decision.note for _, decision in chosen.decisions)
        for extra in (extra for extra in state.extras if extra.format != STATEMENT):
            kept, noted = published(extra, state.moved, curator_names=self.curator_names, notes=self.notes)
            carried, has_notes = [*carried, *kept], has_notes or noted
        if has_notes and not self.notes:
            self._remark("Documents with notes, which go out only on request", state)
        answers = tuple([self._answer(state, *each) for each in chosen.decisions])
        split = own_split(statements(state.extras)).split
        return AnnotatedDocument(
            state.document, answers, tuple(carried), chosen.finished, chosen.scope, split
        )

    def _answer(self, document: DocumentState, state: MentionState, decision: Decision) -> Answer:
        """Return only those fields of a decision that may leave."""
        answer = state.as_answer(decision)
        how = how_made(state, decision)
        agreed, answered = _support(state, decision, how)
        # Among curators' own answers, gold that came with a name would pass for one if it were marked as imported.
        how = decision.how if decision.curator and not self.gold_only else how
        public = Decision(
            decision.outcome,
            decision.concepts,
            how=how,
            agreed=agreed,
            answered=answered,
            suggested=decision.suggested,
            queue=decision.queue,
            release=decision.release,
            names=self.licence.names(decision),
            sources=self._labels(document, answer) if self.labels else (),
            curator=self.curator(decision.curator),
            when=decision.when if self.curator_names else "",
            note=decision.note if self.notes else "",
        )
        return Answer(answer.mention, public)

    def _labels(self, state: DocumentState, answer: Answer) -> tuple[SourceLabel, ...]:
        """Return the labels that an answer came with, or else those that its document's corpus would give it."""
        mention, decision = answer.mention, answer.decision
        if decision.sources:
            labels = decision.sources
            if mention.entity_type and all(mention.entity_type != label.entity_type for label in labels):
                labels = tuple([replace(label, entity_type=mention.entity_type) for label in labels])
            return labels
        imported = list(imported_answers(state))
        if any(each.decision.id == decision.id for each in imported):  # its corpus has no labels
            return ()
        imports = frozenset(entry.source for each in imported for entry in each.entries)
        if not (scheme := self.schemes.of(imports or self.schemes.corpora_of(state.number))):
            kind = mention.entity_type
            return labels_for(decision.outcome, decision.concepts, kind) if kind else ()
        kind = scheme.entity_type(decision, mention.entity_type)
        place = f"“{mention.text}” at {mention.start}"
        if not mention.entity_type and kind != ENTITY_TYPE:
            self._remark(
                "Mentions given the type that the corpus has for such concepts", state, f"{place}: {kind}"
            )
        if not self.own_ids:
            return labels_for(decision.outcome, decision.concepts, kind)
        return scheme.labels(
            decision, kind, lambda concept: self._remark(NO_ID_IN_SCHEME, state, f"{place}: {concept}")
        )

    def _remark(self, kind: str, state: DocumentState, detail: str = "") -> None:
        self.report.remark(kind, f"document {state.document.id}", detail=detail)


def _support(state: MentionState, decision: Decision, how: How) -> tuple[int, int]:
    """Count the curators who gave an answer, and those who gave any but `unsure`.

    Imported gold has the counts that its file stated, if any. If it stated none, it is one more beside the curators.
    An adjudicator counts only where nobody else was sure, and whoever gave two answers agrees with neither.
    """
    said = grouped((a.curator, a.meaning) for a in state.answers if a.outcome != "unsure")
    if not said:
        return (1, 1) if how == "adjudicated" else (decision.agreed, decision.answered)
    voices = list(map(set, said.values()))
    originals = [each.decision for each in state.stored if each.curator is None]
    if originals and not any(each.answered for each in originals):
        voices.append({each.meaning for each in originals})
    if len(voices) < decision.answered:
        return decision.agreed, decision.answered
    return voices.count({decision.meaning}), len(voices)
