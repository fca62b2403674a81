"""This module reads what the references say of a mention, in the vocabulary's ids and without its own document."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache, cached

from wsd_desk.iterables import grouped
from wsd_desk.linking.reference import Reference, Use, form_of, long_term, written_term
from wsd_desk.methods.fused.learned.contexts import sides_of
from wsd_desk.methods.fused.learned.counts import SenseCounts
from wsd_desk.methods.fused.topics import topic
from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.records import ConceptId, Document, Mention

CONTEXT_FEATURES = ("reference left", "reference right", "reference subject")
_SAMPLE = 100  # of a reference's concepts, which show whether its ids are the vocabulary's
_MIN_SHARED = 0.05
_PSEUDO_DOCUMENTS = 1.5
_MAX_SUBJECTS = 1024  # senses, whose subjects are remembered


class Lookup(NamedTuple):
    """A mention is looked up by its term and, if the text defines it, by its form and its long form's term."""

    term: str
    long: str
    form: int | None
    candidates: tuple[ConceptId, ...]
    """Of a reference whose ids are not the vocabulary's, only the labels that name one of these count."""


class ReferenceGold:
    """This joins several references. A document that two of them hold counts once."""

    def __init__(self, knowledge: Knowledge, references: Sequence[Reference]) -> None:
        self._knowledge, self._references = knowledge, [each for each in references if len(each)]
        self.names = [reference.name for reference in self._references]
        self._translated = lru_cache(maxsize=1 << 15)(self._translate)
        self.counts = lru_cache(maxsize=1 << 11)(self._count)
        self._documents_with = lru_cache(maxsize=1 << 12)(self._read_documents_with)
        self._sides = lru_cache(maxsize=1 << 10)(self._read_sides)
        self._subject = lru_cache(maxsize=1 << 11)(self._sum_topics)
        self._shares = lru_cache(maxsize=1 << 10)(self._read_shares)
        self._subjects = cached(LRUCache[tuple, np.ndarray](_MAX_SUBJECTS, _room))(self._read_subjects)
        self._topics = lru_cache(maxsize=None)(self._read_topics)
        self._native = list(map(self._shares_ids, self._references))
        self.applies = any(self._native)
        self._held = frozenset[str]().union(*(each.labels.keys for each in self._references))
        self._all_native = all(self._native)
        self._own: dict[tuple[str, str], frozenset[str]] = {}

    def entry(self, mention: Mention) -> Lookup:
        long, candidates = long_term(mention), () if self._all_native else tuple(sorted(mention.candidates))
        return Lookup(written_term(mention), long, form_of(mention) if long else None, candidates)

    def keys(self, document: Document) -> frozenset[str]:
        """Return the keys of the references' documents that are this one."""
        if (found := self._own.get((document.hash, document.id))) is None:
            if len(self._own) > 100_000:
                self._own.clear()
            found = self._held & set().union(*(each.keys_of(document) for each in self._references))
            self._own[document.hash, document.id] = found
        return found

    def holding(self, documents: Iterable[Document]) -> frozenset[str]:
        return frozenset[str]().union(*map(self.keys, documents))

    def popularity(self, concept: ConceptId, own: frozenset[str]) -> int:
        """Count the documents that give any term this concept."""
        documents = self._documents_with(concept)
        return len(documents) - len(documents.keys() & own) if own else len(documents)

    def context_features(
        self, mention: Mention, subject: np.ndarray, senses: tuple[ConceptId, ...]
    ) -> np.ndarray:
        """Return the `CONTEXT_FEATURES` by sense: what its neighbours and its documents' subjects have in common."""
        own, entry = self.keys(mention.document), self.entry(mention)
        sides = [[0.0] * len(senses)] * 2
        if shares := self._shares(entry, senses, own):
            beside = zip(*sides_of(mention), strict=True)
            sides = [self._alike(entry, senses, shares, own, *each) for each in enumerate(beside)]
        return np.array([*sides, self._subjects(senses, own) @ subject]).T

    def _alike(
        self,
        entry: Lookup,
        senses: Sequence[ConceptId],
        shares: list[float],
        own: frozenset[str],
        side: int,
        words: Sequence[int],
    ) -> list[float]:
        """Return the log of how much more than its share each sense has of the labels with these words on a side."""
        by_side, found, alike = self._sides(entry), sorted(set(words)), dict.fromkeys(senses, 0.0)
        for word in found:
            for document, concept, weight in by_side.get((side, word), ()):
                if concept in alike and document not in own:
                    alike[concept] += weight
        votes = [weight / len(found) ** 0.5 for weight in alike.values()]
        total = sum(votes) + _PSEUDO_DOCUMENTS
        return [
            log((vote / share + _PSEUDO_DOCUMENTS) / total) for vote, share in zip(votes, shares, strict=True)
        ]

    def _read_shares(self, entry: Lookup, senses: Sequence[ConceptId], own: frozenset[str]) -> list[float]:
        """Return each sense's share of the documents, or nothing if fewer than two senses have any."""
        counts = [tally.documents for tally in self.counts(entry).tallies(senses, 0, own)]
        total = sum(counts) + 0.3 * len(counts)
        return [(count + 0.3) / total for count in counts] if sum(map(bool, counts)) > 1 else []

    def _read_subjects(self, senses: Sequence[ConceptId], own: frozenset[str]) -> np.ndarray:
        return 5 * np.array([self.subject(sense, own) for sense in senses])

    def subject(self, concept: ConceptId, own: frozenset[str]) -> np.ndarray:
        """Return the mean topic vector of the documents that give any term this concept, shrunk if they are few."""
        if not (count := self.popularity(concept, own)):
            return np.zeros(len(self._knowledge.background.topic_mean))
        documents, summed = self._documents_with(concept), self._subject(concept)
        for number, at in (documents[key] for key in own if key in documents):
            summed = summed - self._topics(number)[at]
        return summed / (count + 0.5)

    def _uses(self, entry: Lookup) -> list[Use]:
        term, long, form, candidates = entry
        uses = []
        for native, reference in zip(self._native, self._references, strict=True):
            found = [use for use in reference.uses(term, self._translated) if form in (None, use.form)]
            if form is not None:
                found += [use._replace(form=form) for use in reference.uses(long, self._translated)]
            uses += [use for use in found if native or use.concept in candidates]
        return uses

    def _translate(self, concept: ConceptId) -> ConceptId:
        found = self._knowledge.vocabulary.resolve(concept)
        return found[0] if len(found) == 1 else concept

    def _shares_ids(self, reference: Reference) -> bool:
        """Tell whether a reference's ids mean anything here, or would only seem to be other senses."""
        concepts = reference.labels.concept_ids
        sample = concepts[:: 1 + len(concepts) // _SAMPLE]
        known = sum(
            bool(self._knowledge.vocabulary.resolve(id_) or self._knowledge.defined(id_)) for id_ in sample
        )
        return known >= _MIN_SHARED * len(sample)

    def _count(self, entry: Lookup) -> SenseCounts:
        return SenseCounts(use[:3] for use in self._uses(entry))

    def _read_sides(self, entry: Lookup) -> dict[tuple[int, int], list[tuple[str, ConceptId, float]]]:
        """Index the term's documents by the words on each side. One that has many counts less for each."""
        uses = self._uses(entry)
        found = grouped(
            ((side, use.document, use.concept), word) for use in uses for side, word in enumerate(use[3:])
        )
        return grouped(
            ((side, word), (document, concept, len(set(beside)) ** -0.5))
            for (side, document, concept), beside in found.items()
            for word in set(beside)
        )

    def _read_documents_with(self, concept: ConceptId) -> dict[str, tuple[int, int]]:
        return {
            key: (number, row)
            for number, reference in enumerate(self._references)
            for key, row in reference.documents_with(concept).items()
        }

    def _sum_topics(self, concept: ConceptId) -> np.ndarray:
        rows = grouped(self._documents_with(concept).values())
        return np.sum([self._topics(number)[at].sum(0, np.float64) for number, at in rows.items()], 0)

    def _read_topics(self, number: int) -> np.ndarray:
        """Return the topic vector of each document of a reference, by this background."""
        background, (words, starts, positions) = (
            self._knowledge.background,
            self._references[number].subjects(),
        )
        ids = background.word_ids(words)
        idf = np.where(ids < 0, 0, background.idf[ids]).astype(np.float32)
        bags = np.split(positions, starts[1:-1])
        return np.array([topic(background, background.topics_of(ids[bag]), idf[bag]) for bag in bags])


def _room(subjects: np.ndarray) -> int:
    return min(len(subjects), _MAX_SUBJECTS)
