"""A sense's classifier is trained on citations from a background, or on those that PubMed gave."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wsd_desk.background import WordCounts
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.aec.kept import Retrieved
from wsd_desk.methods.knowledge_based.aec.prepared import CITATIONS, sampled
from wsd_desk.methods.knowledge_based.aec.query import query_for
from wsd_desk.methods.knowledge_based.aec.search import Sample
from wsd_desk.ragged import runs
from wsd_desk.records import ConceptId, Document
from wsd_desk.text.tokens import words


def kind_for(term: str) -> str:
    """Return the kind under which the starter keeps a sense's counts. Its query depends on the term."""
    return f"aec {' '.join(words(term))}"


@dataclass(frozen=True, slots=True)
class TrainingCitations:
    """These are one sense's citations. `hits` is None if only counts were kept. `listed` gives PMIDs and titles."""

    source: str
    counts: WordCounts
    hits: int | None
    query: Callable[[], str]
    listed: Callable[[], list[tuple[str, str]]] = list
    without: Callable[[Document], TrainingCitations | None] = lambda document: None
    """If the document is among the citations, this gives them without it."""


def from_index(
    knowledge: Knowledge, term: str, concept: ConceptId, limit: int = CITATIONS, sample: Sample | None = None
) -> TrainingCitations:
    """Return a fixed sample of the citations that match, which is searched for unless it is given."""
    index = knowledge.background.index
    assert index is not None
    shuffled, hits, quoted = sample or sampled(knowledge, [(term, concept)], limit)[0]

    def query() -> str:
        return str(query_for(knowledge.vocabulary, term, concept).attempts()[0 if quoted else -1])

    def first_of(ordered: np.ndarray, found: int) -> TrainingCitations:
        chosen = ordered[:limit]

        def listed() -> list[tuple[str, str]]:
            return [(str(index.pmids[number]), index.title(number)) for number in chosen]

        def without(document: Document) -> TrainingCitations | None:
            own = [number for number in knowledge.own_citations(document) if number in ordered]
            return first_of(ordered[~np.isin(ordered, own)], found - len(own)) if own else None

        counts = _content(knowledge, index.summed(chosen))
        return TrainingCitations("the background", counts, found, query, listed, without)

    return first_of(shuffled, hits)


def from_counts(knowledge: Knowledge, term: str, concept: ConceptId) -> TrainingCitations | None:
    counts = knowledge.background.sense(concept, kind_for(term))
    if counts is None:
        return None
    return TrainingCitations(
        "the starter", counts, None, lambda: str(query_for(knowledge.vocabulary, term, concept))
    )


def from_pubmed(knowledge: Knowledge, retrieved: Retrieved, limit: int) -> TrainingCitations:
    chosen = [citation for citation in retrieved.citations if citation[0] not in knowledge.excluded][:limit]
    ids = knowledge.background.word_ids(words(" ".join(text for _, _, text in chosen)))
    counts = _content(knowledge, WordCounts(*runs(np.sort(ids[ids >= 0])), len(chosen)))
    listed = [(pmid, title) for pmid, title, _ in chosen]

    def without(document: Document) -> TrainingCitations | None:
        if not any(pmid == document.id or text == document.text for pmid, _, text in chosen):
            return None
        others = [c for c in retrieved.citations if c[0] != document.id and c[2] != document.text]
        return from_pubmed(knowledge, retrieved._replace(citations=others), limit)

    return TrainingCitations(
        "PubMed", counts, retrieved.hits, lambda: retrieved.query, lambda: listed, without
    )


def _content(knowledge: Knowledge, found: WordCounts) -> WordCounts:
    wanted = knowledge.background.content[found.ids]
    return WordCounts(found.ids[wanted], found.counts[wanted].astype(np.float32), found.citations)
