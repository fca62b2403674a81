"""A ridge regression of the sense on its examples finds what tells a term's senses apart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused.bags import DECAY, NO_IDS, SLOTS, WINDOW_SLOTS, keys
from wsd_desk.methods.fused.examples import SenseExamples, window_weights
from wsd_desk.methods.fused.topics import topic

_CITATIONS = 360  # of all the senses together
_OFFSET = 0.1
_TOPIC = 0.5  # beside 1 for the words


class Contrast(NamedTuple):
    """These are the regression's weights. The last axis of each array but `keys` runs over the senses."""

    keys: np.ndarray
    weights: np.ndarray
    topics: np.ndarray
    offsets: np.ndarray


def contrast(background: Background, found: Sequence[SenseExamples], own: np.ndarray, limit: int) -> Contrast:
    """Fit one regression on whole citations and one on windows. Keep `limit` weights, none for `own` words."""
    senses = len(found)
    chosen = [one.citations[: _CITATIONS // senses + 2] for one in found]
    sizes = np.array(list(map(len, chosen)))
    if background.index is None or np.count_nonzero(sizes) < 2:
        no_topics = np.zeros((len(background.topic_mean), senses))
        return Contrast(NO_IDS, np.empty((0, senses)), no_topics, np.zeros(senses))
    trust = np.concatenate(
        [one.weights[:n] / (one.weights[:n].sum() + 3) for one, n in zip(found, sizes, strict=True)]
    )
    noise = np.diag(senses / (trust * len(trust) + 1e-6)) + _OFFSET
    targets = np.repeat(np.eye(senses), sizes, 0) - (sizes > 0) / np.count_nonzero(sizes)

    rows, ids, counts = background.index.counts(np.concatenate(chosen))
    weights = (1 + np.log(counts)) * background.idf[ids] * (background.content[ids] & ~np.isin(ids, own))
    texts = _Table(len(trust), rows, keys(ids, 0), weights)
    topics = topic(background, background.topics_of(texts.shared_keys // len(SLOTS)), texts.shared)
    duals = np.linalg.solve(texts.similarity() + _TOPIC * topics @ topics.T + noise, targets)
    text_keys, text_weights = texts.weights(background, duals, limit * 2 // 3)

    rows, ids, weights = _windows(found, chosen)
    worth = _worth(background, ids, WINDOW_SLOTS) * ((ids >= 0) & ~np.isin(ids, own))
    values = weights[:, None] * worth * DECAY
    cells = np.repeat(rows, ids.shape[1]), keys(ids, WINDOW_SLOTS).ravel(), values.ravel()
    around = _Table(len(trust), *cells)
    near_duals = np.linalg.solve(around.similarity() + noise, targets)
    near_keys, near_weights = around.weights(background, near_duals, limit // 3)
    near_weights *= _worth(background, *np.divmod(near_keys, len(SLOTS)))[:, None] / 10
    return Contrast(
        np.concatenate([text_keys, near_keys]),
        np.concatenate([text_weights, near_weights]),
        _TOPIC * topics.T @ duals,
        _OFFSET * duals.sum(0),
    )


def _windows(found: Sequence[SenseExamples], chosen: Sequence[np.ndarray]) -> tuple[np.ndarray, ...]:
    """Return the windows in the chosen citations: the row of each, its word ids and its weight."""
    parts, first = [], 0
    for one, citations in zip(found, chosen, strict=True):
        order, kept = np.argsort(citations), np.isin(one.owners, citations)
        owners = one.owners[kept]
        rows = first + order[citations[order].searchsorted(owners)]
        parts.append((rows, one.windows[kept], window_weights(owners)))
        first += len(citations)
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def _worth(background: Background, ids: np.ndarray, slots: np.ndarray) -> np.ndarray:
    """Right beside the term, even a stop word says something."""
    return background.idf[ids] * background.content[ids] * np.where(slots > 1, 0.4, 1) + 1.5 * (slots > 1)


class _Table:
    """This matrix has a unit row for each citation, and is made from cells that may repeat."""

    def __init__(self, size: int, rows: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
        kept = values > 0
        cells, places = np.unique(columns[kept].astype(np.int64) * size + rows[kept], return_inverse=True)
        values = np.bincount(places, values[kept], len(cells))
        columns, self.rows = np.divmod(cells, size)
        self.values = values / np.sqrt(np.bincount(self.rows, values**2))[self.rows]
        self.keys, self.columns, times = np.unique(columns, return_inverse=True, return_counts=True)
        common = times > 1  # a word of one citation adds only to the diagonal
        self.shared_keys, kept = self.keys[common], common[self.columns]
        self.shared = np.zeros((size, len(self.shared_keys)), np.float32)
        self.shared[self.rows[kept], np.cumsum(common)[self.columns[kept]] - 1] = self.values[kept]

    def similarity(self) -> np.ndarray:
        similarity = self.shared @ self.shared.T
        np.fill_diagonal(similarity, 1)
        return similarity

    def weights(self, background: Background, duals: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the keys that are likely to matter most in a new text, and their weights."""
        sums = [np.bincount(self.columns, self.values * dual[self.rows], len(self.keys)) for dual in duals.T]
        weights = np.array(sums, float).T
        baseline = background.document_counts[self.keys // len(SLOTS)]
        kept = np.argsort(-np.abs(weights).max(1) * np.sqrt(baseline))[:limit]
        return self.keys[kept], weights[kept]
