"""This module implements personalised PageRank on a graph too large to solve, by pushing walks out from both ends.

A push from x leaves a settled part p and a residual r, with π(x, ·) = p + Σ r(u) π(u, ·). The graph is
undirected, so π(u, t) = π(t, u) d(t) / d(u), and a push from a source s and one from a target t combine:

    π(s, t) ≈ pₛ(t) + d(t) Σ rₛ(u) (pₜ(u) + λ rₜ(u)) / d(u) + (1 − λ) d(t) |rₛ| |rₜ| / Σ d

Where two residuals meet, a share λ of the walks lingers: the 1 − c that settles there, and some that come
back. The rest is taken as mixed over the whole graph. Targets that come close to winning are pushed again,
further, so the work goes where it can change the answer.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from wsd_desk.methods.knowledge_based.ppr.walks import RankQuery
from wsd_desk.ragged import rows
from wsd_desk.vocabulary.graph import Graph

_FROM_SOURCES = 1.5e-6
"""A node is pushed while it holds this much of the walks for each of its links."""
_FROM_TARGETS = ((2e-4, 0.15), (2e-5, 0.03), (3e-6, 0.0))
"""Each pass over the targets has such a threshold, and says how far behind the leader one may go on."""
_CONTENDERS = 4
_LAST = 4  # walks sent on in smaller amounts, as a multiple of the least, would seldom be pushed again
_RETURNING = 0.24  # of the walks that go on from a meeting; fitted to exact ranks on a generated release
_HUB = 100  # with this many links, next to none return
_SPENT = 0.05  # with less of its walks left, a push has run out of nodes: it is in a small component


class _Walks(NamedTuple):
    """This class holds amounts of walks at nodes, each with the number of the start that it came from."""

    starts: np.ndarray
    nodes: np.ndarray
    amounts: np.ndarray

    def where(self, kept: np.ndarray) -> Self:
        places = np.flatnonzero(kept)
        return type(self)(*(part[places] for part in self))

    @classmethod
    def joined(cls, many: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*many, strict=True)))

    def pooled(self) -> "_Walks":
        keys, places = np.unique(self.starts.astype(np.int64) << 32 | self.nodes, return_inverse=True)
        return _Walks((keys >> 32).astype(np.int32), keys.astype(np.int32), np.bincount(places, self.amounts))


class PushedWalks:
    def __init__(self, graph: Graph, damping: float) -> None:
        self._graph, self._damping = graph, damping
        self._reached = np.zeros(len(graph), bool)  # whether the current context's walks are left at a node
        self._rows = np.zeros(len(graph), np.int32)  # and if so, a small number that stands for the node

    def ranks(
        self, sources: np.ndarray, weights: np.ndarray, queries: Sequence[RankQuery]
    ) -> list[np.ndarray]:
        """Approximate `ExactWalks.ranks`. The closer a target comes to winning, the more exact its figures."""
        settled, left, unspent = self._push(sources, weights, _FROM_SOURCES)
        nodes = left.nodes.astype(np.intp)
        self._rows[nodes] = np.arange(len(nodes), dtype=np.int32)
        field = left._replace(nodes=self._rows[nodes])
        try:
            self._reached[nodes] = True
            return self._refined(queries, settled, field, unspent)
        finally:
            self._reached[nodes] = False

    def _refined(
        self, queries: Sequence[RankQuery], settled: _Walks, field: _Walks, unspent: np.ndarray
    ) -> list[np.ndarray]:
        answers = [np.zeros((len(targets), len(counted))) for targets, counted in queries]
        wanted = [np.arange(len(targets)) for targets, _ in queries]
        for least, behind in _FROM_TARGETS:
            contending = [query.targets[own] for query, own in zip(queries, wanted, strict=True)]
            nodes = np.unique(np.concatenate(contending))
            if not len(nodes):
                break
            ranks = self._meet(nodes, least, settled, field, unspent)
            for number, ((targets, counted), own) in enumerate(zip(queries, wanted, strict=True)):
                if len(own):
                    answers[number][own] = ranks[nodes.searchsorted(targets[own])] * counted
                    wanted[number] = _contenders(answers[number].sum(axis=1), behind)
        return answers

    def _meet(
        self, targets: np.ndarray, least: float, settled: _Walks, field: _Walks, unspent: np.ndarray
    ) -> np.ndarray:
        """Apply the module's formula to sorted targets (rows) and each source (columns)."""
        graph, damping = self._graph, self._damping
        near, left, mixing = self._push(targets, np.ones(len(targets)), least, meeting=True)
        left = left.where(self._reached[left.nodes])
        staying = 1 - damping + damping * _RETURNING * (graph.degrees[left.nodes] < _HUB)
        met = _Walks.joined([near, left._replace(amounts=staying * left.amounts)])
        met = met.where(self._reached[met.nodes])
        places, shared = self._rows[met.nodes], np.zeros(len(field.nodes), bool)
        shared[places] = True
        field = field.where(shared[field.nodes])
        by_link = met.amounts / graph.degrees[met.nodes]
        reach = csr_array((by_link, (met.starts, places)), (len(targets), len(shared)))
        waiting = csr_array((field.amounts, (field.nodes, field.starts)), (len(shared), len(unspent)))
        mixed = mixing * damping * (1 - _RETURNING) / len(graph.indices)
        ranks = (reach @ waiting).toarray() + np.outer(mixed, unspent)
        ranks *= graph.degrees[targets, None]
        arrived = settled.where(np.isin(settled.nodes, targets, kind="sort"))
        np.add.at(ranks, (targets.searchsorted(arrived.nodes), arrived.starts), arrived.amounts)
        return ranks

    def _push(
        self, nodes: np.ndarray, amounts: np.ndarray, least: float, *, meeting: bool = False
    ) -> tuple[_Walks, _Walks, np.ndarray]:
        """Return the walks that settled, those left (if `meeting`, only where the context's are), and each
        start's |r|."""
        degrees, damping = self._graph.degrees, self._damping
        front = _Walks(np.arange(len(nodes), dtype=np.int32), nodes.astype(np.int32), amounts)
        settled: list[_Walks] = []
        left, unspent = [], amounts.copy()
        while not settled or len(front.nodes):
            going = front.amounts > least * degrees[front.nodes]
            left.append(front.where(~going))
            front = front.where(going)
            links = degrees[front.nodes]
            settled.append(front._replace(amounts=(1 - damping) * front.amounts))
            unspent -= np.bincount(front.starts, front.amounts * (1 - damping * (links > 0)), len(nodes))
            shares = front._replace(amounts=damping * front.amounts / np.maximum(links, 1))
            last = shares.amounts < _LAST * least
            left.append(self._step(shares.where(last), meeting))
            front = self._step(shares.where(~last), False).pooled()
        unspent[unspent < _SPENT * amounts] = 0
        return _Walks.joined(settled), _Walks.joined(left), unspent

    def _step(self, shares: _Walks, meeting: bool) -> _Walks:
        """Send each amount along every link of its node."""
        places, links = rows(self._graph.indptr, shares.nodes)
        onward = self._graph.indices.take(places)
        if not meeting:
            return _Walks(np.repeat(shares.starts, links), onward, np.repeat(shares.amounts, links))
        met = np.flatnonzero(self._reached.take(onward))
        senders = np.cumsum(links).searchsorted(met, "right")
        return _Walks(shares.starts[senders], onward[met], shares.amounts[senders])


def _contenders(ranks: np.ndarray, behind: float) -> np.ndarray:
    """Return the leader and those close behind it; none if it is clear."""
    ordered = np.sort(ranks)[::-1]
    close = np.flatnonzero((ranks >= max(ordered[0] * (1 - behind), ordered[:_CONTENDERS][-1])) & (ranks > 0))
    return close if len(close) > 1 else close[:0]
