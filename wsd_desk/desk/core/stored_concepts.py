"""The concepts that a project holds itself are read here: local ones, and those that a split carried along."""

from collections.abc import Iterable, Mapping
from typing import Any

from wsd_desk.iterables import grouped
from wsd_desk.project.entries import Entry, standing
from wsd_desk.records import Concept, ConceptId, Definition, Name, SemanticType

LOCAL = "LOCAL"
WITHHELD = {
    "restricted": Definition("Definition withheld, since its source is restricted."),
    "not sent": Definition("Definition withheld by the lead."),
    "unknown": Definition("No definition came with this file."),
}
"""A carried concept whose definition stayed with the lead says why, in the definition's place."""


def stored_concept(id_: ConceptId, value: Mapping[str, Any]) -> Concept:
    name, synonyms = value["name"], value.get("synonyms", ())
    own = tuple(Name(text, LOCAL) for text in dict.fromkeys([name, *synonyms])) if synonyms else ()
    why = WITHHELD.get(value.get("withheld", ""))
    return Concept(
        id_,
        name,
        own or tuple(map(Name, value.get("names", ()))),
        (why,) if why else tuple(Definition(**definition) for definition in value.get("definitions", ())),
        tuple(SemanticType(**type_) for type_ in value.get("types", ())),
    )


def carried_concept(id_: ConceptId, value: Mapping[str, Any]) -> Concept:
    """Read a carried concept. Format 1 carried no names, and did not say whether there was a definition."""
    unknown = "names" not in value and not value.get("definitions")
    return stored_concept(id_, {**value, "withheld": "unknown"} if unknown else value)


def carried_senses(carried: Mapping[ConceptId, Mapping[str, Any]], term: str) -> list[ConceptId]:
    """List the carried concepts that have a name for this term."""
    return [id_ for id_, value in sorted(carried.items()) if term in value.get("terms", ())]


def local_concepts(entries: Iterable[Entry]) -> dict[ConceptId, Concept]:
    """Read local concepts. Of edits that were made apart and then merged, the latest stands, with all synonyms."""
    concepts = {}
    for id_, versions in grouped((entry.subject, entry) for entry in standing(list(entries))).items():
        values = [entry.value for entry in sorted(versions, key=lambda e: (e.at, e.id), reverse=True)]
        synonyms = [text for value in values for text in value.get("synonyms", ())]
        concepts[id_] = stored_concept(id_, values[0] | {"synonyms": synonyms})
    return concepts
