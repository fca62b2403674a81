"""This module implements personalised PageRank on an undirected graph, solved for the whole graph.

With degrees D, links A and damping c, the walks from s give t the rank (1 − c) d(t) G[s, t], where G = (D − cA)⁻¹.
A vocabulary's graph is nearly a tree, so Gaussian elimination of the nodes with few links leaves a small core:

    G = near · nearᵀ + far · core⁻¹ · farᵀ

A row of `near` has the few eliminated nodes through which a node's walks pass, and a row of `far` the places at
which they enter the core.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from cachetools import LRUCache
from scipy.sparse import csr_array, diags_array, eye_array, vstack

from wsd_desk.iterables import chunks
from wsd_desk.methods.batches import memoised
from wsd_desk.ragged import rows, run_sums
from wsd_desk.vocabulary.graph import Graph

MAX_INVERTED = 3000
"""A core of so many nodes is inverted, which takes 36 MB. A larger one is solved for each target in turn."""
_MAX_ELIMINATED = 2_000_000  # links of a graph whose elimination is worth trying
_MAX_LINKS = 40  # of a node that is eliminated, whose neighbours all become linked
_MIN_GAIN = 0.04  # the share of the nodes that a round of elimination must remove
_SCRAMBLE = np.uint32(2654435761)  # so that of a chain of nodes many go in one round
_BLOCK = 128  # rows
_ERROR = 1e-5
_MAX_CACHED_BYTES, _MAX_INVERTED_BYTES = 96 << 20, 4 << 20  # of solutions, which an inverse gives far sooner
_BATCH = 16


class RankQuery(NamedTuple):
    """A query names the nodes that compete, and which of the sources count for them."""

    targets: np.ndarray
    counted: np.ndarray


class ExactWalks:
    def __init__(self, graph: Graph, damping: float) -> None:
        self._damping, self._degrees = damping, np.maximum(graph.degrees, 1)
        self._near, self._far, self._core = _eliminated(system(graph, damping))
        size = self._core.shape[0]
        self._inverse = _inverted(self._core.toarray()) if size <= MAX_INVERTED else None
        room = _MAX_CACHED_BYTES if self._inverse is None else _MAX_INVERTED_BYTES
        self._solved: LRUCache[int, np.ndarray] = LRUCache(max(1, room // (4 * size + 1)))

    def ranks(
        self, sources: np.ndarray, weights: np.ndarray, queries: Sequence[RankQuery]
    ) -> list[np.ndarray]:
        """Return for each query what each target (rows) gets of each source's weight of the walks (columns)."""
        nodes = np.unique(np.concatenate([query.targets for query in queries]))
        # Indexing the sparse matrices would take several times as long.
        ranks = self._near_part(sources, nodes) + self._far_part(sources, nodes)
        ranks = ranks * ((1 - self._damping) * self._degrees[nodes, None]) * weights
        return [ranks[nodes.searchsorted(targets)] * counted for targets, counted in queries]

    def _near_part(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        near = self._near
        (at, lengths), (theirs, sizes) = rows(near.indptr, sources), rows(near.indptr, targets)
        columns, places = np.unique(near.indices[theirs], return_inverse=True)
        passing = np.zeros((len(columns) + 1, len(targets)), np.float32)
        passing[places, np.repeat(np.arange(len(targets)), sizes)] = near.data[theirs]
        found = columns.searchsorted(near.indices[at])
        is_shared = np.concatenate([columns, [-1]])[found] == near.indices[at]
        return run_sums(passing[found] * (near.data[at] * is_shared)[:, None], lengths).T

    def _far_part(self, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
        at, lengths = rows(self._far.indptr, sources)
        entered, batches = self._far.indices[at], chunks(targets.tolist(), _BATCH)
        solved = [
            v.take(entered) for some in batches for v in memoised(self._solved, some, some, self._solve)
        ]
        return run_sums((np.reshape(solved, (len(targets), len(at))) * self._far.data[at]).T, lengths).T

    def _solve(self, targets: list[int]) -> list[np.ndarray]:
        if self._inverse is not None:
            far, ranges = self._far, (slice(*self._far.indptr[each : each + 2]) for each in targets)
            return [far.data[at] @ self._inverse[far.indices[at]] for at in ranges]
        return solve(self._core, self._far[targets].T.toarray("C"), self._damping)


def system(graph: Graph, damping: float) -> csr_array:
    """Return D − cA."""
    links = np.full(len(graph.indices), -damping, np.float32)
    degrees = diags_array(np.maximum(graph.degrees, 1).astype(np.float32))
    return csr_array((links, graph.indices, graph.indptr), (len(graph), len(graph))) + degrees


def solve(matrix: csr_array, ends: np.ndarray, damping: float) -> list[np.ndarray]:
    """Solve a `system` or its core for each column, by Chebyshev iteration: a third of plain iteration's steps."""
    rate, diagonal = damping / (1 + math.sqrt(1 - damping**2)), matrix.diagonal()[:, None]
    before, now, stride = np.zeros_like(ends), ends / diagonal, 2.0
    for _ in range(math.ceil(math.log(_ERROR) / math.log(rate))):
        stride = 1 / (1 - damping**2 * stride / 4)
        after = ends - matrix @ now
        after /= diagonal
        after += now
        after *= stride
        before *= 1 - stride
        after += before
        before, now = now, after
    return [np.maximum(column, 0) for column in now.T]


def _eliminated(matrix: csr_array) -> tuple[csr_array, csr_array, csr_array]:
    """Return `near`, `far` and the core. Each round removes nodes that have fewer links than their neighbours."""
    far = eye_array(matrix.shape[0], dtype=np.float32, format="csr")
    near = [far[:0]]
    while 0 < matrix.nnz <= _MAX_ELIMINATED:
        links = np.diff(matrix.indptr).astype(np.int64)
        order = links << 32 | np.arange(len(links), dtype=np.uint32) * _SCRAMBLE
        going = np.minimum.reduceat(order[matrix.indices], matrix.indptr[:-1]) == order
        going &= links <= min(max(5, np.median(links)), _MAX_LINKS)
        if going.mean() < _MIN_GAIN:
            break
        gone, kept = np.flatnonzero(going), np.flatnonzero(~going)
        scale, rest = diags_array(matrix.diagonal()[gone] ** -0.5), matrix[kept]
        onward = rest[:, gone] @ scale
        near.append(scale @ far[gone])
        far, matrix = far[kept] - onward @ near[-1], rest[:, kept] - onward @ onward.T
    return vstack(near).T.tocsr(), far.T.tocsr(), matrix


def _inverted(matrix: np.ndarray) -> np.ndarray:
    """Invert a positive definite matrix in place, by blocks. `np.linalg.inv` would take six times the memory."""
    blocks = [slice(first, first + _BLOCK) for first in range(0, len(matrix), _BLOCK)]
    for own in blocks:
        pivot = np.linalg.inv(matrix[own, own])
        matrix[own, own] = np.eye(len(pivot))
        matrix[own] = pivot @ matrix[own]
        for other in blocks:
            if other != own:
                factor = matrix[other, own].copy()
                matrix[other, own] = 0
                matrix[other] -= factor @ matrix[own]
    return matrix
