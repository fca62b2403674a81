"""A text's topic is the direction in which its words' topic vectors lie from those of the average text."""

from collections.abc import Sequence

import numpy as np

from wsd_desk.background import Background


def word_topics(background: Background, ids: np.ndarray) -> np.ndarray:
    """Return each word's topic vector less the average one, weighted by its IDF. A rare word's is zeros."""
    topics = background.topics_of(ids)
    weights = background.idf[ids] * (np.einsum("ij,ij->i", topics, topics) > 0)
    topics -= background.topic_mean
    topics *= weights[:, None]
    return topics


def unit(rows: np.ndarray, slack: float = 1e-9) -> np.ndarray:
    """Scale vectors to unit length. With more `slack`, short ones stay short."""
    return rows / np.sqrt(np.einsum("...i,...i", rows, rows) + slack)[..., None]


def topic(background: Background, vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the topic of some words' vectors as they are stored. `weights` may have a row for each text."""
    weights = weights.astype(np.float32, copy=False)
    return unit(weights @ vectors - weights.sum(-1, keepdims=True) * background.topic_mean)


def topic_of_bag(background: Background, ids: np.ndarray, counts: np.ndarray | float = 1) -> np.ndarray:
    return unit((counts * background.content[ids]).astype(np.float32) @ word_topics(background, ids))


def topic_of_words(background: Background, folded: Sequence[str]) -> np.ndarray:
    return topic_of_bag(background, background.word_ids(list(dict.fromkeys(folded))))
