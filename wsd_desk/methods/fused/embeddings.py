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


def directions(background: Background, summed: np.ndarray, slack: float = 1e-9) -> np.ndarray:
    """Scale sums of embeddings to unit length in each space. With `slack`, short ones stay short."""
    split = len(background.topic_mean)
    return np.concatenate([_unit(summed[..., :split], slack), _unit(summed[..., split:], slack)], -1)


def direction_of(background: Background, ids: np.ndarray, counts: np.ndarray | float = 1) -> np.ndarray:
    """Return the direction of a bag of word ids, weighted by their IDF."""
    weights = (counts * background.idf[ids] * background.content[ids]).astype(np.float32)
    return directions(background, weights @ embeddings(background, ids))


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
