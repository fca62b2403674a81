"""What a curator's part holds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from wsd_desk.desk.core.licence import Licence
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import CARRIED, Ranker
from wsd_desk.desk.teams.discretion import Discretion
from wsd_desk.desk.teams.update_file import Row
from wsd_desk.methods.registry import unasked
from wsd_desk.phrases import counted
from wsd_desk.project.answers import curator_key, mention_value
from wsd_desk.project.batches import Batch
from wsd_desk.project.entries import ANSWERS, DocumentLog, Entry, Slot, spans_subject, standing
from wsd_desk.records import ConceptId, Mention

_INHERITED = (
    "vocabulary",
    "background",
    "vocabulary_fingerprint",
    "background_fingerprint",
    "columns",
    "suggestion",
    "highlights",
)
_MAX_NAMES = 20  # of a concept, the shortest first


@dataclass
class Part:
    """A part is the file that one curator works in."""

    curator: str
    path: Path
    documents: int = 0
    mentions: int = 0
    dealt_before: int = 0
    """So many of the mentions were still open in an earlier part."""

    @property
    def summary(self) -> str:
        if not self.documents:
            return f"{self.path}: nothing for {self.curator}, so it need not be sent"
        again = f". Of those, still open in an earlier part: {self.dealt_before:,}" * bool(self.dealt_before)
        size = f"{counted(self.mentions, 'mention')} in {counted(self.documents, 'document')}"
        return f"{self.path}: {size}, for {self.curator}{again}"


class PartWriter:
    """This writes one part: its documents, and then what its curator needs of the project."""

    def __init__(
        self, desk: Desk, part: Part, writing: Batch, ranker: Ranker, blind: float, secrets: Discretion
    ) -> None:
        self.desk, self.part, self.writing, self.ranker, self.blind = desk, part, writing, ranker, blind
        self._discretion = secrets.towards(part.curator)
        self.concepts: set[ConceptId] = set()
        self.imports: set[str] = set()
        self.kept_back: set[str] = set()
        """These are the ids of the project's own entries that would give an answer away."""

    def add(self, log: DocumentLog, mentions: list[Mention], assigning: Iterable[Entry]) -> None:
        """Add a document with the mentions to answer in it, and the entries that say who else was given them."""
        writing, answered = self.writing, {entry.subject for entry in log.entries if entry.kind in ANSWERS}
        mentions = [  # an entity type is part of what a colleague said
            replace(mention, entity_type="") if spans_subject(mention.spans) in answered else mention
            for mention in map(self._discretion.offering, mentions)
        ]
        membership = [entry for entry in standing(log.entries) if entry.kind == "document"]
        served = writing.entry("served", "", {spans_subject(m.spans): mention_value(m) for m in mentions})
        present = membership or [writing.entry("document", "", True)]
        ranked = ranking_rows(self.ranker, mentions, self.blind)
        rankings = [writing.entry("prediction", CARRIED + spec, rows) for spec, rows in ranked.items()]
        writing.add(log.document, [*present, *assigning, served, *rankings])
        self.concepts.update(id_ for mention in mentions for id_ in mention.candidates)
        self.imports.update(entry.source for entry in membership)
        self.part.documents += 1
        self.part.mentions += len(mentions)

    def finish(self, licence: Licence) -> None:
        desk, writing = self.desk, self.writing
        imports = [entry for entry in standing(desk.project.own("import")) if entry.subject in self.imports]
        shared = [e for e in self._discretion.entries() if e.kind != "curator" and e.id not in self.kept_back]
        concepts = self.concepts | {entry.value[1] for entry in standing(shared) if entry.kind == "sense"}
        heirs = (entry.value["heir"] for entry in standing(shared) if entry.kind == "hidden")
        concepts |= set(map(desk.current_id, heirs))
        carried = [
            writing.entry("carried", id_, carried_value(desk, licence, id_))
            for id_ in sorted(concepts)
            if desk.concept(id_)
        ]
        name = writing.entry("curator", curator_key(self.part.curator), self.part.curator)
        writing.add(None, [*imports, *shared, *carried, name])
        settings = {name: desk.settings.stored(name) for name in _INHERITED}
        settings |= {"blind_share": self.blind, "part_for": self.part.curator}
        with writing.finishing("receive a part", {"name": desk.path.name}, undoable=False) as writer:
            for key, value in settings.items():
                writer.set(Slot("setting", key), value)


def ranking_rows(ranker: Ranker, mentions: list[Mention], blind: float) -> dict[str, list[Row]]:
    """Rank a document's mentions by each of the project's methods, but for those that this share makes blind."""
    settings = ranker.desk.settings
    shown = [mention for mention in mentions if not ranker.desk.is_blind(mention, blind)]
    return {
        spec: [
            (spans_subject(mention.spans), concept, float(score))
            for mention, ranking in zip(shown, ranker.rank(shown, spec), strict=True)
            for concept, score in ranking.scores.items()
        ]
        for spec in (dict.fromkeys((*settings.columns, settings.suggestion)) if shown else ())
        if unasked(spec)
    }


def carried_value(desk: Desk, licence: Licence, id_: ConceptId) -> dict[str, Any]:
    """Give what may go along of a concept. If it has a definition that does not, this says why."""
    concept, whole = licence.concept(id_), desk.concept(id_)
    names = list(dict.fromkeys(sorted((name.text for name in concept.names), key=len)))[:_MAX_NAMES]
    value: dict[str, Any] = {
        "name": licence.label(id_),
        "names": names,
        "definitions": concept.definitions,
        "types": concept.types,
    }
    value["terms"] = sorted(set(map(desk.vocabulary.term, names)))
    if whole and whole.definitions and not concept.definitions:
        free = Licence(desk, umls_definitions=True).concept(id_).definitions
        value["withheld"] = "not sent" if free else "restricted"
    return value
