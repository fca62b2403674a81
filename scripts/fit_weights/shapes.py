"""These functions choose among a term's mentions, given the sense of each, so that the senses are spread otherwise."""

import numpy as np

EVENED = ("initials", "words", "related")
"""These kinds of term stand for a benchmark, whose senses are equally common."""


def even(senses: np.ndarray, random: np.random.Generator, slack: float = 1) -> np.ndarray:
    """Keep of each sense at most `slack` times as many as the rarest has."""
    rows = [np.flatnonzero(senses == sense) for sense in np.unique(senses)]
    return np.concatenate([random.permutation(each)[: round(slack * min(map(len, rows)))] for each in rows])


def thinned(senses: np.ndarray, random: np.random.Generator, common: int, share: float = 0.1) -> np.ndarray:
    """Keep all of the sense `common`, and so many of the others that they have this share."""
    kept, others = np.flatnonzero(senses == common), random.permutation(np.flatnonzero(senses != common))
    return np.concatenate([kept, others[: round(len(kept) * share / (1 - share))]])


def few(senses: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return random.choice(len(senses), random.choice([2, 3, 5, 8, 12]), replace=False)
