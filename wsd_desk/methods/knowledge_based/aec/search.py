"""The senses' queries are run on a background's citations here, many at a time."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from wsd_desk.background.phrases import citations_by_phrase
from wsd_desk.iterables import chunks, grouped
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.knowledge_based.aec.query import (
    Phrase,
    Written,
    loosened,
    monosemous,
    phrases_of,
    relatives,
)
from wsd_desk.progress import Progress, silent
from wsd_desk.ragged import among, offsets, runs
from wsd_desk.records import ConceptId
from wsd_desk.text.tokens import words

Sense = tuple[str, ConceptId]
"""A query depends on the term as well as on the concept."""
_Hits = dict[Phrase, np.ndarray]
_TOGETHER = 1024  # senses, whose relatives have some ten thousand names
_FEW = 150  # citations, which are sooner read than searched
_SCRAMBLE = np.uint32(2654435761)  # odd, so that no two PMIDs get one place in the order
_NONE = np.empty(0, np.int32)


class Sample(NamedTuple):
    """These are the first of a query's hits in a fixed pseudo-random order, and the number of them all."""

    citations: np.ndarray
    hits: int
    quoted: bool  # false if the query found nothing until its quotes were dropped


def samples(
    knowledge: Knowledge, senses: Sequence[Sense], size: int, progress: Progress = silent
) -> list[Sample]:
    """Return a sample of the citations that match each sense. The newest alone would share their topics of the day."""
    index = knowledge.background.index
    assert index is not None
    found: dict[Sense, Sample] = {}
    nodes = {concept: relatives(knowledge.vocabulary, concept) for concept in {c for _, c in senses}}
    # Senses with the same first relative have many names in common.
    for some in chunks(sorted(set(senses), key=lambda sense: nodes[sense[1]][1::-1]), _TOGETHER):
        progress("Searching for the citations of senses", len(found), len(senses))
        search = _Search(knowledge, some, nodes)
        for sense in some:
            hits, quoted = search.hits(*sense)
            order = np.argsort(index.pmids.take(hits).astype(np.uint32) * _SCRAMBLE)
            found[sense] = Sample(hits.take(order[:size]), len(hits), quoted)
        del search  # before the next is made
        index.release()
    return [found[sense] for sense in senses]


class _Search:
    """This looks up at once all the phrases that some senses' queries may find, and then answers the queries.

    Only a phrase that would add a citation is checked for being monosemous, since that takes longest.
    """

    def __init__(self, knowledge: Knowledge, senses: list[Sense], nodes: dict[ConceptId, list[int]]) -> None:
        assert knowledge.background.index is not None
        self._background, self._index = knowledge.background, knowledge.background.index
        self._excluded, self._senses = knowledge.excluded_citations, cache(knowledge.vocabulary.senses)
        self._terms = {term: tuple(words(term)) for term, _ in senses}
        self._quoted = self._looked_up(set(self._terms.values()))
        self._with_term = self._quoted | self._loose({own for own in self._terms.values() if len(own) > 1})
        # The names of related concepts only count beside the term.
        concepts = {concept for _, concept in senses}
        beside = {concept for term, concept in senses if self._terms[term] in self._with_term}
        needed = {node for c in concepts for node in nodes[c][: None if c in beside else 1]}
        names = {node: knowledge.vocabulary.names_at(node) for node in sorted(needed)}
        self._synonyms = {c: phrases_of([names[node] for node in nodes[c][:1]]) for c in concepts}
        self._related = dict.fromkeys(concepts, Written())
        for concept in beside:
            self._related[concept] = phrases_of(
                [names[n] for n in nodes[concept][1:]], self._synonyms[concept]
            )
        possible = {
            own: self._possible(set(chain(*map(self._related.__getitem__, theirs))), self._quoted[own])
            for own, theirs in grouped((self._terms[term], concept) for term, concept in senses).items()
            if own in self._quoted
        }
        self._quoted |= self._looked_up(set(chain(*self._synonyms.values(), *possible.values())))
        self._beside = {own: self._meeting(phrases, self._quoted[own]) for own, phrases in possible.items()}

    def hits(self, term: str, concept: ConceptId) -> tuple[np.ndarray, bool]:
        """Return the citations that match a sense's query, and whether it kept its quotes to find any."""
        own = self._terms[term]
        hits = self._matching(
            own, concept, self._quoted, self._beside.get(own, {}), self._quoted.get(own, _NONE)
        )
        if len(hits):
            return hits, True
        with_term = self._with_term.get(own, _NONE)
        related = self._possible(self._related[concept], with_term, loosely=True) if len(with_term) else []
        alone, beside = self._loose(self._synonyms[concept]), self._loose(related, with_term)
        return self._matching(own, concept, alone, beside, with_term), False

    def _matching(
        self, term: Phrase, concept: ConceptId, alone: _Hits, beside: _Hits, with_term: np.ndarray
    ) -> np.ndarray:
        def of(written: Written, hits: _Hits) -> list[np.ndarray]:
            return [
                hits[each]
                for each in monosemous(self._senses, written, filter(hits.__contains__, written), term)
            ]

        found = of(self._synonyms[concept], alone)
        if related := of(self._related[concept], beside):
            found.append(among(np.concatenate(related), with_term))
        distinct = runs(np.sort(np.concatenate(found)))[0] if found else _NONE
        return among(distinct, self._excluded, present=False)

    def _looked_up(self, phrases: Iterable[Phrase]) -> _Hits:
        listed = list(phrases)
        return {listed[n]: hits for n, hits in citations_by_phrase(self._background, listed).items()}

    def _possible(
        self, phrases: Collection[Phrase], citations: np.ndarray, loosely: bool = False
    ) -> list[Phrase]:
        """If the citations are few, leave out the phrases with a word that none of them has."""
        if len(citations) > _FEW or not phrases:
            return list(phrases)
        asked = list(map(loosened, phrases)) if loosely else phrases
        used = np.zeros(self._background.size + 1, bool)
        used[self._index.gather(citations)[0]], used[-1] = True, False
        present = used[self._background.word_ids(list(chain.from_iterable(asked)))]
        whole = np.logical_and.reduceat(present, offsets(list(map(len, asked)))[:-1])
        return list(compress(phrases, whole.tolist()))

    def _meeting(self, phrases: list[Phrase], citations: np.ndarray) -> _Hits:
        """Return all the hits of each phrase that stands in any of some citations."""
        if not (found := {phrase: self._quoted[phrase] for phrase in phrases if phrase in self._quoted}):
            return found
        hits = np.concatenate(list(found.values()))
        inside = citations.take(citations.searchsorted(hits), mode="clip") == hits
        meets = np.logical_or.reduceat(inside, offsets(list(map(len, found.values())))[:-1])
        return dict(compress(found.items(), meets.tolist()))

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
        if len(citations) * _FEW < self._background.word_counts[word]:
            tokens, lengths = self._index.gather(citations)
            return citations[runs(lengths.cumsum().searchsorted((tokens == word).nonzero()[0], "right"))[0]]
        places, starts = self._index.positions([word]), self._index.starts
        return citations[places.searchsorted(starts[citations]) < places.searchsorted(starts[citations + 1])]
