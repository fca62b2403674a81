"""The relations between concepts are kept as the arrays of a sparse matrix."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from wsd_desk.ragged import offsets
from wsd_desk.records import ConceptId
from wsd_desk.vocabulary.arrays import ArrayFile
from wsd_desk.vocabulary.terms import key_of, keys_of

KINDS: tuple[str, ...] = ("PAR", "CHD", "RB", "RN", "RO", "RQ", "RL", "RU", "SY", "SIB")
"""These are MRREL's codes. An edge holds a bit for each kind that joins its two concepts."""

BROADER = ("PAR", "RB")
NARROWER = ("CHD", "RN")
RELATED = ("RO", "RQ", "RL", "RU", "SY")
"""These three groups hold every kind of relation but siblings."""

INVERSES = {"PAR": "CHD", "CHD": "PAR", "RB": "RN", "RN": "RB"}
NEVER_KEPT = ("AQ", "QB", "XR")  # qualifiers are hubs that mean nothing, and XR means unrelated


class Nodes:
    """Concepts are numbered in the order of their ids."""

    def __init__(self, arrays: ArrayFile) -> None:
        self._arrays, self._keys, self._numbers = arrays, arrays["id_keys"], arrays["id_nodes"]
        self._text, self._starts = arrays["id_text"].data, arrays.items("id_starts")
        self.node = lru_cache(1 << 14)(self._node)
        """This gives a concept's number, or -1."""

    def __len__(self) -> int:
        return len(self._keys)

    def id(self, node: int) -> ConceptId:
        return str(self._text[self._starts[node] : self._starts[node + 1]], "utf-8", "replace")

    def _node(self, concept: ConceptId) -> int:
        rows = self._arrays.rows("id_keys", key_of(concept))
        return self._numbers.item(rows.start) if rows.stop > rows.start else -1

    def nodes(self, concepts: Iterable[ConceptId]) -> np.ndarray:
        keys = keys_of(list(concepts))
        rows = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
        return np.where(self._keys[rows] == keys, self._numbers[rows], -1)


@dataclass(frozen=True, eq=False)
class Graph:
    """The graph is undirected and simple. Node n's neighbours are `indices[indptr[n] : indptr[n + 1]]`."""

    indptr: np.ndarray
    indices: np.ndarray

    def __len__(self) -> int:
        return len(self.indptr) - 1

    @cached_property
    def degrees(self) -> np.ndarray:
        return np.diff(self.indptr)


def graph_without(arrays: ArrayFile, without: frozenset[str]) -> Graph:
    """Return the stored graph, or a copy that lacks some kinds of relation and their inverses."""
    indptr, indices = arrays["edge_starts"], arrays["edge_nodes"]
    dropped = sum(1 << bit for bit, kind in enumerate(KINDS) if without & {kind, INVERSES.get(kind)})
    if dropped & arrays.header["edge_kinds"]:
        kept = (arrays["edge_kinds"] & np.uint16(0xFFFF ^ dropped)).astype(bool)
        linked = np.flatnonzero(np.diff(indptr))
        degrees = np.zeros(len(indptr) - 1, np.int32)
        degrees[linked] = np.add.reduceat(kept, indptr[linked], dtype=np.int32)
        indptr, indices = offsets(degrees).astype(np.int32), indices[kept]
    return Graph(indptr, indices)
