"""Calibration allows for what no text settles, such as an annotator's choice between two near-synonyms.

It mixes a ranking with a much flatter copy of itself, and so never changes the order. How sharp the ranking is, and
the copy's share, depend on what is known of the two best senses.
"""

from typing import NamedTuple

import numpy as np

from wsd_desk.methods.fused.features import SUPPORT
from wsd_desk.network import softmax

FEATURES = ("one", *(f"{name}, {which}" for which in ("best", "second") for name in SUPPORT))
FLATTER = 6
_ESTIMATED, _CEILING = (0.94, 0.985, 0.99, 1), (0.94, 0.95, 0.99, 1)
"""Curators accept scores above .95 unread, so that range is kept for those that are wrong less than once in 100."""


def features(logits: np.ndarray, support: np.ndarray) -> np.ndarray:
    """Return the `FEATURES` by mention and name."""
    leading = np.argsort(-logits, kind="stable").take([0, 1], 1, mode="clip")
    theirs = np.take_along_axis(support, leading[:, :, None], 1).reshape(len(logits), -1)
    return np.concatenate([np.ones((len(logits), 1)), theirs], 1)


class Mixture(NamedTuple):
    """These weights give the log of a factor for the logits, and the log odds of the flatter copy."""

    sharpness: np.ndarray
    doubt: np.ndarray

    def probabilities(self, logits: np.ndarray, known: np.ndarray) -> np.ndarray:
        sharpened = logits * np.exp(known @ self.sharpness)[:, None]
        doubt = 1 / (1 + np.exp(-known @ self.doubt))[:, None]
        return (1 - doubt) * softmax(sharpened) + doubt * softmax(sharpened / FLATTER)


class Calibration(NamedTuple):
    """Most mentions in a new document are of terms that the network was fitted on, and it does better on those.

    So the scores are those for new documents, but a high one must also hold for a new term.
    """

    new_documents: Mixture
    new_terms: Mixture

    def probabilities(self, logits: np.ndarray, support: np.ndarray) -> np.ndarray:
        known = features(logits, support)
        chances = self.new_documents.probabilities(logits, known)
        best = chances.max(1, keepdims=True)
        if_new = self.new_terms.probabilities(logits, known).max(1, keepdims=True)
        shown = np.minimum(best, np.interp(if_new, _ESTIMATED, _CEILING))
        return np.where(chances == best, shown, chances * (1 - shown + 1e-12) / (1 - best + 1e-12))
