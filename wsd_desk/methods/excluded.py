"""The background citations that are under evaluation."""

import numpy as np

from wsd_desk.methods.knowledge import Knowledge


def excluded_citations(knowledge: Knowledge) -> np.ndarray:
    """Their numbers, in order. Get them with `knowledge.shared(excluded_citations)`."""
    index = knowledge.background.index
    return np.empty(0, np.int64) if index is None else index.numbers(knowledge.excluded)
