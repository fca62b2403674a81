"""This module fits a `Network` by weighted maximum likelihood."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from wsd_desk.network import Network, softmax

Batch = tuple[np.ndarray, np.ndarray, np.ndarray]
"""A batch has features by mention, candidate and name, each mention's right candidate (or -1), and its weight."""

_STEP_SIZE = 256  # mentions


def fit(
    batches: Iterable[Batch],
    *,
    hidden: int = 12,
    members: int = 3,
    steps: int = 2500,
    decay: float = 7e-4,
    start: float = 0,
) -> Network:
    """Return the mean of several seeded fits, as one network. If some mentions have no right candidate,
    "none of them" is a further choice whose logit is 0. Weights decay to 0, but the first feature's to `start`."""
    by_size = defaultdict(list)
    for batch in batches:
        by_size[batch[0].shape[1]].append(batch)
    groups = [tuple(map(np.concatenate, zip(*group, strict=True))) for group in by_size.values()]
    fitted = [
        _fit_one(groups, hidden, steps, decay, start, np.random.default_rng(seed)) for seed in range(members)
    ]
    linear, own, lead, bias, out = zip(*fitted, strict=True)
    return Network(
        np.mean(linear, 0), np.hstack(own), np.hstack(lead), np.hstack(bias), np.hstack(out) / members
    )


def _fit_one(
    groups: list, hidden: int, steps: int, decay: float, start: float, random: np.random.Generator
) -> list[np.ndarray]:
    """Run Adam, with mentions drawn in proportion to their weights."""
    kinds = groups[0][0].shape[2]
    open_ended = any((right < 0).any() for _, right, _ in groups)
    shapes = [(kinds,), (kinds, hidden), (kinds, hidden), (hidden,), (hidden,)]
    parts = [random.normal(0, 0.05, shape).astype(np.float32) for shape in shapes]
    parts[0][0] += start
    means, squares, settled = ([np.zeros_like(part) for part in parts] for _ in range(3))
    totals = [np.cumsum(weights) for _, _, weights in groups]
    shares = np.array([total[-1] for total in totals])
    for step in range(steps):
        gradients = [decay * part for part in parts]
        gradients[0][0] -= decay * start
        gradients[0] *= 0.3
        for (features, right, _), total, size in zip(
            groups, totals, random.multinomial(_STEP_SIZE, shares / shares.sum()), strict=True
        ):
            if size:
                drawn = total.searchsorted(random.random(size) * total[-1])
                some = features[drawn].astype(np.promote_types(features.dtype, np.float32), copy=False)
                for gradient, more in zip(
                    gradients, _gradients(parts, some, right[drawn], open_ended), strict=True
                ):
                    gradient += more / _STEP_SIZE
        rate = 0.02 * min(1, (step + 1) / 100) * (1 - step / steps)
        for part, gradient, mean, square, late in zip(parts, gradients, means, squares, settled, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            part -= rate * mean / (np.sqrt(square) + 1e-6)
            late += 0.005 * (part - late)
    return settled


def _gradients(
    parts: list[np.ndarray], features: np.ndarray, right: np.ndarray, open_ended: bool
) -> list[np.ndarray]:
    linear, own, lead, bias, out = parts
    mentions, size, kinds = features.shape
    leads = (features - features.mean(1, keepdims=True)).reshape(-1, kinds)
    flat = features.reshape(-1, kinds)
    inner = np.tanh(flat @ own + leads @ lead + bias)
    logits = (flat @ linear + inner @ out).reshape(mentions, size)
    errors = softmax(np.hstack([logits, np.zeros((mentions, 1), np.float32)]) if open_ended else logits)
    errors[np.arange(mentions), right] -= 1
    errors = errors[:, :size].ravel()
    back = errors[:, None] * out * (1 - inner**2)
    return [errors @ flat, flat.T @ back, leads.T @ back, back.sum(0), errors @ inner]
