"""Answers are made ready to leave: in their corpus's own scheme, and without what is private or restricted."""

from dataclasses import dataclass, replace
from functools import cache, partial

from wsd_desk.desk.core.licence import Licence, pseudonym
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.schemes import NO_ID_IN_SCHEME, Schemes, imported_answers
from wsd_desk.formats import Report
from wsd_desk.formats.extras import published
from wsd_desk.formats.identifiers import ENTITY_TYPE, labels_for
from wsd_desk.progress import Progress
from wsd_desk.project.state import DocumentState
from wsd_desk.records import AnnotatedDocument, Answer, Decision, Extra, SourceLabel


@dataclass
class Publisher:
    """A publisher prepares one export's documents. Its options are those of `export`."""

    desk: Desk
    licence: Licence
    report: Report
    progress: Progress
    labels: bool
    """This is false for a format that has no entity types and id strings."""
    cuis: bool
    curator_names: bool
    notes: bool

    def __post_init__(self) -> None:
        self.curator = str if self.curator_names else cache(partial(pseudonym, self.desk))
        self._schemes = Schemes(self.desk, self.progress)

    def document(self, state: DocumentState, answers: list[Answer], finished: bool) -> AnnotatedDocument:
        carried: list[Extra] = []
        has_notes = any(answer.decision.note for answer in answers)
        for extra in state.extras:
            kept, noted = published(extra, state.moved, curator_names=self.curator_names, notes=self.notes)
            carried, has_notes = [*carried, *kept], has_notes or noted
        if has_notes and not self.notes:
            self._remark("Documents with notes, which go out only on request", state)
        answers = [Answer(answer.mention, self._decision(state, answer)) for answer in answers]
        return AnnotatedDocument(state.document, tuple(answers), tuple(carried), finished)

    def _decision(self, state: DocumentState, answer: Answer) -> Decision:
        """Return only those fields of a decision that may leave."""
        decision = answer.decision
        return Decision(
            decision.outcome,
            decision.concepts,
            how=decision.how,
            suggested=decision.suggested,
            queue=decision.queue,
            release=decision.release,
            names=self.licence.names(decision),
            sources=self._labels(state, answer) if self.labels else (),
            curator=self.curator(decision.curator),
            when=decision.when if self.curator_names else "",
            note=decision.note if self.notes else "",
        )

    def _labels(self, state: DocumentState, answer: Answer) -> tuple[SourceLabel, ...]:
        """Return the labels that an answer came with, or else those that its document's corpus would give it."""
        mention, decision = answer.mention, answer.decision
        if decision.sources:
            labels = decision.sources
            if mention.entity_type and all(mention.entity_type != label.entity_type for label in labels):
                labels = tuple([replace(label, entity_type=mention.entity_type) for label in labels])
            return (
                labels_for(decision.outcome, decision.concepts, labels[0].entity_type)
                if self.cuis
                else labels
            )
        imported = list(imported_answers(state))
        if any(each.decision.id == decision.id for each in imported):  # its corpus has no labels
            return ()
        imports = frozenset(entry.source for each in imported for entry in each.entries)
        if not (scheme := self._schemes.of(imports or self._schemes.corpora_of(state.number))):
            kind = mention.entity_type
            return labels_for(decision.outcome, decision.concepts, kind) if kind else ()
        kind = scheme.entity_type(decision, mention.entity_type)
        place = f"“{mention.text}” at {mention.start}"
        if not mention.entity_type and kind != ENTITY_TYPE:
            self._remark(
                "Mentions given the type that the corpus has for such concepts", state, f"{place}: {kind}"
            )
        if self.cuis:
            return labels_for(decision.outcome, decision.concepts, kind)
        return scheme.labels(
            decision, kind, lambda concept: self._remark(NO_ID_IN_SCHEME, state, f"{place}: {concept}")
        )

    def _remark(self, kind: str, state: DocumentState, detail: str = "") -> None:
        self.report.remark(kind, f"document {state.document.id}", detail=detail)
