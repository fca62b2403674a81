"""The concepts that a project holds itself are read here: local ones, and those that a split carried along."""

from collections.abc import Iterable, Mapping
from typing import Any

from wsd_desk.iterables import grouped
from wsd_desk.project.entries import Entry, standing
from wsd_desk.records import Concept, ConceptId, Definition, Name, SemanticType

LOCAL = "LOCAL"


def stored_concept(id_: ConceptId, value: Mapping[str, Any]) -> Concept:
    name, synonyms = value["name"], value.get("synonyms", ())
    return Concept(
        id_,
        name,
        tuple(Name(text, LOCAL) for text in dict.fromkeys([name, *synonyms])) if synonyms else (),
        tuple(Definition(**definition) for definition in value.get("definitions", ())),
        tuple(SemanticType(**type_) for type_ in value.get("types", ())),
    )


def local_concepts(entries: Iterable[Entry]) -> dict[ConceptId, Concept]:
    """Read local concepts. Of edits that were made apart and then merged, the latest stands, with all synonyms."""
    concepts = {}
    for id_, versions in grouped((entry.subject, entry) for entry in standing(list(entries))).items():
        values = [entry.value for entry in sorted(versions, key=lambda e: (e.at, e.id), reverse=True)]
        synonyms = [text for value in values for text in value.get("synonyms", ())]
        concepts[id_] = stored_concept(id_, values[0] | {"synonyms": synonyms})
    return concepts
