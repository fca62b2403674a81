"""This module finds the path between two concepts that is shown as evidence."""

import math
from itertools import pairwise

import numpy as np

from wsd_desk.ragged import among, rows, runs
from wsd_desk.vocabulary.graph import Graph

_MAX_LENGTH = 8
_MAX_LINKS = 20_000  # followed in one step of the search; hubs are the first to be left out
_MAX_WIDTH = 20


def likeliest_path(graph: Graph, start: int, end: int) -> list[int]:
    """Return the shortest path that a walk most often takes, which avoids hubs. It is empty if none is near."""
    layers = _layers(graph, start, end)
    if not layers:
        return []
    best = {start: (0.0, [start])}  # for each node: the cost of the way there, and that way
    for near, far in pairwise(layers):
        for node in near.tolist():
            cost, way = best[node][0] + math.log(graph.degrees[node]), best[node][1]
            for other in among(far, _neighbours(graph, np.array([node]))).tolist():
                if other not in best or cost < best[other][0]:
                    best[other] = cost, [*way, other]
    return best[end][1]


def _layers(graph: Graph, start: int, end: int) -> list[np.ndarray]:
    """Return nodes of the shortest paths by their distance from the start, found by searching from both ends."""
    sides = [np.array([start])], [np.array([end])]
    while not len(middle := among(sides[0][-1], sides[1][-1])):
        side = min(sides, key=lambda side: graph.degrees[side[-1]].sum())
        front = _least_linked(graph, side[-1])
        front = front[: max(1, int(np.cumsum(graph.degrees[front]).searchsorted(_MAX_LINKS)))]
        reached = _neighbours(graph, front)
        for layer in side[-2:]:
            reached = among(reached, layer, False)
        side.append(reached)
        if not len(reached) or sum(map(len, sides)) > _MAX_LENGTH + 2:
            return []
    halves = []
    for side in sides:
        half = [np.sort(_least_linked(graph, middle)[:_MAX_WIDTH])]
        for layer in side[-2::-1]:
            half.append(among(layer, _neighbours(graph, half[-1])))
        halves.append(half)
    return halves[0][:0:-1] + halves[1]


def _least_linked(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    return nodes[np.argsort(graph.degrees[nodes], kind="stable")]


def _neighbours(graph: Graph, nodes: np.ndarray) -> np.ndarray:
    return runs(np.sort(graph.indices[rows(graph.indptr, nodes)[0]]))[0]
