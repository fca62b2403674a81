"""Combined concepts merge on their id, and one that is known by a code joins the CUI that has it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import polars as pl

from wsd_desk.progress import Progress
from wsd_desk.records import ConceptId, Relation
from wsd_desk.vocabulary.about import About, ConceptEntry
from wsd_desk.vocabulary.build.builder import Builder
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


def add_combined(builder: Builder, parts: Sequence[Vocabulary], progress: Progress) -> None:
    """Add the parts' concepts, and what they record of retired ones."""
    builder.add_entries(combined_entries(parts, progress))
    for part in parts:
        keys, nodes, merged = (part.arrays[f"retired_{name}"] for name in ("keys", "nodes", "is_merged"))
        heirs = [part.numbering.id(node) if node >= 0 else "" for node in nodes.tolist()]
        builder.add("retired", pl.DataFrame({"id": keys, "merged": merged, "other": heirs}))


def combined_entries(parts: Sequence[Vocabulary], progress: Progress) -> Iterator[ConceptEntry]:
    """Yield the parts' concepts. The first vocabulary that has a concept gives its preferred name."""

    @cache
    def merged(concept: ConceptId) -> ConceptId:
        cuis = {cui for part in parts for cui in part.resolve(concept) if ":" not in cui}
        return cuis.pop() if len(cuis) == 1 else concept

    def id_of(concept: ConceptId) -> ConceptId:
        return merged(concept) if ":" in concept else concept

    for part in parts:
        borrowed = set(part.arrays.header["borrowed"])  # the result borrows what it lacks as a whole
        for done, concept in enumerate(part):
            if done % 1000 == 0:
                progress(f"Reading {part.info.name}", done, len(part.numbering))
            if concept.id in borrowed:
                continue
            minor = tuple(code for code in concept.codes if concept.id not in part.resolve(code))
            relations = tuple(Relation(r.kind, id_of(r.concept)) for r in part.related(concept.id))
            yield ConceptEntry(replace(concept, id=id_of(concept.id)), relations, minor)
