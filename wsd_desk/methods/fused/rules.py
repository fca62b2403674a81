"""Two rules add to the network's logits, where labelled examples were too few to teach it."""

import numpy as np

from wsd_desk.methods.fused.features import FEATURES

_COLLOCATED = 2.0  # log odds
_NOT_AS_DEFINED = -4.0
_NEAR = 0.66  # in the units of "long form coverage": a third of the stems are shared
_UNLIKE = 0.8  # in those of "long form similarity": 70% alike
_READ = list(map(FEATURES.index, ("collocation", "is name", "long form coverage", "long form similarity")))


def adjustments(features: np.ndarray) -> dict[str, np.ndarray]:
    """Return what the rules add to each candidate, by group of features.

    The best collocation gains. A short form's own sense loses if it has nothing in common with the long form
    that the text gives, and another candidate has.
    """
    collocated, is_name, coverage, similarity = np.moveaxis(features[..., _READ], -1, 0)
    unlike = (is_name > 0) & (coverage == 0) & (similarity < _UNLIKE)
    return {
        "collocations": _COLLOCATED * (collocated > 0),
        "defined": _NOT_AS_DEFINED * (unlike & (coverage.max(-1, keepdims=True) >= _NEAR)),
    }
