"""Topic vectors of words: latent semantic analysis of which sampled citations they occur in."""

from pathlib import Path

import numpy as np

from wsd_desk.background.arrays import load, save
from wsd_desk.background.store import TOPIC_SCALE
from wsd_desk.progress import Progress

_TOPICS = 256
MAX_WORDS = 80_000
MIN_CITATIONS = 3


def write_topics(folder: Path, seed: int, progress: Progress) -> None:
    progress("Finding topics", 0, 0)
    from scipy.sparse import csr_array
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    starts, members = load(folder, "nearest_starts")[: MAX_WORDS + 1], load(folder, "nearest_rows")
    idf, frequency = load(folder, "idf"), np.diff(starts)
    kept = np.flatnonzero(frequency >= MIN_CITATIONS)
    topics = np.zeros((kept.max(initial=0) + 1, _TOPICS if len(kept) else 1), np.float32)
    if len(kept):
        weights = np.maximum(frequency, 1) ** -0.35 * np.minimum(1, idf[: len(frequency)] / 3)
        by_word = csr_array((np.repeat(weights.astype(np.float32), frequency), members[: starts[-1]], starts))
        matrix = normalize(by_word[kept].T.tocsr())
        progress("Finding topics", 0, 0)
        found = randomized_svd(matrix, min(_TOPICS, *matrix.shape), n_iter=3, random_state=seed)[2]
        topics = topics[:, : len(found)]
        topics[kept] = found.T
    save_topics(folder, topics)


def save_topics(folder: Path, topics: np.ndarray) -> None:
    """Store a row for each of the commonest words at unit length, and their mean over a typical text."""
    unit = topics / np.maximum(np.linalg.norm(topics, axis=1, keepdims=True), 1e-12)
    weights = (load(folder, "document_counts") * load(folder, "idf"))[: len(unit)] * unit.any(axis=1)
    save(
        folder,
        topics=np.round(unit * TOPIC_SCALE).clip(-127, 127).astype(np.int8),
        topic_mean=(weights @ unit / (weights.sum() or 1)).astype(np.float32),
    )
