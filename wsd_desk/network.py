"""This module holds the small model that turns candidates' features into probabilities."""

from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from wsd_desk.errors import DeskError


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

    def arrays(self, name: str, features: tuple[str, ...]) -> dict[str, np.ndarray]:
        """Return what `np.savez` must store for `load_network`."""
        parts = asdict(self) | {"features": np.array(features)}
        return {f"{name}.{part}": array for part, array in parts.items()}


@cache
def load_network(path: Path, name: str, features: tuple[str, ...]) -> Network:
    """Load one of a file's networks, unless it was fitted on other features than these, in this order."""
    with np.load(path) as stored:
        fitted_on = tuple(stored.get(f"{name}.features", ()))
        if fitted_on != features:
            differing = ", ".join(sorted({*fitted_on} ^ {*features})) or "their order"
            raise DeskError(
                f"{path}: “{name}” was fitted on other features ({differing}). Install or fit it again."
            )
        return Network(*(stored[f"{name}.{part}"].astype(np.float64) for part in Network.__match_args__))


def softmax(logits: np.ndarray) -> np.ndarray:
    """Turn each row of log odds into probabilities. scipy's own would slow the start of `suggest`."""
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)
