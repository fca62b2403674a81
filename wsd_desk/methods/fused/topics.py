"""A text's topic is the direction in which its words' topic vectors lie from those of the average text."""

from collections.abc import Sequence

import numpy as np

from wsd_desk.background import Background
from wsd_desk.background.store import TOPIC_SCALE


def word_topics(background: Background, ids: np.ndarray) -> np.ndarray:
    """Return each word's topic vector less the average one, weighted by its IDF. A rare word's is zeros."""
    vectors, weights = stored_topics(background, ids)
    return (vectors / np.float32(TOPIC_SCALE) - background.topic_mean) * weights[:, None]


def stored_topics(background: Background, ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return some words' topic vectors as bytes, and the weight of each: its IDF, or 0 if it has no vector."""
    vectors = background.topics.take(ids, 0, mode="clip")
    has_one = (ids >= 0) & (ids < len(background.topics)) & (vectors != 0).any(1)
    return vectors, background.idf[ids] * has_one


def summed_topics(background: Background, sums: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Turn weighted sums of `stored_topics`, given each one's total weight, into sums of `word_topics`."""
    return sums / np.float32(TOPIC_SCALE) - weights[..., None] * background.topic_mean


def unit(rows: np.ndarray, slack: float = 1e-9) -> np.ndarray:
    """Scale vectors to unit length. With more `slack`, short ones stay short."""
    return rows / np.sqrt(np.einsum("...i,...i", rows, rows) + slack)[..., None]


def topic(background: Background, vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the topic of some words' vectors as they are stored. `weights` may have a row for each text."""
    weights = weights.astype(np.float32, copy=False)
    return unit(weights @ vectors - weights.sum(-1, keepdims=True) * background.topic_mean)


def topic_of_bag(background: Background, ids: np.ndarray, counts: np.ndarray | float = 1) -> np.ndarray:
    vectors, weights = stored_topics(background, ids)
    weights = (weights * counts * background.content[ids]).astype(np.float32)
    return unit(summed_topics(background, weights @ vectors.astype(np.float32), weights.sum()))


def topic_of_words(background: Background, folded: Sequence[str]) -> np.ndarray:
    if not folded:
        return np.zeros_like(background.topic_mean)
    return topic_of_bag(background, background.word_ids(list(dict.fromkeys(folded))))
