"""A linked span becomes a suggested answer here, in the types and ids of the project's corpus."""

from functools import cached_property, lru_cache

from wsd_desk.desk.annotating.pipeline import Concepts, Linked
from wsd_desk.desk.core.licence import Licence, VocabularyAlone
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.schemes import NO_ID_IN_SCHEME, Schemes
from wsd_desk.formats import Report
from wsd_desk.formats.identifiers import ENTITY_TYPE, labels_for
from wsd_desk.formats.scheme import Scheme
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.progress import Progress
from wsd_desk.records import Answer, ConceptId, Decision, Outcome, SourceLabel


class Labeller:
    """This words suggestions as a project's gold would, or plainly if there is no project."""

    def __init__(
        self,
        knowledge: Knowledge,
        desk: Desk | None,
        cuis: bool,
        names: bool,
        progress: Progress,
    ) -> None:
        source = desk or VocabularyAlone(knowledge.vocabulary)
        self.licence = Licence(source, umls_names=names, umls_definitions=names)
        info = knowledge.vocabulary.info
        self.release = desk.release if desk else f"{info.name} {info.release}".strip()
        self._desk, self._lexicon, self._cuis, self._progress = desk, knowledge.lexicon, cuis, progress
        self._wording = lru_cache(1 << 14)(self._worded)
        self._decision = lru_cache(1 << 12)(self._decided)

    def answer(self, linked: Linked, report: Report) -> Answer:
        mention, concepts, probability, _ = linked
        first = concepts[0] if concepts else ""
        kind = self._lexicon.entity_type(mention.term, first, mention.document.hash) or mention.entity_type
        decision, lacking = self._decision(concepts, kind, round(probability, 4))
        for concept in lacking:
            place = f"“{mention.text}” at {mention.start}: {concept}"
            report.remark(NO_ID_IN_SCHEME, f"document {mention.document.id}", detail=place)
        return Answer(mention, decision)

    def _decided(self, concepts: Concepts, kind: str, score: float) -> tuple[Decision, list[ConceptId]]:
        outcome, names, labels, lacking = self._wording(concepts, kind)
        made = Decision(
            outcome, concepts, names, how="suggested", release=self.release, sources=labels, score=score
        )
        return made, lacking

    @cached_property
    def _scheme(self) -> Scheme | None:
        schemes = Schemes(self._desk, self._progress) if self._desk else None
        return schemes.of(schemes.corpora) if schemes else None

    def _worded(
        self, concepts: Concepts, kind: str
    ) -> tuple[Outcome, tuple[str, ...], tuple[SourceLabel, ...], list[ConceptId]]:
        """Return an answer's outcome, names and labels, and those of its concepts that the scheme has no id for."""
        outcome: Outcome = "all" if len(concepts) > 1 else "any" if concepts else "none"
        decision, lacking = Decision(outcome, concepts), list[ConceptId]()
        if scheme := self._scheme:
            kind = scheme.entity_type(decision, kind)
        if scheme and not self._cuis:
            labels = scheme.labels(decision, kind, lacking.append)
        else:
            labels = labels_for(outcome, concepts, kind or ENTITY_TYPE)
        return outcome, self.licence.names(decision), labels, lacking
