"""Personalised PageRank on a graph too large to solve, by pushing walks out from both ends.

A push from x leaves a settled part p and a residual r, with π(x, ·) = p + Σ r(u) π(u, ·). The graph is
undirected, so π(u, t) = π(t, u) d(t) / d(u), and a push from a source s and one from a target t combine:

    π(s, t) ≈ pₛ(t) + d(t) Σ rₛ(u) (pₜ(u) + (1 − c) rₜ(u)) / d(u) + c d(t) |rₛ| |rₜ| / Σ d

The last term takes the walks that have met nowhere yet as mixed over the whole graph. Targets that come close
to winning are pushed again, further, so the work goes where it can change the answer.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.background.arrays import spread
from wsd_desk.methods.walks import Question

if TYPE_CHECKING:
    from wsd_desk.vocabulary.graph import Graph

_FROM_SOURCES = 2e-6
"""A node is pushed while it holds this much of the walks for each of its links."""
_FROM_TARGETS = ((1e-3, 0.3), (1e-4, 0.05), (1e-5, 0.01), (2e-6, 0.0))
"""The same for each pass over the targets, with how far behind the leader one may be to get the next pass."""
_CONTENDERS = 4
_POOLED = 32  # pooling the walks at a node costs a sort, which only amounts this many times the least repay
_SPENT = 0.05  # with less of its walks left, a push has run out of nodes: it is in a small component


class _Walks(NamedTuple):
    """Amounts of walks at nodes, each with the number of the start that it came from."""

    starts: np.ndarray
    nodes: np.ndarray
    amounts: np.ndarray

    def where(self, kept: np.ndarray) -> _Walks:
        places = np.flatnonzero(kept)
        return _Walks(*(part[places] for part in self))

    @staticmethod
    def joined(many: Sequence[_Walks]) -> _Walks:
        return _Walks(*map(np.concatenate, zip(*many, strict=True)))

    def pooled(self) -> _Walks:
        keys, places = np.unique(self.starts.astype(np.int64) << 32 | self.nodes, return_inverse=True)
        return _Walks((keys >> 32).astype(np.int32), keys.astype(np.int32), np.bincount(places, self.amounts))


class PushedWalks:
    def __init__(self, graph: Graph, damping: float) -> None:
        self._graph, self._damping = graph, damping
        self._slots = np.zeros(len(graph), np.int32)  # a node's row in the current context, else 0

    def ranks(
        self, sources: np.ndarray, weights: np.ndarray, questions: Sequence[Question]
    ) -> list[np.ndarray]:
        settled, left = self._push(sources, weights, _FROM_SOURCES)
        unspent = np.bincount(left.starts, left.amounts, len(sources))
        unspent[unspent < _SPENT * weights] = 0
        try:
            self._slots[left.nodes] = np.arange(1, len(left.nodes) + 1, dtype=np.int32)
            shape = len(left.nodes) + 1, len(sources)
            field = _unsorted(left.amounts, self._slots[left.nodes], left.starts, shape)
            return self._refined(questions, settled, field, unspent)
        finally:
            self._slots[left.nodes] = 0

    def _refined(
        self, questions: Sequence[Question], settled: _Walks, field: csr_array, unspent: np.ndarray
    ) -> list[np.ndarray]:
        answers = [np.zeros((len(targets), len(counted))) for targets, counted in questions]
        wanted = [np.arange(len(targets)) for targets, _ in questions]
        for least, behind in _FROM_TARGETS:
            nodes = np.unique(
                np.concatenate([q.targets[rows] for q, rows in zip(questions, wanted, strict=True)])
            )
            if not len(nodes):
                break
            ranks = self._meet(nodes, least, settled, field, unspent)
            for number, ((targets, counted), rows) in enumerate(zip(questions, wanted, strict=True)):
                if len(rows):
                    answers[number][rows] = ranks[nodes.searchsorted(targets[rows])] * counted
                    wanted[number] = _contenders(answers[number].sum(axis=1), behind)
        return answers

    def _meet(
        self, targets: np.ndarray, least: float, settled: _Walks, field: csr_array, unspent: np.ndarray
    ) -> np.ndarray:
        """The module's formula, for sorted targets (rows) and each source (columns)."""
        graph, damping = self._graph, self._damping
        near, left = self._push(targets, np.ones(len(targets)), least)
        mixing = np.bincount(left.starts, left.amounts, len(targets))
        mixing[mixing < _SPENT] = 0
        met = _Walks.joined([walks.where(self._slots[walks.nodes] > 0) for walks in (near, left)])
        shares = (1 - damping) * met.amounts / graph.degrees[met.nodes]
        reach = _unsorted(shares, met.starts, self._slots[met.nodes], (len(targets), field.shape[0]))
        ranks = (reach @ field).toarray() + np.outer(mixing * damping / len(graph.indices), unspent)
        ranks *= graph.degrees[targets, None]
        arrived = settled.where(np.isin(settled.nodes, targets, kind="sort"))
        np.add.at(
            ranks, (targets.searchsorted(arrived.nodes), arrived.starts), (1 - damping) * arrived.amounts
        )
        return ranks

    def _push(self, nodes: np.ndarray, amounts: np.ndarray, least: float) -> tuple[_Walks, _Walks]:
        """The walks that were pushed on, of which 1 − damping settle, and those left waiting."""
        graph = self._graph
        front = _Walks(np.arange(len(nodes), dtype=np.int32), nodes.astype(np.int32), amounts)
        pushed, left = [], []
        while True:
            going = front.amounts > least * graph.degrees[front.nodes]
            left.append(front.where(~going))
            pushed.append(front := front.where(going))
            if not len(front.nodes):
                return _Walks.joined(pushed), _Walks.joined(left)
            links = graph.degrees[front.nodes]
            onward = graph.indices[spread(graph.indptr[front.nodes].astype(np.int64), links)]
            shares = self._damping * front.amounts / np.maximum(links, 1)
            front = _Walks(np.repeat(front.starts, links), onward, np.repeat(shares, links))
            if (large := shares > _POOLED * least).any():
                large = np.repeat(large, links)
                front = _Walks.joined([front.where(large).pooled(), front.where(~large)])


def _contenders(ranks: np.ndarray, behind: float) -> np.ndarray:
    """The leader and those close behind it; none if it is clear."""
    ordered = np.sort(ranks)[::-1]
    close = np.flatnonzero((ranks >= max(ordered[0] * (1 - behind), ordered[:_CONTENDERS][-1])) & (ranks > 0))
    return close if len(close) > 1 else close[:0]


def _unsorted(values: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((values, (rows, columns)), shape)
