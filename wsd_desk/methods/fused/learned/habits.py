"""Some projects keep one concept for a string, whatever the context. A project's own gold says how far it does.

The weights are fitted on several corpora at once, so by themselves they trust a lone decision too little for these.
"""

from math import log

import numpy as np

from wsd_desk.linking.lexicon import Consistency
from wsd_desk.methods.fused.learned.prior import FEATURES

_USUAL_ODDS = 4  # of a repeated string keeping its concepts; up to these, the weights need no help
_MAX_BONUS = 1.5  # log odds, so that a sense which the context makes five times as likely still wins
_CHOSEN, _OTHERS, _ABBREVIATION = map(FEATURES.index, ("labels chosen", "labels others", "abbreviation"))


def habit_bonus(found: Consistency) -> float:
    """Return the log odds by which a project's strings keep their concepts more than is usual."""
    odds = (found.kept + _USUAL_ODDS) / (found.varied + 1)
    return min(max(log(odds / _USUAL_ODDS), 0), _MAX_BONUS)


def habitual_sense(measured: np.ndarray) -> int | None:
    """Return the position of the candidate that all a word's labels name. A short form has no habit."""
    chosen = np.flatnonzero(measured[:, _CHOSEN])
    agreed = len(chosen) == 1 and not measured[0, _OTHERS]
    return int(chosen[0]) if agreed and not measured[0, _ABBREVIATION] else None
