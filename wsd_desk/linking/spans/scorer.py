"""Two small networks give each span its probability. The second also sees what the first thinks of the others."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from wsd_desk.linking.spans.features import Described, sigmoid

_HIDDEN = 48
_BATCH = 256
_PARTS = ("linear", "inner", "bias", "outer")
_DECAY = 1e-4

Layers = tuple[np.ndarray, ...]
"""A network has a weight for each feature, and one hidden layer's weights, biases and outputs."""


def _logits(layers: Layers, features: np.ndarray) -> np.ndarray:
    linear, inner, bias, outer = layers
    return features @ linear + np.maximum(features @ inner + bias, 0) @ outer


@dataclass(frozen=True, eq=False)
class SpanScorer:
    """The shipped scorer was fitted on many corpora and sizes of gold. A project's goes on from there."""

    networks: tuple[Layers, ...] = ()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        return cls(tuple(tuple(arrays[f"{part}{number}"] for part in _PARTS) for number in range(2)))

    def arrays(self) -> dict[str, np.ndarray]:
        return {
            f"{part}{number}": array
            for number, layers in enumerate(self.networks)
            for part, array in zip(_PARTS, layers, strict=True)
        }

    def probabilities(self, spans: Described) -> np.ndarray:
        first, *rest = self.networks
        features = spans.features.astype(
            np.float64
        )  # so that a text's neighbours on the sheet change nothing
        logits = _logits(first, features)
        for layers in rest:
            logits = _logits(layers, np.hstack([features, spans.context(logits)]))
        return spans.following(sigmoid(logits))

    def fitted(
        self,
        spans: Sequence[Described],
        marked: np.ndarray,
        steps: int,
        rate: float,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> "SpanScorer":
        """Return this scorer, or a new one if it is empty, after some steps of Adam on which spans were marked."""
        random, features = np.random.default_rng(0), np.vstack([each.features for each in spans])
        starts = self.networks or (None, None)
        first = _fit(starts[0], features, marked, steps, rate, random, lambda done: progress(done, 2 * steps))
        features = np.hstack([features, np.vstack([s.context(_logits(first, s.features)) for s in spans])])
        second = _fit(
            starts[1], features, marked, steps, rate, random, lambda n: progress(steps + n, 2 * steps)
        )
        return SpanScorer((first, second))


def _fit(
    start: Layers | None,
    features: np.ndarray,
    marked: np.ndarray,
    steps: int,
    rate: float,
    random: np.random.Generator,
    progress: Callable[[int], None],
) -> Layers:
    """Minimise the log loss, with weights that decay towards where they started."""
    width = features.shape[1]
    shapes = (width,), (width, _HIDDEN), (_HIDDEN,), (_HIDDEN,)
    layers = (
        [p.copy() for p in start] if start else [random.normal(0, 0.1, s).astype(np.float32) for s in shapes]
    )
    means, squares = ([np.zeros_like(part) for part in layers] for _ in range(2))
    linear, inner, bias, outer = layers
    for step in range(steps):
        if not step % 100:
            progress(step)
        drawn = random.integers(len(features), size=_BATCH)
        batch = features[drawn]
        hidden = np.maximum(batch @ inner + bias, 0)
        errors = (sigmoid(batch @ linear + hidden @ outer) - marked[drawn]) / np.float32(_BATCH)
        back = errors[:, None] * outer * (hidden > 0)
        gradients = errors @ batch, batch.T @ back, back.sum(0), errors @ hidden
        pace = rate * min(1, (step + 1) / 20) * (1 - step / steps) * (1 - 0.99 ** (step + 1)) ** 0.5
        for number, (part, gradient) in enumerate(zip(layers, gradients, strict=True)):
            gradient += _DECAY * (part - start[number] if start else part)
            means[number] += 0.1 * (gradient - means[number])
            squares[number] += 0.01 * (gradient**2 - squares[number])
            part -= pace * means[number] / (np.sqrt(squares[number]) + 1e-5)
    return tuple(layers)
