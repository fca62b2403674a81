"""This module fits a `Mixture` to held-out logits, by weighted maximum likelihood."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from scripts.fit_weights.cases import TrainingCase
from wsd_desk.methods.fused.calibration import FLATTER, Mixture, features
from wsd_desk.network import softmax

_ABSENT = -1e4  # the logit that pads a short list of candidates


def fit_mixture(cases: Sequence[TrainingCase], weights: Sequence[float], decay: float) -> Mixture:
    """Each case's mentions have its weight."""
    size = max(case.logits.shape[1] for case in cases)
    logits = np.concatenate(
        [np.pad(c.logits, ((0, 0), (0, size - c.logits.shape[1])), constant_values=_ABSENT) for c in cases]
    )
    known = np.concatenate([features(case.logits, case.support) for case in cases])
    right = np.arange(len(logits)), np.concatenate([case.right for case in cases])
    shares = np.repeat(weights, [len(case.right) for case in cases])
    shares /= shares.sum()
    start = np.zeros((2, known.shape[1]))
    start[1, 0] = -3

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        sharpness, odds = flat.reshape(2, -1) @ known.T
        doubt, parts, slope = expit(odds), [], 0
        for share, flatter in ((1 - doubt, 1), (doubt, FLATTER)):
            scaled = logits * np.exp(sharpness)[:, None] / flatter
            chances = softmax(scaled)
            parts.append(share * chances[right])
            slope += parts[-1] * (scaled[right] - (chances * scaled).sum(1))
        chance, moved = sum(parts) + 1e-12, flat - start.ravel()
        slopes = np.array([slope / chance, parts[1] / chance - doubt])
        value = -shares @ np.log(chance) + decay / 2 * moved @ moved
        return value, -(slopes * shares @ known).ravel() + decay * moved

    found = minimize(loss, start.ravel(), jac=True, method="L-BFGS-B", options={"maxiter": 60})
    return Mixture(*found.x.reshape(2, -1))
