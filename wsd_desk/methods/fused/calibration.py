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
        return (1 - doubt) * softmax(sharpened) + doubt * softmax(sharpened / FLATTER)
