"""The senses' queries are run on a background's citations here, many at a time."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np

from wsd_desk.background.phrases import citations_by_phrase
from wsd_desk.iterables import chunks
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.aec.query import (
    Names,
    Phrase,
    is_monosemous,
    loosened,
    names_of,
    query_of,
    relatives,
)
from wsd_desk.ragged import among, runs
from wsd_desk.records import ConceptId
from wsd_desk.text.tokens import words

Sense = tuple[str, ConceptId]
"""A query depends on the term as well as on the concept."""
_Hits = dict[Phrase, np.ndarray]
_TOGETHER = 256  # senses, whose relatives have some thousands of names
_SCRAMBLE = np.uint32(2654435761)  # odd, so that no two PMIDs get one place in the order
_NONE = np.empty(0, np.int32)


class Sample(NamedTuple):
    """These are the first of a query's hits in a fixed pseudo-random order, and the number of them all."""

    citations: np.ndarray
    hits: int
    quoted: bool  # false if the query found nothing until its quotes were dropped


def samples(knowledge: Knowledge, senses: Sequence[Sense], size: int) -> list[Sample]:
    """Return a sample of the citations that match each sense. The newest alone would share their topics of the day."""
    index, found = knowledge.background.index, {}
    assert index is not None
    nodes = {sense: relatives(knowledge.vocabulary, sense[1]) for sense in senses}
    # Senses with the same first relative have many names in common.
    for some in chunks(sorted(nodes, key=lambda sense: nodes[sense][1::-1]), _TOGETHER):
        search = _Search(knowledge, {term for term, _ in some}, {n for sense in some for n in nodes[sense]})
        for sense in some:
            hits, quoted = search.hits(sense[0], nodes[sense])
            order = np.argsort(index.pmids.take(hits).astype(np.uint32) * _SCRAMBLE)
            found[sense] = Sample(hits.take(order[:size]), len(hits), quoted)
    return [found[sense] for sense in senses]


class _Search:
    """This looks up some terms and all the names of some concepts at once, and then answers their queries."""

    def __init__(self, knowledge: Knowledge, terms: Iterable[str], nodes: Iterable[int]) -> None:
        self._background, self._excluded = knowledge.background, knowledge.excluded_citations
        self._monosemous = cache(partial(is_monosemous, knowledge.vocabulary))
        self._names = {node: names_of(knowledge.vocabulary, node) for node in sorted(nodes)}
        self._terms = {term: tuple(words(term)) for term in terms}
        self._quoted = self._looked_up({*self._terms.values(), *_phrases(self._names.values())})
        assert knowledge.background.index is not None
        self._index = index = knowledge.background.index
        self._places = lru_cache(maxsize=64)(lambda word: index.positions([word]))

    def hits(self, term: str, nodes: list[int]) -> tuple[np.ndarray, bool]:
        """Return the citations that match a sense's query, and whether it kept its quotes to find any."""
        own, names = self._terms[term], [self._names[node] for node in nodes]
        beside = self._quoted if own in self._quoted else {}
        hits = self._matching(own, names, self._quoted, beside, self._quoted.get(own, _NONE))
        if len(hits):
            return hits, True
        with_term = self._loose([own]).get(own, _NONE)
        beside = self._loose(_phrases(names[1:]), with_term) if len(with_term) else {}
        return self._matching(own, names, self._loose(_phrases(names[:1])), beside, with_term), False

    def _matching(
        self, term: Phrase, names: list[Names], alone: _Hits, beside: _Hits, with_term: np.ndarray
    ) -> np.ndarray:
        query = query_of(self._monosemous, term, names, (alone, beside))
        related = np.concatenate([_NONE, *(beside[phrase] for phrase in query.related if phrase in beside)])
        synonyms = (alone[phrase] for phrase in query.synonyms if phrase in alone)
        found, _ = runs(np.sort(np.concatenate([among(related, with_term), *synonyms])))
        return among(found, self._excluded, present=False)

    def _looked_up(self, phrases: Iterable[Phrase]) -> _Hits:
        listed = list(phrases)
        return {listed[n]: hits for n, hits in citations_by_phrase(self._background, listed).items()}

    def _loose(self, phrases: Iterable[Phrase], within: np.ndarray | None = None) -> _Hits:
        """Return the citations that have all the words of each phrase anywhere."""
        found = {}
        for phrase in phrases:
            ids, hits = sorted(self._background.word_ids(loosened(phrase)).tolist()), within
            while ids and ids[0] >= 0 and (hits is None or len(hits)):
                hits = self._having(ids.pop(), hits)
                if not ids and len(hits):
                    found[phrase] = hits
        return found

    def _having(self, word: int, citations: np.ndarray | None) -> np.ndarray:
        if citations is None:
            return self._index.phrase([word]).astype(np.int32)
        places, starts = self._places(word), self._index.starts
        return citations[places.searchsorted(starts[citations]) < places.searchsorted(starts[citations + 1])]


def _phrases(concepts: Iterable[Names]) -> set[Phrase]:
    return {phrase for names in concepts for phrase, _ in chain(*names)}
