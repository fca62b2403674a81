"""The lexicon remembers which concepts gold gave to each string."""

import threading
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from heapq import nlargest
from typing import Generic, NamedTuple, TypeVar

from wsd_desk.iterables import grouped
from wsd_desk.linking.wording import wording_of
from wsd_desk.linking.words import phrase
from wsd_desk.records import ConceptId, GoldDocument, Label, Mention, Span
from wsd_desk.vocabulary.near import NameIndex

K = TypeVar("K", bound=Hashable)

_MIN_SEGMENT = 200  # terms


class _Tally(Generic[K]):
    """This counts the documents in which each key has each value, and keeps values in order of first use."""

    def __init__(self) -> None:
        self.counts: dict[K, dict[str, int]] = {}
        self.by_document: dict[str, dict[K, tuple[str, ...]]] = {}

    def replace(self, document: str, pairs: Iterable[tuple[K, str]]) -> None:
        old = self.by_document.pop(document, {})
        if new := {key: tuple(values) for key, values in grouped(dict.fromkeys(pairs)).items()}:
            self.by_document[document] = new
        # The new are counted first, so that a value which stays keeps its place.
        for change, values_by_key, others in ((1, new, old), (-1, old, new)):
            for key, values in values_by_key.items():
                if values == others.get(key):
                    continue
                counts = self.counts.setdefault(key, {})
                for value in values:
                    counts[value] = counts.get(value, 0) + change
                    if not counts[value]:
                        del counts[value]
                if not counts:
                    del self.counts[key]

    def own(self, key: K, document: str) -> tuple[str, ...]:
        return values.get(key, ()) if (values := self.by_document.get(document)) else ()

    def of(self, key: K, without: str = "") -> dict[str, int]:
        counts = dict(self.counts.get(key, ()))
        for value in self.own(key, without):
            counts[value] -= 1
            if not counts[value]:
                del counts[value]
        return counts


class _TermIndex:
    """This finds like terms among ever more. It keeps several indexes, so that a new term rebuilds a small one."""

    def __init__(self) -> None:
        self._terms: list[str] = []
        self._known: set[str] = set()
        self._segments: list[tuple[int, int, Callable[[str, int], Sequence[tuple[int, float]]]]] = []
        self._building = threading.Lock()

    def add(self, terms: Iterable[str]) -> None:
        self._terms += (new := [term for term in dict.fromkeys(terms) if term not in self._known])
        self._known.update(new)

    def nearest(self, text: str, limit: int) -> list[str]:
        with self._building:
            segments, end = self._segments, len(self._terms)
            if (start := segments[-1][1] if segments else 0) < end:
                while segments and start - segments[-1][0] <= max(_MIN_SEGMENT, end - start):
                    start = segments.pop()[0]
                segments.append((start, end, lru_cache(2048)(NameIndex.of(self._terms[start:end]).nearest)))
            segments = segments.copy()
        return [self._terms[start + at] for start, _, search in segments for at, _ in search(text, limit)]


class _Said(NamedTuple):
    """This is all that a label teaches. The mention's own term comes first."""

    terms: tuple[str, ...]
    concepts: tuple[ConceptId, ...]
    entity_type: str

    @classmethod
    def of(cls, label: Label) -> "_Said":
        return cls(wording_of(label.mention).terms, label.concepts, label.mention.entity_type)


class GoldUse(NamedTuple):
    """This says in how many documents gold uses a concept, and for which terms."""

    documents: int
    terms: tuple[str, ...]


class Consistency(NamedTuple):
    """Of the terms that have gold in several documents, so many have `kept` the same concepts in all of them."""

    kept: int
    varied: int


class GoldLexicon:
    """This follows gold a document at a time, so that any one document can be left out of an answer.

    `without` is always a document's hash. One thread may read while another updates. `version` changes with
    every update.
    """

    def __init__(self, documents: Iterable[GoldDocument] = ()) -> None:
        self.version = 0
        self._counted: tuple[object, ...] = ()  # what the last update gave the tallies
        self._last = "", 0  # the document that changed last, and the version before it began to
        self._lock = threading.Lock()
        self._decided: dict[str, frozenset[tuple[Span, ...]]] = {}
        self._senses: _Tally[str] = _Tally()
        self._terms: _Tally[ConceptId] = _Tally()  # the term "" counts every use
        self._types: _Tally[tuple[str, ConceptId]] = _Tally()
        self._heads: _Tally[str] = _Tally()
        self._answers: _Tally[str] = _Tally()  # all a term's concepts in a document are one answer
        self._consistent: Counter[bool] = Counter()
        self._index = _TermIndex()
        self._worded: dict[int, tuple[Label, _Said]] = {}
        for document in documents:
            self.update(document)

    def __len__(self) -> int:
        return len(self._decided)

    def __contains__(self, document: str) -> bool:
        return document in self._decided

    def update(self, gold: GoldDocument) -> None:
        """Take a document's gold in place of what was known of it."""
        known = self._worded  # a full text comes again after each decision, with the same labels but one
        worded = {id(label): known.get(id(label)) or (label, _Said.of(label)) for label in gold.labels}
        self._worded = worded
        said = dict.fromkeys([each for _, each in worded.values()])
        pairs = dict.fromkeys([(term, c) for each in said for term in each.terms for c in each.concepts])
        decided = frozenset([label.mention.spans for label in gold.labels])
        self._replace(gold.document.hash, decided, pairs, list(_entity_types(said)))

    def remove(self, document: str) -> None:
        """Forget the document that has this hash."""
        self._replace(document, frozenset(), [], [])

    @property
    def versions(self) -> tuple[int, int]:
        """These are the values that `version_without` can now have."""
        return self._last[1], self.version

    def version_without(self, document: str) -> int:
        """Return a version that changes with every update of the other documents."""
        with self._lock:
            return self._last[1] if self._last[0] == document else self.version

    def senses(self, term: str, without: str = "") -> Mapping[ConceptId, int]:
        """Count the documents in which a term has each sense. The senses are in order of first use."""
        with self._lock:
            return self._senses.of(term, without)

    def senses_beside(self, mention: Mention) -> tuple[ConceptId, ...]:
        """Return the senses that an open mention's term has in its own document. A decided mention gets none."""
        document = mention.document.hash
        if document not in self._decided:
            return ()
        terms = wording_of(mention).terms
        with self._lock:
            if mention.spans in self._decided.get(document, ()):
                return ()
            return tuple(dict.fromkeys(c for term in terms for c in self._senses.own(term, document)))

    def senses_by_head(self, head: str, without: str = "") -> Mapping[ConceptId, int]:
        """Count the documents in which phrases with this head, a stem, have each sense."""
        with self._lock:
            return self._heads.of(head, without)

    def consistency(self, without: str = "") -> Consistency:
        """Count the terms whose concepts are the same from one document to another, and those whose are not."""
        with self._lock:
            own = self._answers.by_document.get(without, ())
            counts = self._consistent - self._agreeing(own) + self._agreeing(own, without)
        return Consistency(counts[True], counts[False])

    def most_varied(self, count: int, without: str = "") -> list[ConceptId]:
        """Return the concepts that gold gives to the most terms."""
        with self._lock:
            sizes = {concept: len(terms) for concept, terms in self._terms.counts.items()}
            sizes |= {c: len(self._terms.of(c, without)) for c in self._terms.by_document.get(without, ())}
        return [
            concept for size, concept in nlargest(count, zip(sizes.values(), sizes, strict=True)) if size > 2
        ]

    def terms_like(self, texts: Iterable[str], limit: int) -> set[str]:
        """Return the terms nearest to each text. Some may no longer have a sense."""
        return {term for text in texts for term in self._index.nearest(text, limit)}

    def usage(self, concept: ConceptId, without: str = "") -> GoldUse:
        with self._lock:
            terms = self._terms.of(concept, without)
        return GoldUse(terms.pop("", 0), tuple(terms))

    def terms_of(self, concept: ConceptId, without: str = "") -> dict[str, int]:
        """Count the documents in which each term has a concept."""
        with self._lock:
            terms = self._terms.of(concept, without)
        terms.pop("", 0)
        return terms

    def concepts(self) -> set[ConceptId]:
        """Return every concept that gold uses."""
        with self._lock:
            return set(self._terms.counts)

    def concepts_only_in(self, document: str) -> list[ConceptId]:
        with self._lock:
            return [c for c in self._terms.by_document.get(document, ()) if self._terms.counts[c][""] == 1]

    def entity_type(self, term: str = "", concept: ConceptId = "", without: str = "") -> str:
        """Return the entity type that gold most often gives a term in a sense, else the sense, else the term."""
        if not self._types.counts:
            return ""
        with self._lock:
            for key in ((term, concept), ("", concept), (term, "")):
                if counts := self._types.of(key, without):
                    return max(counts, key=counts.__getitem__)
        return ""

    def _replace(
        self,
        document: str,
        decided: frozenset[tuple[Span, ...]],
        senses: Collection[tuple[str, ConceptId]],
        types: Collection[tuple[tuple[str, ConceptId], str]],
    ) -> None:
        with self._lock:
            if not decided and document not in self._decided:
                return
            if decided:
                self._decided[document] = decided
            else:
                del self._decided[document]
            if self._counted != (counted := (document, list(senses), types)):
                self._counted = counted
                self._senses.replace(document, senses)
                self._terms.replace(document, [(c, each) for term, c in senses for each in ("", term)])
                self._heads.replace(document, [(head, c) for term, c in senses if (head := _head(term))])
                self._types.replace(document, types)
                self._replace_answers(document, senses)
                self._index.add([term for term, _ in senses])
            if self._last[0] != document:
                self._last = document, self.version
            self.version += 1

    def _replace_answers(self, document: str, senses: Iterable[tuple[str, ConceptId]]) -> None:
        answers = {term: " ".join(sorted(concepts)) for term, concepts in grouped(senses).items()}
        old = {term: answer for term, (answer,) in self._answers.by_document.get(document, {}).items()}
        changed = {term for term, _ in answers.items() ^ old.items()}
        self._consistent -= self._agreeing(changed)
        self._answers.replace(document, answers.items())
        self._consistent += self._agreeing(changed)

    def _agreeing(self, terms: Iterable[str], without: str = "") -> Counter[bool]:
        """Count those of some terms that are in several documents, by whether these agree."""
        found = (self._answers.of(term, without) for term in terms)
        return Counter(len(counts) == 1 for counts in found if sum(counts.values()) > 1)


@lru_cache(1 << 12)
def _head(term: str) -> str:
    return phrase(term).head if " " in term else ""


def _entity_types(said: Iterable[_Said]) -> Iterator[tuple[tuple[str, ConceptId], str]]:
    for (term, *_), concepts, kind in said:
        if kind:
            yield (term, ""), kind
            for concept in concepts:
                yield (term, concept), kind
                yield ("", concept), kind
