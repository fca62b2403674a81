"""A corpus's entity types and id scheme are inferred from its labels, so that corrections can follow them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from wsd_desk.formats.identifiers import ENTITY_TYPE, NO_CONCEPT, normalised, parts_of
from wsd_desk.records import Concept, ConceptId, Decision, SourceLabel

Example = tuple[tuple[SourceLabel, ...], tuple[ConceptId, ...]]
"""An example is the labels that a corpus gave one span, and the concepts that they were taken for."""

_TUIS = re.compile(r"T\d{3}(,T\d{3})*|UnknownType")


class Scheme:
    """A scheme labels a decision as the corpus of its `examples` would have.

    `concept` looks a concept up, and `resolve` gives the concepts whose main code one is.
    """

    def __init__(
        self,
        examples: Mapping[Example, int],
        concept: Callable[[ConceptId], Concept | None],
        resolve: Callable[[str], Sequence[ConceptId]],
    ) -> None:
        self._concept = cache(lambda id_: concept(id_) or Concept(id_, ""))
        self._resolve = resolve
        self._votes: dict[Hashable, Counter[str]] = defaultdict(Counter)
        self._own_types = Counter[bool]()  # whether a label's type is its concept's semantic types
        for (labels, concepts), times in examples.items():
            self._learn(labels, concepts, times)
        types = self._votes["type", False]
        self._typed_by_tui = 2 * sum(n for kind, n in types.items() if _TUIS.fullmatch(kind)) > types.total()

    def _learn(self, labels: Sequence[SourceLabel], concepts: Sequence[ConceptId], times: int) -> None:
        votes, ids = self._votes, {}
        for label in labels:
            kind, parts = label.entity_type, parts_of(label.identifier)
            for key in self._type_keys(concepts, len(parts) > 1):
                votes[key][kind] += times
            if not parts:
                votes["none"][label.identifier.strip()] += times
            elif len(parts) > 1 and (joiner := re.search("[|+;,]", label.identifier)):
                votes["joiner"][joiner[0]] += times
            for part in parts:
                id_ = normalised(part, kind)
                ids[id_], (source, code) = part, _split(id_)
                for scope in (kind, None):
                    votes["source", scope][source] += times
                    votes["prefix", scope, source][part.removesuffix(code)] += times
        if len(ids) == len(concepts):
            for concept, part in zip(concepts, ids.values(), strict=True):
                votes["id", concept][part] += times
        if own := self._tuis(concepts):
            self._own_types[set(labels[0].entity_type.split(",")) == set(own)] += times

    def entity_type(self, decision: Decision, imported: str) -> str:
        """Return the type for a decision on a mention that came with the type `imported`, or with none.

        A correction keeps its type, unless the corpus's types are semantic types, which belong to the concept.
        """
        concepts = decision.concepts
        by_concept = self._typed_by_tui and bool(concepts)
        if imported and not by_concept:
            return imported
        keys = [*self._type_keys(concepts, decision.outcome == "all"), *self._type_keys(concepts, False)]
        if by_concept and self._own_types[True] >= self._own_types[False]:
            seen = self._usual([("type", False, concepts[0])], "") if len(concepts) == 1 else ""
            return seen or ",".join(self._tuis(concepts)) or "UnknownType"
        return self._usual(sorted(keys, key=lambda key: len(key) < 3), ENTITY_TYPE)

    def labels(
        self, decision: Decision, kind: str, lacks: Callable[[ConceptId], None]
    ) -> tuple[SourceLabel, ...]:
        """Return a decision's labels. A concept with no id in the scheme keeps its own, and `lacks` is told."""
        ids = []
        for concept in decision.concepts:
            if not (id_ := self._usual([("id", concept)], "") or self._spelled(concept, kind)):
                lacks(concept)
            ids.append(id_ or concept)
        ids = list(dict.fromkeys(ids)) or [self._usual(["none"], NO_CONCEPT)]
        if decision.outcome == "all":
            ids = [self._usual(["joiner"], "|").join(ids)]
        return tuple(SourceLabel(kind, id_) for id_ in ids)

    def _spelled(self, concept: ConceptId, kind: str) -> str:
        """Return the concept's id in the commonest source of the corpus in which it has one."""
        sources = [s for scope in (kind, None) for s, _ in self._votes["source", scope].most_common()]
        if not sources:
            return concept
        ids = [id_ for id_ in (concept, *self._concept(concept).codes) if source_of(id_) in sources]

        def rank(id_: str) -> tuple[int, bool, bool]:
            is_main = id_ == concept or concept in self._resolve(id_)
            return sources.index(source_of(id_)), not is_main, not id_.startswith("MESH:D")

        if not (best := min(ids, key=rank, default="")):
            return ""
        source, code = _split(best)
        spelled = self._usual([("prefix", kind, source), ("prefix", None, source)], "") + code
        return spelled if normalised(spelled, kind).upper() == best.upper() else best

    def _type_keys(self, concepts: Sequence[ConceptId], composite: bool) -> Iterator[tuple[Hashable, ...]]:
        """Yield what tells a mention's type, the most telling first."""
        if concepts:
            types = self._concept(concepts[0]).types
            features = [concepts[0], types, *types, *(type_.group for type_ in types)]
            yield from (("type", composite, feature) for feature in features if feature)
        yield "type", False

    def _tuis(self, concepts: Iterable[ConceptId]) -> list[str]:
        return sorted({type_.id for concept in concepts for type_ in self._concept(concept).types})

    def _usual(self, keys: Iterable[Hashable], default: str) -> str:
        """Return the commonest value of the first key that has any."""
        return next((votes.most_common(1)[0][0] for key in keys if (votes := self._votes.get(key))), default)


def source_of(id_: ConceptId) -> str:
    """Return the prefix of a normalised id in capitals, which is `UMLS` for a CUI."""
    return _split(id_)[0]


def _split(id_: ConceptId) -> tuple[str, str]:
    """Return the source of a normalised id, and its code there."""
    source, colon, code = id_.partition(":")
    if colon:
        return source.upper(), code
    return "UMLS" if re.fullmatch(r"C[\dLN]\d{6}", id_) else "", id_
