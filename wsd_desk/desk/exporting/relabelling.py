"""Labels get the id scheme and the entity types that a user has chosen, in place of their corpus's own."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, lru_cache

from wsd_desk.desk.core.licence import VocabularyAlone
from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.formats import Report
from wsd_desk.formats.identifiers import ENTITY_TYPE, concepts_of, labels_for, labels_of
from wsd_desk.formats.scheme import source_of
from wsd_desk.records import AnnotatedDocument, Answer, ConceptId, Outcome, SourceLabel
from wsd_desk.vocabulary.about import MINED_SOURCE, STARTER_SOURCE
from wsd_desk.vocabulary.starter import OWN_SOURCE

ENTITY_TYPES = {
    "corpus": "As in the corpus, or as curators set them",
    "group": "The concept's semantic group",
    "type": "The concept's semantic type",
    "tui": "The ids of the concept's semantic types",
}
"""These say where entity types may come from."""

CORPUS, CUI = "corpus", "cui"
_PREFIXES = {"CUI": "UMLS", "MSH": "MESH", "HPO": "HP", "NCI": "NCIT"}  # by the sources' other names
_WITHOUT_CODES = (STARTER_SOURCE, MINED_SOURCE, OWN_SOURCE, "MEDMENTIONS", "UMLS")
_Labels = tuple[SourceLabel, ...]
_Remarks = list[tuple[str, ConceptId]]


def id_schemes(desk: Desk) -> list[str]:
    """List what `ids` can be besides `corpus`: CUIs, and the sources that the project's vocabulary was built from."""
    sources = [] if desk.lacks_vocabulary else [source.id.upper() for source in desk.vocabulary.info.sources]
    return list(
        dict.fromkeys([CUI, *sorted(_PREFIXES.get(s, s) for s in sources if s not in _WITHOUT_CODES)])
    )


class Relabelling:
    """A relabelling serves one corpus. `ids` is `corpus`, `cui` or a source's prefix, such as `mesh`."""

    def __init__(self, source: Desk | VocabularyAlone, ids: str, entity_types: str, report: Report) -> None:
        ids, self._types = ids.strip().upper() or CORPUS.upper(), entity_types.strip().lower() or CORPUS
        self._prefix = "" if ids == CORPUS.upper() else _PREFIXES.get(ids, ids)
        self.chosen = {
            "ids": {"": CORPUS, "UMLS": CUI}.get(self._prefix, self._prefix),
            "entity_types": self._types,
        }
        if self._types not in ENTITY_TYPES:
            raise DeskError(
                f"Entity types cannot come from “{entity_types}”. Choose from {', '.join(ENTITY_TYPES)}."
            )
        if source.lacks_vocabulary and (self._prefix not in ("", "UMLS") or self._types != CORPUS):
            raise DeskError(
                "Codes and semantic types need the project's vocabulary, which is not on this computer."
            )
        self.is_needed = bool(self._prefix) or self._types != CORPUS
        self._vocabulary, self._report, self._concept = source.vocabulary, report, cache(source.concept)
        self._sources: set[str] = set()  # in which the concepts so far have codes
        self._relabelled = lru_cache(1 << 16)(self._relabel)

    def documents(self, documents: Iterable[AnnotatedDocument]) -> Iterator[AnnotatedDocument]:
        """Relabel documents. If no concept has a code in the chosen source, that is an error at the end."""
        for annotated in documents:
            yield (
                replace(annotated, answers=tuple(map(self._answer, annotated.answers)))
                if self.is_needed
                else annotated
            )
        if self._prefix not in ("", "UMLS") and self._sources and self._prefix not in self._sources:
            known = sorted(CUI if source == "UMLS" else source for source in self._sources - {"", "LOCAL"})
            raise DeskError(
                f"No concept here has a code in “{self._prefix}”. Choose from {', '.join([CORPUS, *known])}."
            )

    def _answer(self, answer: Answer) -> Answer:
        mention, decision = answer.mention, answer.decision
        labels, remarks = self._relabelled(decision.outcome, decision.concepts, labels_of(decision))
        for kind, concept in remarks:
            place = f"“{mention.text}” at {mention.start}: {concept}"
            self._report.remark(kind, f"document {mention.document.id}", detail=place)
        return Answer(mention, replace(decision, sources=labels))

    def _relabel(
        self, outcome: Outcome, concepts: tuple[ConceptId, ...], labels: _Labels
    ) -> tuple[_Labels, _Remarks]:
        remarks: _Remarks = []
        kind = labels[0].entity_type if labels else ENTITY_TYPE
        if self._types != CORPUS and not (kind := self._entity_type(concepts)):
            kind = ENTITY_TYPE
            if outcome in ("any", "all", "none"):
                remarks.append(
                    (f"Mentions with no semantic type, given the type {kind}", "|".join(concepts) or outcome)
                )
        if not self._prefix:
            return tuple([replace(label, entity_type=kind) for label in labels]), remarks
        own = [code for label in labels for code in concepts_of(label.identifier, label.entity_type)]
        codes = [self._code(concept, own, remarks) for concept in concepts]
        return labels_for(outcome, tuple(dict.fromkeys(codes)), kind), remarks

    def _entity_type(self, concepts: Iterable[ConceptId]) -> str:
        types = [kind for concept in filter(None, map(self._concept, concepts)) for kind in concept.types]
        if self._types == "tui":
            return ",".join(sorted({kind.id for kind in types}))
        return next(filter(None, (kind.group if self._types == "group" else kind.name for kind in types)), "")

    def _code(self, id_: ConceptId, own: list[str], remarks: _Remarks) -> str:
        """Choose among a concept's codes: the one that it came with, else one that stands mainly for it."""
        codes = [id_, *concept.codes] if (concept := self._concept(id_)) else [id_]
        self._sources.update(map(source_of, codes))
        name = self.chosen["ids"].upper()
        if not (codes := [code for code in codes if source_of(code) == self._prefix]):
            remarks.append((f"Mentions whose concept has no {name} id, written with the vocabulary's", id_))
            return id_
        main = [code for code in codes if code == id_ or self._vocabulary.resolve(code) == (id_,)]
        code = min(codes, key=lambda code: (code not in own, code not in main, not code.startswith("MESH:D")))
        if code not in main and code not in own:
            remarks.append((f"Mentions whose {name} id stands for another concept too", f"{id_} as {code}"))
        return code
