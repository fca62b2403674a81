"""A built vocabulary is read through a memory map."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np

from wsd_desk import progress as reporting
from wsd_desk.mapped import MappedStore
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Concept, ConceptId, Relation, SemanticType
from wsd_desk.vocabulary import indexes
from wsd_desk.vocabulary.about import SUFFIX, Source, VocabularyInfo
from wsd_desk.vocabulary.arrays import BLOCK, RECORD, ArrayFile, damaged, names_in, unpack
from wsd_desk.vocabulary.finder import Finder, Match
from wsd_desk.vocabulary.graph import KINDS, Graph, Nodes, graph_without
from wsd_desk.vocabulary.search import MAX_QUERY, NameSearch, NearName
from wsd_desk.vocabulary.terms import cached_term, key_of, keys_of, term_key, term_of

_MIN_BESIDE_CODE = 0.7  # a code's digits are a little like many names
_CODE = re.compile(r"\S*\d\S*")
_MAX_BLOCK_BYTES = 256 << 20  # more than any real concepts fill; a foreign file may hold a bomb


@dataclass(frozen=True, slots=True)
class Retirement:
    """A retired concept either merged into another, or has some that are merely related, as MRCUI says."""

    merged_into: ConceptId | None = None
    related: tuple[ConceptId, ...] = ()


class Vocabulary(MappedStore):
    """A vocabulary opens at once whatever its size, never changes, and may be used from several threads."""

    info: VocabularyInfo

    def _open(self) -> None:
        path = self.path
        self.arrays = arrays = ArrayFile(path)
        try:
            stated = arrays.header["info"]
            name = path.stem if path.suffix == SUFFIX else stated["name"]
            sources = tuple(Source(**source) for source in stated["sources"])
            self.info = VocabularyInfo(**stated | {"name": name, "sources": sources})
        except (KeyError, TypeError) as error:
            raise damaged(path) from error
        self.numbering = Nodes(arrays)
        self._indexes = indexes.existing(arrays, self.info.fingerprint)
        self._block = lru_cache(maxsize=1024)(self._read_block)
        self._senses = lru_cache(maxsize=1 << 14)(self._read_senses)
        self._concept = lru_cache(maxsize=4096)(self._read_concept)
        self._graph = lru_cache(maxsize=2)(partial(graph_without, arrays))

    def __contains__(self, concept: ConceptId) -> bool:
        return self.numbering.node(concept) >= 0

    def __iter__(self) -> Iterator[Concept]:
        return map(self.concept_at, range(len(self.numbering)))

    # Indexes

    @property
    def state(self) -> str:
        """This changes whenever the vocabulary's answers may, so it is the key for a cache of them."""
        return f"{self.info.fingerprint}-{indexes.VERSION}"

    @property
    def is_indexed(self) -> bool:
        """A vocabulary that another version built is indexed when it is first used, which takes a while."""
        return self._indexes is not None

    def index(self, progress: Progress = silent) -> ArrayFile:
        """Return the indexes, and first make them if this version has none."""
        if self._indexes is None:
            from wsd_desk.vocabulary.build.indexing import index_again

            write = partial(index_again, self.arrays, self._read_block, self.info.name, progress)
            self._indexes = indexes.made(self.arrays, self.info.fingerprint, write, progress)
        return self._indexes

    @cached_property
    def indexes(self) -> ArrayFile:
        if self._indexes is not None:
            return self._indexes
        with reporting.watcher() as progress:
            return self.index(progress)

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.indexes["term_keys"], self.indexes["term_sieve"], self._senses)

    @cached_property
    def _search(self) -> NameSearch:
        return NameSearch(self.indexes, self.numbering)

    # Concepts

    def concept(self, concept: ConceptId) -> Concept | None:
        return self._concept(concept)

    def name(self, concept: ConceptId) -> str:
        """Return a concept's preferred name, or its id if the vocabulary lacks it."""
        return found.name if (found := self._concept(concept)) else concept

    def concepts(self, concepts: Iterable[ConceptId]) -> dict[ConceptId, Concept]:
        """Return those of the concepts that the vocabulary has."""
        return {found.id: found for found in map(self._concept, concepts) if found}

    def concept_at(self, node: int) -> Concept:
        return unpack(self.numbering.id(node), self.record(node), self.types_at(node))

    def names_at(self, node: int) -> list[str]:
        """Return the text of a concept's names, the preferred one first, without the cost of the whole concept."""
        return names_in(self.record(node))[0]

    def record(self, node: int) -> str:
        """Return a concept's text, still packed."""
        return self._block(node // BLOCK)[node % BLOCK]

    def types_at(self, node: int) -> tuple[SemanticType, ...]:
        return self.type_sets[self.arrays["type_set_of_node"].item(node)]

    @cached_property
    def types(self) -> tuple[SemanticType, ...]:
        """These are the semantic types in use."""
        return tuple(SemanticType(*fields) for fields in self.arrays.json("types"))

    @cached_property
    def type_sets(self) -> list[tuple[SemanticType, ...]]:
        """These are the combinations of types that concepts have."""
        return [tuple([self.types[n] for n in numbers]) for numbers in self.arrays.json("type_sets")]

    def resolve(self, code: str) -> tuple[ConceptId, ...]:
        """Return the concepts that an id, a prefixed source code or a merged CUI stands for."""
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

    # Approximate matching

    def near(self, text: str, limit: int = 20, *, trusting: bool = False) -> list[NearName]:
        """Return the concepts whose names are nearest to a string, best first, each with its nearest name.

        A `trusting` search is quicker: a word that some name has matches only the words with its stem.
        """
        return self._search.near(text, limit, trusting)

    def near_all(self, texts: Iterable[str], limit: int = 20) -> list[list[NearName]]:
        """Return what `near` does for each string. Strings with the same term are matched once."""
        texts = list(texts)
        terms = {text: term_of(text) for text in texts}
        found = {term: self.near(text, limit) for term, text in {t: x for x, t in terms.items()}.items()}
        return [found[terms[text]].copy() for text in texts]

    def search(self, query: str, limit: int = 20) -> list[Concept]:
        """Find concepts by id or code, by their very name, and then by the nearest names.

        The last word may be unfinished, and any word may be misspelt or have no match.
        """
        query = query.strip()[:MAX_QUERY]
        nodes = self._nodes_by_code(query)
        nodes += self._search.nodes(query, limit, _MIN_BESIDE_CODE if nodes else 0)
        return [self.concept_at(node) for node in list(dict.fromkeys(nodes))[: max(limit, 0)]]

    # Relations

    def related(self, concept: ConceptId) -> list[Relation]:
        others, kinds = self._edges(self.numbering.node(concept))
        return [
            Relation(kind, self.numbering.id(other))
            for other, bits in zip(others.tolist(), kinds.tolist(), strict=True)
            for kind in _kinds(bits)
        ]

    def neighbours(self, concept: ConceptId, kinds: Iterable[str]) -> np.ndarray:
        """Return the nodes that have one of these kinds of relation to a concept. It is quick for a hub too."""
        others, bits = self._edges(self.numbering.node(concept))
        return others[(bits & _bits(tuple(kinds))).nonzero()]

    def degree(self, node: int, kinds: tuple[str, ...]) -> int:
        """Count a node's `neighbours`."""
        start, end = self.arrays.items("edge_starts")[node : node + 2]
        return int(np.count_nonzero(self.arrays.read("edge_kinds", start, end) & _bits(kinds)))

    def graph(self, without: frozenset[str] = frozenset()) -> Graph:
        """Return the relation graph, without the kinds of relation named."""
        return self._graph(without)

    # Terms

    @staticmethod
    def term(text: str) -> str:
        """Return the normalised string that mentions share: "Cultures" gives "culture", and "CAs" gives "CA"."""
        return term_of(text)

    def senses(self, name: str) -> tuple[ConceptId, ...]:
        """Return the concepts that bear a name, in the order of their ids."""
        return self._senses(term_key(cached_term(name)))

    def bearers(self, term: str) -> tuple[ConceptId, ...]:
        """Do as `senses` for a string that is a term already."""
        return self._senses(term_key(term))

    def named(self, term: str) -> list[tuple[ConceptId, str, tuple[SemanticType, ...]]]:
        """Return each concept that bears a term, with the source of that name and the concept's types."""
        rows = self.indexes.rows("term_keys", term_key(term))
        nodes, sources = self.indexes.items("term_nodes")[rows], self.indexes.items("term_sources")[rows]
        return [
            (self.numbering.id(node), self.name_sources[source], self.types_at(node))
            for node, source in zip(nodes, sources, strict=True)
        ]

    def find(self, text: str) -> Sequence[Match]:
        """Find every name in a text, ambiguous or not, in order and without overlaps."""
        return self.finder.find(text)

    @cached_property
    def name_sources(self) -> list[str]:
        """These are the sources of names, as the term index numbers them."""
        return self.indexes.json("name_sources")

    def concepts_named_by(self, source: str) -> list[Concept]:
        """Return the concepts that have a name from one source."""
        if source not in self.name_sources:
            return []
        nodes = self.indexes["term_nodes"][self.indexes["term_sources"] == self.name_sources.index(source)]
        return [self.concept_at(node) for node in sorted(set(nodes.tolist()))]

    # Word statistics

    def concept_frequency(self, stems: Iterable[str]) -> np.ndarray:
        """Count, for each stem, the concepts that have it in a name or a definition."""
        keys, known = keys_of(list(stems)), self.indexes["stem_keys"]
        if not len(known):
            return np.zeros(len(keys), np.int64)
        rows = np.minimum(known.searchsorted(keys), len(known) - 1)
        return np.where(known[rows] == keys, self.indexes["stem_counts"][rows], 0).astype(np.int64)

    def type_words(self, type_id: str) -> Mapping[str, int]:
        """Return the commonest content words in the names of a type's concepts, with how many concepts use each."""
        number = next((n for n, kind in enumerate(self.types) if kind.id == type_id), None)
        return self.indexes.json(name) if (name := f"type_words_{number}") in self.indexes else {}

    def _nodes_by_code(self, query: str) -> list[int]:
        codes = [query, query.upper(), query.upper().removeprefix("UMLS:")]
        if _CODE.fullmatch(query) and len(query) > 3:  # a short number is more often part of a name
            codes += [f"{prefix}:{query.upper()}" for prefix in self.arrays.json("code_prefixes")]
        nodes: list[int] = []
        for code in dict.fromkeys(codes):
            nodes += map(self.numbering.node, self.resolve(code))
            nodes += self.arrays["code_nodes"][self.arrays.rows("code_keys", key_of(code))].tolist()
        return nodes

    def _edges(self, node: int) -> tuple[np.ndarray, np.ndarray]:
        start, end = self.arrays.items("edge_starts")[node : node + 2] if node >= 0 else (0, 0)
        return self.arrays["edge_nodes"][start:end], self.arrays.read("edge_kinds", start, end)

    def _ids(self, nodes: Iterable[int]) -> tuple[ConceptId, ...]:
        return tuple(map(self.numbering.id, sorted(set(nodes))))

    def _read_senses(self, key: int) -> tuple[ConceptId, ...]:
        indexes = self.indexes
        return self._ids(indexes.items("term_nodes")[indexes.rows("term_keys", key)])

    def _read_concept(self, concept: ConceptId) -> Concept | None:
        node = self.numbering.node(concept)
        return self.concept_at(node) if node >= 0 else None

    def _read_block(self, block: int) -> list[str]:
        start, end = self.arrays.items("block_starts")[block : block + 2]
        try:
            packed = self.arrays.read("blocks", start, end).data
            return zlib.decompressobj().decompress(packed, _MAX_BLOCK_BYTES).decode().split(RECORD)
        except (zlib.error, ValueError, OSError) as error:
            raise damaged(self.path) from error


@lru_cache(maxsize=64)
def _bits(kinds: tuple[str, ...]) -> int:
    return sum(1 << KINDS.index(kind) for kind in set(kinds))


@lru_cache(maxsize=1 << len(KINDS))
def _kinds(bits: int) -> tuple[str, ...]:
    return tuple(kind for bit, kind in enumerate(KINDS) if bits >> bit & 1)
