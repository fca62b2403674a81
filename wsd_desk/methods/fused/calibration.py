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
_ESTIMATED, _SHOWN = (0, 0.85, 0.985, 1), (0, 0.85, 0.95, 1)
"""Curators accept scores above .95 unread, so that range is kept for those that are wrong less than once in 100."""


def features(logits: np.ndarray, support: np.ndarray) -> np.ndarray:
    """Return the `FEATURES` by mention and name."""
    leading = np.argsort(-logits, kind="stable").take([0, 1], 1, mode="clip")
    theirs = np.take_along_axis(support, leading[:, :, None], 1).reshape(len(logits), -1)
    return np.concatenate([np.ones((len(logits), 1)), theirs], 1)


class Calibration(NamedTuple):
    """These weights give the log of a factor for the logits, and the log odds of the flatter copy."""

    sharpness: np.ndarray
    doubt: np.ndarray

    def probabilities(self, logits: np.ndarray, support: np.ndarray) -> np.ndarray:
        known = features(logits, support)
        sharpened = logits * np.exp(known @ self.sharpness)[:, None]
        doubt = 1 / (1 + np.exp(-known @ self.doubt))[:, None]
        return _cautious((1 - doubt) * softmax(sharpened) + doubt * softmax(sharpened / FLATTER))


def _cautious(probabilities: np.ndarray) -> np.ndarray:
    """Lower a high score a little, and raise the others in proportion."""
    best = probabilities.max(1, keepdims=True)
    shown = np.interp(best, _ESTIMATED, _SHOWN)
    return np.where(probabilities == best, shown, probabilities * (1 - shown + 1e-12) / (1 - best + 1e-12))
