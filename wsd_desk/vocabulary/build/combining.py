"""Several vocabularies as one. Concepts merge on their id, and one known by a code joins the CUI that has it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from wsd_desk.progress import Progress
from wsd_desk.records import ConceptId, Relation
from wsd_desk.vocabulary.about import About
from wsd_desk.vocabulary.build.entries import Entry
from wsd_desk.vocabulary.store import Vocabulary


def combined_about(name: str, parts: Sequence[Vocabulary]) -> About:
    infos = [part.info for part in parts]
    strictest = sorted((s for info in infos for s in info.sources), key=lambda s: (s.restriction, s.name))
    return About(
        name,
        " + ".join(dict.fromkeys(info.release for info in infos if info.release)),
        tuple(source for _, source in sorted({source.id: source for source in strictest}.items())),
        "\n\n".join(dict.fromkeys(info.notice for info in infos if info.notice)),
        any(info.umls for info in infos),
    )


def combined_entries(parts: Sequence[Vocabulary], progress: Progress) -> Iterator[Entry]:
    """The first vocabulary that has a concept gives its preferred name."""

    @cache
    def merged(concept: ConceptId) -> ConceptId:
        cuis = {cui for part in parts for cui in part.resolve(concept) if ":" not in cui}
        return cuis.pop() if len(cuis) == 1 else concept

    def id_of(concept: ConceptId) -> ConceptId:
        return merged(concept) if ":" in concept else concept

    for part in parts:
        for done, concept in enumerate(part):
            if done % 1000 == 0:
                progress(f"Reading {part.info.name}", done, len(part.numbering))
            relations = tuple(Relation(r.kind, id_of(r.concept)) for r in part.related(concept.id))
            yield Entry(replace(concept, id=id_of(concept.id)), relations)
