"""A word's embedding is its topic vector followed by its word vector, each less that of the average word."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wsd_desk.background import Background

SPACES = ("topic", "vector")
_AVERAGED = 3000  # of the commonest words


def embeddings(background: Background, ids: np.ndarray) -> np.ndarray:
    """Return a row for each word id. It has zeros in a space that lacks the word."""
    topics, vectors = background.topics_of(ids), _unit(background.vectors_of(ids))
    topics -= topics.any(1, keepdims=True) * background.topic_mean
    vectors -= vectors.any(1, keepdims=True) * _mean_vector(background)
    return np.concatenate([topics, vectors], 1)


def summed(background: Background, ids: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the sum of some words' embeddings, weighted by their IDF, for each row of `weights`."""
    weights = (weights * background.idf[ids]).astype(np.float32)
    topics, vectors = background.topics_of(ids), background.vectors_of(ids)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    has_topic, has_vector = np.einsum("ij,ij->i", topics, topics) > 0, lengths > 0
    parts = [
        weights @ topics - (weights @ has_topic)[..., None] * background.topic_mean,
        weights / (lengths + 1e-9) @ vectors - (weights @ has_vector)[..., None] * _mean_vector(background),
    ]
    return np.concatenate(parts, -1)


def directions(background: Background, sums: np.ndarray, slack: float = 1e-9) -> np.ndarray:
    """Scale sums of embeddings to unit length in each space. With `slack`, short ones stay short."""
    split = len(background.topic_mean)
    return np.concatenate([_unit(sums[..., :split], slack), _unit(sums[..., split:], slack)], -1)


def direction_of(background: Background, ids: np.ndarray, counts: np.ndarray | float = 1) -> np.ndarray:
    """Return the direction of a bag of word ids, weighted by their IDF."""
    return directions(background, summed(background, ids, counts * background.content[ids]))


def direction_of_words(background: Background, folded: Sequence[str]) -> np.ndarray:
    return direction_of(background, background.word_ids(list(dict.fromkeys(folded))))


def cosines(background: Background, texts: np.ndarray, senses: np.ndarray) -> np.ndarray:
    """Compare directions by text with directions by kind and sense. Return them by text, space, kind and sense."""
    split, flat = len(background.topic_mean), senses.reshape(-1, senses.shape[-1])
    found = np.concatenate([texts[:, :split] @ flat[:, :split].T, texts[:, split:] @ flat[:, split:].T], 1)
    return found.reshape(len(texts), len(SPACES), *senses.shape[:-1])


@lru_cache(maxsize=4)
def _mean_vector(background: Background) -> np.ndarray:
    vectors = _unit(background.vectors[:_AVERAGED].astype(np.float32))
    return vectors.sum(0) / np.float32(max(1, vectors.any(1).sum()))


def _unit(rows: np.ndarray, slack: float = 1e-9) -> np.ndarray:
    return rows / np.sqrt(np.einsum("...i,...i", rows, rows) + slack)[..., None]
