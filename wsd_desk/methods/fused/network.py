"""This module holds the small model that turns features into probabilities, and the weights shipped for it."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from wsd_desk.errors import DeskError
from wsd_desk.paths import RESOURCES

WEIGHTS = RESOURCES / "weights.npz"


@dataclass(frozen=True)
class Network:
    """This conditional logit with one hidden layer sees each candidate's features and their lead over
    the candidates' mean. It can thus trust a feature more where the sense is well known."""

    linear: np.ndarray
    own: np.ndarray
    lead: np.ndarray
    bias: np.ndarray
    out: np.ndarray

    def inner(self, features: np.ndarray) -> np.ndarray:
        lead = features - features.sum(-2, keepdims=True) / features.shape[-2]
        return features @ self.own + lead @ self.lead + self.bias

    def logits(self, features: np.ndarray) -> np.ndarray:
        """Return logits by mention and candidate, from features by mention, candidate and name."""
        return features @ self.linear + np.tanh(self.inner(features)) @ self.out

    def shares(self, features: np.ndarray, candidate: int) -> np.ndarray:
        """Return what each feature adds to the logit of one mention's candidate, over that of the average candidate."""
        lead = features[candidate] - features.mean(0)
        before, after = features.mean(0) @ self.own + self.bias, self.inner(features)[candidate]
        slopes = (np.tanh(after) - np.tanh(before)) / np.where(after == before, 1, after - before)
        return lead * (self.linear + (self.own + self.lead) @ (slopes * self.out))


@cache
def shipped(name: str, features: tuple[str, ...]) -> Network:
    """Load one of the shipped networks, unless it was fitted on other features than these, in this order."""
    with np.load(WEIGHTS) as stored:
        fitted_on = tuple(stored.get(f"{name}.features", ()))
        if fitted_on != features:
            differing = ", ".join(sorted({*fitted_on} ^ {*features})) or "their order"
            raise DeskError(
                f"{WEIGHTS}: “{name}” was fitted on other features ({differing}). Install or fit it again."
            )
        return Network(*(stored[f"{name}.{part}"].astype(np.float64) for part in Network.__match_args__))
