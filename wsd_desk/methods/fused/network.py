"""The small model that turns signals into probabilities, and the weights shipped for it."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

import numpy as np

from wsd_desk.paths import RESOURCES

WEIGHTS = RESOURCES / "weights.npz"


@dataclass(frozen=True)
class Network:
    """A conditional logit with one hidden layer, which sees each candidate's signals and their lead over
    the candidates' mean. It can thus trust a signal more where the sense is well known."""

    linear: np.ndarray
    own: np.ndarray
    lead: np.ndarray
    bias: np.ndarray
    out: np.ndarray

    def inner(self, signals: np.ndarray) -> np.ndarray:
        lead = signals - signals.sum(-2, keepdims=True) / signals.shape[-2]
        return signals @ self.own + lead @ self.lead + self.bias

    def logits(self, signals: np.ndarray) -> np.ndarray:
        """From signals by mention, candidate and kind."""
        return signals @ self.linear + np.tanh(self.inner(signals)) @ self.out

    def shares(self, signals: np.ndarray, candidate: int) -> np.ndarray:
        """What each signal adds to the logit of one mention's candidate, over that of the average candidate."""
        lead = signals[candidate] - signals.mean(0)
        before, after = signals.mean(0) @ self.own + self.bias, self.inner(signals)[candidate]
        slopes = (np.tanh(after) - np.tanh(before)) / np.where(after == before, 1, after - before)
        return lead * (self.linear + (self.own + self.lead) @ (slopes * self.out))


@cache
def shipped(name: str) -> Network:
    with np.load(WEIGHTS) as stored:
        return Network(*(stored[f"{name}.{part}"].astype(np.float64) for part in Network.__match_args__))
