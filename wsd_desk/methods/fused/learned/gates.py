"""A gated logit adds up kinds of evidence, each with a weight that depends on the circumstances.

No weight is ever negative, so more evidence for a candidate never lowers its score.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wsd_desk.errors import DeskError


class Inputs(NamedTuple):
    """`evidence` is by mention, candidate and kind, and `circumstances` by mention and name."""

    evidence: np.ndarray
    circumstances: np.ndarray


@dataclass(frozen=True)
class GatedLogit:
    """`gates` has a row for each circumstance and then one of biases, and a column for each kind of evidence."""

    gates: np.ndarray

    def weights(self, circumstances: np.ndarray) -> np.ndarray:
        return np.logaddexp(0, circumstances @ self.gates[:-1] + self.gates[-1])

    def logits(self, inputs: Inputs) -> np.ndarray:
        """Return logits by mention and candidate."""
        return np.einsum("mck,mk->mc", inputs.evidence, self.weights(inputs.circumstances))

    def parts(self, inputs: Inputs) -> np.ndarray:
        """Return what each kind of evidence adds to the logits."""
        return inputs.evidence * self.weights(inputs.circumstances)[:, None]

    def arrays(self, name: str, features: tuple[str, ...]) -> dict[str, np.ndarray]:
        """Return what `np.savez` must store for `load_gates`."""
        return {f"{name}.gates": self.gates, f"{name}.features": np.array(features)}


@cache
def load_gates(path: Path, name: str, features: tuple[str, ...]) -> GatedLogit:
    with np.load(path) as stored:
        if tuple(stored.get(f"{name}.features", ())) != features:
            raise DeskError(f"{path}: “{name}” was fitted on other features. Install or fit it again.")
        return GatedLogit(stored[f"{name}.gates"])
