"""This module implements personalised PageRank on an undirected graph, solved for the whole graph.

PageRank is linear in where the walks start. So one vector for a target, holding its rank when the walks start
at each node in turn, turns every later score of that target into a dot product.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from scipy.sparse import coo_array, csr_array

from wsd_desk.iterables import chunks
from wsd_desk.methods.batches import memoised
from wsd_desk.vocabulary.graph import Graph

_ERROR = 1e-5
_MAX_CACHED_BYTES = 384 << 20  # room for the 2,200 senses that a few thousand abstracts bring up
_BATCH = 16


class RankQuery(NamedTuple):
    """A query names the nodes that compete, and which of the sources count for them."""

    targets: np.ndarray
    counted: np.ndarray


class ExactWalks:
    def __init__(self, graph: Graph, damping: float) -> None:
        degrees = graph.degrees
        steps = np.repeat((damping / np.maximum(degrees, 1)).astype(np.float32), degrees)
        self._step = csr_array((steps, graph.indices, graph.indptr), (len(graph), len(graph)))
        self._damping = damping
        self._vectors: LRUCache[int, np.ndarray] = LRUCache(max(1, _MAX_CACHED_BYTES // (4 * len(graph))))

    def ranks(
        self, sources: np.ndarray, weights: np.ndarray, queries: Sequence[RankQuery]
    ) -> list[np.ndarray]:
        """Return for each query what each target (rows) gets of each source's weight of the walks (columns)."""
        nodes = sorted({node for query in queries for node in query.targets.tolist()})
        ranks = np.empty((len(nodes), len(sources)))
        vectors = (
            v for some in chunks(nodes, _BATCH) for v in memoised(self._vectors, some, some, self._reverse)
        )
        for row, vector in enumerate(vectors):
            ranks[row] = vector[sources]
        return [ranks[np.searchsorted(nodes, targets)] * (weights * counted) for targets, counted in queries]

    def _reverse(self, targets: list[int]) -> list[np.ndarray]:
        size = len(targets)
        return self.solve(coo_array((np.ones(size), (targets, range(size))), (self._step.shape[0], size)))

    def solve(self, ends: coo_array) -> list[np.ndarray]:
        """Solve x = step x + (1 − damping) b for each column b, by Chebyshev iteration: a third of plain's steps."""
        damping = self._damping
        rate = damping / (1 + math.sqrt(1 - damping**2))
        before, now = np.zeros((2, *ends.shape), np.float32)
        now[ends.coords] = own = (1 - damping) * ends.data
        stride = 2.0
        for _ in range(math.ceil(math.log(_ERROR) / math.log(rate))):
            stride = 1 / (1 - damping**2 * stride / 4)
            after = self._step @ now
            after[ends.coords] += own
            after *= stride
            before *= 1 - stride
            after += before
            before, now = now, after
        return [np.maximum(column, 0) for column in now.T]
