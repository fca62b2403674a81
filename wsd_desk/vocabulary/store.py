"""A built vocabulary, read through a memory map."""

from __future__ import annotations

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np

from wsd_desk.records import Concept, ConceptId, Document, Mention, Relation, SemanticType
from wsd_desk.vocabulary.about import SUFFIX, Source, VocabularyInfo
from wsd_desk.vocabulary.arrays import ArrayFile, damaged
from wsd_desk.vocabulary.finder import Finder, Match
from wsd_desk.vocabulary.graph import KINDS, Graph, Nodes, graph_without
from wsd_desk.vocabulary.highlights import Highlighter, Highlights
from wsd_desk.vocabulary.packing import BLOCK, RECORD, unpack
from wsd_desk.vocabulary.terms import key_of, keys_of, term_key, term_of

_DEFAULT_HIGHLIGHTS = Highlights()
_LARGEST_BLOCK = 256 << 20  # more than any real concepts fill; a foreign file may hold a bomb


@dataclass(frozen=True, slots=True)
class Retirement:
    """What MRCUI says of a concept that is gone: the one it merged into, or some that are merely related."""

    merged_into: ConceptId | None = None
    related: tuple[ConceptId, ...] = ()


class Vocabulary:
    """Opens at once whatever its size, never changes, and may be used from several threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.arrays = arrays = ArrayFile(path)
        try:
            stated = arrays.header["info"]
            name = path.stem if path.suffix == SUFFIX else stated["name"]
            sources = tuple(Source(**source) for source in stated["sources"])
            self.info = VocabularyInfo(**stated | {"name": name, "sources": sources})
        except (KeyError, TypeError) as error:
            raise damaged(path) from error
        self.numbering = Nodes(arrays)
        self._finder = Finder(arrays["term_keys"], arrays["term_sieve"], self._senses)
        self._block = lru_cache(maxsize=256)(self._read_block)
        self._concept = lru_cache(maxsize=4096)(self._read_concept)
        self._graph = lru_cache(maxsize=2)(lambda without: graph_without(arrays, self.numbering, without))
        self._highlighter = lru_cache(maxsize=4)(lambda highlights: Highlighter(self, highlights))

    def __contains__(self, concept: ConceptId) -> bool:
        return self.numbering.node(concept) >= 0

    def __iter__(self) -> Iterator[Concept]:
        return map(self.concept_at, range(len(self.numbering)))

    # Concepts

    def concept(self, concept: ConceptId) -> Concept | None:
        return self._concept(concept)

    def name(self, concept: ConceptId) -> str:
        """Return a concept's preferred name, or its id if the vocabulary lacks it."""
        return found.name if (found := self._concept(concept)) else concept

    def concepts(self, concepts: Iterable[ConceptId]) -> dict[ConceptId, Concept]:
        """Those of the concepts that the vocabulary has."""
        return {found.id: found for found in map(self._concept, concepts) if found}

    def concept_at(self, node: int) -> Concept:
        return unpack(self.numbering.id(node), self.record(node), self.types_at(node))

    def record(self, node: int) -> str:
        """A concept's text, still packed."""
        return self._block(node // BLOCK)[node % BLOCK]

    def types_at(self, node: int) -> tuple[SemanticType, ...]:
        return self.type_sets[self.arrays["type_set_of_node"].item(node)]

    @cached_property
    def types(self) -> tuple[SemanticType, ...]:
        """The semantic types in use."""
        return tuple(SemanticType(*fields) for fields in self.arrays.json("types"))

    @cached_property
    def type_sets(self) -> list[tuple[SemanticType, ...]]:
        """The combinations of types that concepts have."""
        return [tuple([self.types[n] for n in numbers]) for numbers in self.arrays.json("type_sets")]

    def resolve(self, code: str) -> tuple[ConceptId, ...]:
        """The concepts that an id, a prefixed source code or a merged CUI stands for."""
        if code in self:
            return (code,)
        rows = self.arrays.rows("code_keys", key_of(code.upper()))
        nodes, main = self.arrays["code_nodes"][rows], self.arrays["code_is_main"][rows]
        if len(nodes):
            return self._ids(nodes[main] if main.any() else nodes)
        retirement = self.retirement(code)
        return (retirement.merged_into,) if retirement and retirement.merged_into else ()

    def retirement(self, concept: ConceptId) -> Retirement | None:
        rows = self.arrays.rows("retired_keys", key_of(concept))
        nodes, merged = self.arrays["retired_nodes"][rows], self.arrays["retired_is_merged"][rows]
        if not len(nodes):
            return None
        heirs = self._ids(nodes[merged & (nodes >= 0)])
        return Retirement(heirs[0]) if len(heirs) == 1 else Retirement(None, self._ids(nodes[nodes >= 0]))

    def search(self, query: str, limit: int = 20) -> list[Concept]:
        """Concepts by name, synonym, id or code, best first. The last word may be unfinished."""
        from wsd_desk.vocabulary.search import search

        return search(self, query, limit)

    # Relations

    def related(self, concept: ConceptId) -> list[Relation]:
        others, kinds = self._edges(concept)
        return [
            Relation(kind, self.numbering.id(other))
            for other, bits in zip(others.tolist(), kinds.tolist(), strict=True)
            for kind in _kinds(bits)
        ]

    def neighbours(self, concept: ConceptId, kinds: Iterable[str]) -> np.ndarray:
        """The nodes that are one of these kinds of relation to a concept. Quick for a hub too."""
        others, bits = self._edges(concept)
        return others[bits & sum(1 << KINDS.index(kind) for kind in set(kinds)) > 0]

    def graph(self, without: frozenset[str] = frozenset()) -> Graph:
        """The relation graph, without the kinds of relation named."""
        return self._graph(without)

    # Terms

    @staticmethod
    def term(text: str) -> str:
        """The normalised string that mentions share: "Cultures" gives "culture", and "CAs" gives "CA"."""
        return term_of(text)

    def senses(self, name: str) -> tuple[ConceptId, ...]:
        """The concepts that bear a name, in the order of their ids."""
        return self._senses(term_key(term_of(name)))

    def find(self, text: str) -> Sequence[Match]:
        """Every name in a text, ambiguous or not, in order and without overlaps."""
        return self._finder.find(text)

    def mentions(self, document: Document, highlights: Highlights = _DEFAULT_HIGHLIGHTS) -> list[Mention]:
        """The terms of a document that pass the filter and have two or more candidates."""
        return self._highlighter(highlights).mentions(document)

    def candidates(self, term: str, highlights: Highlights = _DEFAULT_HIGHLIGHTS) -> tuple[ConceptId, ...]:
        """The candidates that a term's mentions get; none if the filter leaves the term out."""
        return self._highlighter(highlights).candidates(term)

    @cached_property
    def name_sources(self) -> list[str]:
        """The sources of names, as the term index numbers them."""
        return self.arrays.json("name_sources")

    def concepts_named_by(self, source: str) -> list[Concept]:
        """The concepts that have a name from one source."""
        if source not in self.name_sources:
            return []
        nodes = self.arrays["term_nodes"][self.arrays["term_sources"] == self.name_sources.index(source)]
        return [self.concept_at(node) for node in sorted(set(nodes.tolist()))]

    # Word statistics

    def concept_frequency(self, stems: Iterable[str]) -> np.ndarray:
        """For each stem, how many concepts have it in a name or a definition."""
        keys, known = keys_of(list(stems)), self.arrays["stem_keys"]
        if not len(known):
            return np.zeros(len(keys), np.int64)
        rows = np.minimum(known.searchsorted(keys), len(known) - 1)
        return np.where(known[rows] == keys, self.arrays["stem_counts"][rows], 0).astype(np.int64)

    def type_words(self, type_id: str) -> Mapping[str, int]:
        """The commonest content words in the names of a type's concepts, with how many concepts use each."""
        number = next((n for n, kind in enumerate(self.types) if kind.id == type_id), None)
        if number is None:
            return {}
        rows = slice(*self.arrays["type_word_starts"][number : number + 2])
        words = self.arrays["words"][self.arrays["type_words"][rows]].tolist()
        counts = self.arrays["type_word_counts"][rows].tolist()
        return {word.decode(errors="ignore"): count for word, count in zip(words, counts, strict=True)}

    def _edges(self, concept: ConceptId) -> tuple[np.ndarray, np.ndarray]:
        node = self.numbering.node(concept)
        start, end = self.arrays["edge_starts"][node : node + 2].tolist() if node >= 0 else (0, 0)
        return self.arrays["edge_nodes"][start:end], self.arrays.read("edge_kinds", start, end)

    def _ids(self, nodes: np.ndarray) -> tuple[ConceptId, ...]:
        return tuple(map(self.numbering.id, sorted(set(nodes.tolist()))))

    def _senses(self, key: int) -> tuple[ConceptId, ...]:
        return self._ids(self.arrays["term_nodes"][self.arrays.rows("term_keys", key)])

    def _read_concept(self, concept: ConceptId) -> Concept | None:
        node = self.numbering.node(concept)
        return self.concept_at(node) if node >= 0 else None

    def _read_block(self, block: int) -> list[str]:
        start, end = self.arrays["block_starts"][block : block + 2].tolist()
        try:
            text = zlib.decompressobj().decompress(
                self.arrays.read("blocks", start, end).data, _LARGEST_BLOCK
            )
            return text.decode().split(RECORD)
        except (zlib.error, ValueError, OSError) as error:
            raise damaged(self.path) from error


@lru_cache(maxsize=1 << len(KINDS))
def _kinds(bits: int) -> tuple[str, ...]:
    return tuple(kind for bit, kind in enumerate(KINDS) if bits >> bit & 1)
