"""Personalised PageRank on an undirected graph, solved for the whole graph.

PageRank is linear in where the walks start. So one vector for a target, holding its rank when the walks start
at each node in turn, turns every later score of that target into a dot product.
"""

from __future__ import annotations

import math
from collections import OrderedDict
from typing import TYPE_CHECKING

import numpy as np
from scipy.sparse import csr_array

if TYPE_CHECKING:
    from wsd_desk.vocabulary.graph import Graph

_ERROR = 1e-5
_KEPT_BYTES = 160 << 20
_TOGETHER = 16


class ExactWalks:
    def __init__(self, graph: Graph, damping: float) -> None:
        degrees = graph.degrees
        steps = np.repeat((damping / np.maximum(degrees, 1)).astype(np.float32), degrees)
        self._step = csr_array((steps, graph.indices, graph.indptr), (len(graph), len(graph)))
        self._damping = damping
        self._vectors: OrderedDict[int, np.ndarray] = OrderedDict()
        self._room = max(_TOGETHER, _KEPT_BYTES // (4 * len(graph)))

    def ranks(self, sources: np.ndarray, weights: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each target's PageRank (columns) from each source (rows) that starts this weight of the walks."""
        ranks = np.empty((len(sources), len(targets)))
        for first in range(0, len(targets), _TOGETHER):
            for column, vector in enumerate(
                self._reverse(targets[first : first + _TOGETHER].tolist()), first
            ):
                ranks[:, column] = vector[sources]
        return ranks * weights[:, None]

    def _reverse(self, targets: list[int]) -> list[np.ndarray]:
        kept = self._vectors
        if new := [target for target in dict.fromkeys(targets) if target not in kept]:
            kept.update(zip(new, self._solve(new), strict=True))
        for target in targets:
            kept.move_to_end(target)
        while len(kept) > self._room:
            kept.popitem(last=False)
        return [kept[target] for target in targets]

    def _solve(self, targets: list[int]) -> list[np.ndarray]:
        """x = step x + (1 − damping) e, by Chebyshev iteration: a third of the steps that plain iteration takes."""
        damping, own = self._damping, (targets, range(len(targets)))
        rate = damping / (1 + math.sqrt(1 - damping**2))
        before, now = np.zeros((2, self._step.shape[0], len(targets)), np.float32)
        now[own] = 1 - damping
        stride = 2.0
        for _ in range(math.ceil(math.log(_ERROR) / math.log(rate))):
            stride = 1 / (1 - damping**2 * stride / 4)
            after = self._step @ now
            after[own] += 1 - damping
            after *= stride
            before *= 1 - stride
            after += before
            before, now = now, after
        return [np.maximum(column, 0) for column in now.T]
