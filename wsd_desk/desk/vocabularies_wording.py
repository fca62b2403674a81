"""A vocabulary and its concepts in words, for both the window and the command line."""

from collections import defaultdict
from dataclasses import dataclass

from wsd_desk.records import Concept, ConceptId
from wsd_desk.vocabulary import Info, Source, Vocabulary
from wsd_desk.vocabulary.about import MINED_SOURCE, STARTER_SOURCE

_RESTRICTIONS = {
    0: "",
    1: "no translations or derivative works",
    2: "research only; no derivative works",
    3: "internal research only; not to be passed on",
    4: "use in the United States only",
    9: "SNOMED CT affiliate licence",
}
_OWN_SOURCES = {
    STARTER_SOURCE: "The starter's ambiguous terms",
    MINED_SOURCE: "Short forms mined from a background",
}
_RELATIVES = {"Parents": ("PAR", "RB"), "Children": ("CHD", "RN"), "Related": ("RO", "RQ", "RL", "RU", "SY")}
_SHOWN = 50


@dataclass(frozen=True, slots=True)
class Relatives:
    """The first few of a concept's parents, children or other related concepts."""

    heading: str
    concepts: tuple[Concept, ...]
    total: int


def contents(info: Info) -> str:
    borrowed = f", and {info.borrowed:,} senses from the starter" if info.borrowed else ""
    return (
        f"{info.concepts:,} concepts{borrowed}; {info.names:,} names; {info.defined:,} concepts with a "
        f"definition; {info.relations:,} related pairs"
    )


def source_title(source: Source) -> str:
    return source.name or _OWN_SOURCES.get(source.id, "")


def restriction(source: Source) -> str:
    terms = _RESTRICTIONS.get(source.restriction, "see the licence")
    return f"level {source.restriction}" + (f": {terms}" if terms else "")


def synonyms(concept: Concept) -> dict[str, list[str]]:
    """Each distinct name with the sources that give it."""
    sources: dict[str, list[str]] = defaultdict(list)
    for name in concept.names:
        sources[name.text] += [name.source] if name.source else []
    return dict(sources)


def relatives(vocabulary: Vocabulary, concept: ConceptId) -> list[Relatives]:
    """Parents, children and the rest. A hub has many thousands, so only the first are read."""
    found = []
    for heading, kinds in _RELATIVES.items():
        nodes = vocabulary.neighbours(concept, kinds)
        shown = sorted(map(vocabulary.concept_at, nodes[:_SHOWN].tolist()), key=lambda c: c.name.casefold())
        found += [Relatives(heading, tuple(shown), len(nodes))] if shown else []
    return found
