"""Another vocabulary borrows the starter's ambiguous terms, so that importing one keeps the highlights."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

import polars as pl

from wsd_desk.records import Concept, ConceptId, Name, Relation
from wsd_desk.vocabulary.about import STARTER_SOURCE, ConceptEntry
from wsd_desk.vocabulary.build.builder import Builder
from wsd_desk.vocabulary.store import Vocabulary
from wsd_desk.vocabulary.terms import key_of, term_of

_CUI = re.compile(r"C\d{7}")
_MAX_GENERAL_CONCEPTS = 1_000_000  # a larger vocabulary has its own concept for most local senses


def borrow(builder: Builder, starter: Vocabulary) -> list[ConceptId]:
    """Add the starter's terms as names of the concepts that the builder has, and return the senses added.

    A sense that the vocabulary lacks comes along where the term would otherwise be left with one sense, and so
    look unambiguous. A general vocabulary, one that has most of the starter's senses, takes the rest too.
    """
    senses = {sense.id: sense for sense in starter.concepts_named_by(STARTER_SOURCE)}
    terms: dict[str, dict[ConceptId, str]] = defaultdict(dict)
    for sense in senses.values():
        for name in sense.names:
            if name.source == STARTER_SOURCE:
                terms[term_of(name.text)][sense.id] = name.text
    held = _counterparts(builder, starter, senses.values())
    uncoded = {sense.id: sense.name for sense in senses.values() if not sense.codes}
    own = _own_senses(builder, [*terms, *uncoded.values()])
    for sense_id, title in uncoded.items():  # such a sense has only its full name to go by
        named = own[term_of(title)]
        if len(named) == 1 and term_of(title) not in terms and not _are_cuis(sense_id, *named):
            held.setdefault(sense_id, *named)
    known = {sense_id for sense_id in senses if not sense_id.startswith("LOCAL:")}
    general = 2 * len(known & held.keys()) > len(known) and len(builder.ids()) < _MAX_GENERAL_CONCEPTS

    names, lacking = [], defaultdict(list)
    for term, spelled in terms.items():
        names += [(held[s], text, STARTER_SOURCE, -1) for s, text in spelled.items() if s in held]
        if general or len(own[term] | {held[s] for s in spelled if s in held}) == 1:
            for sense_id in spelled.keys() - held.keys():
                lacking[sense_id].append(spelled[sense_id])
    builder.add_rows(names=names)
    related = {sense_id: starter.related(sense_id) for sense_id in lacking}
    neighbours = {r.concept for relations in related.values() for r in relations} - senses.keys()
    held |= _counterparts(builder, starter, starter.concepts(neighbours).values())
    entries = []
    for sense_id, texts in sorted(lacking.items()):
        relations = tuple(Relation(r.kind, held.get(r.concept, r.concept)) for r in related[sense_id])
        minor = tuple(code for code in senses[sense_id].codes if starter.resolve(code) != (sense_id,))
        entries.append(ConceptEntry(_marked(senses[sense_id], texts), relations, minor))
    builder.add_entries(entries)
    return sorted(lacking)


def _marked(sense: Concept, terms: list[str]) -> Concept:
    synonyms = [name for name in sense.names if name.source != STARTER_SOURCE or name.text == sense.name]
    return replace(sense, names=(*synonyms, *(Name(text, STARTER_SOURCE) for text in terms)))


def _are_cuis(*concepts: ConceptId) -> bool:
    """Two CUIs are two concepts, even where they share a name or a code."""
    return all(map(_CUI.fullmatch, concepts))


def _counterparts(
    builder: Builder, starter: Vocabulary, concepts: Iterable[Concept]
) -> dict[ConceptId, ConceptId]:
    """Find the builder's concept for each of the starter's that it has, by id, by code or by a merger."""
    labels = {concept.id: (concept.id, *concept.codes) for concept in concepts}
    wanted = [label for group in labels.values() for label in group]
    ids = builder.ids()
    coded = pl.concat([rows.filter(pl.col("code").is_in(wanted)) for rows in builder.tables["codes"]])
    keyed = {key_of(concept): concept for concept in labels}
    retired = pl.col("merged") & pl.col("id").is_in(pl.Series(list(keyed), dtype=pl.UInt64).implode())
    merged = pl.concat([rows.filter(retired) for rows in builder.tables["retired"]])
    known = set(ids.filter(ids.is_in([*wanted, *merged["other"]])))
    bearers = dict(coded.sort("main", "id").select("code", "id").iter_rows())
    bearers |= {keyed[old]: new for old, new in merged.select("id", "other").iter_rows() if new in known}
    bearers |= {concept: concept for concept in known}

    def leads_to(concept: ConceptId, label: str) -> bool:
        """A code that stands mainly for another concept will do only in a vocabulary without CUIs."""
        return label in bearers and (starter.resolve(label) == (concept,) or not _are_cuis(bearers[label]))

    found = {c: next((bearers[x] for x in group if leads_to(c, x)), "") for c, group in labels.items()}
    return {concept: counterpart for concept, counterpart in found.items() if counterpart}


def _own_senses(builder: Builder, names: list[str]) -> dict[str, set[ConceptId]]:
    """Find, by term, the builder's concepts that bear one of these names or its plural."""
    spellings = [name.lower() + ending for name in names for ending in ("", "s", "es")]
    own = defaultdict(set)
    for rows in builder.tables["names"]:
        alike = rows.filter(pl.col("text").str.to_lowercase().is_in(spellings))
        for concept, text in alike.select("id", "text").iter_rows():
            own[term_of(text)].add(concept)
    return own
