"""This module fits a `GatedLogit` by weighted maximum likelihood."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from wsd_desk.methods.fused.learned.gates import GatedLogit, Inputs
from wsd_desk.ragged import offsets

Batch = tuple[Inputs, np.ndarray, np.ndarray]
"""A batch has the inputs of some mentions, each one's right candidate (or -1), and its weight."""

_FIRST_BIAS, _OTHER_BIAS = 1.0, -1.5  # so the first kind of evidence counts in full until data say otherwise
_BIAS_DECAY = 0.03  # as a share of the gates'


def fit_gates(batches: Sequence[Batch], decay: float) -> GatedLogit:
    """Fit on the mentions that have a right candidate and a wrong one."""
    kept = [(x.evidence[r >= 0], x.circumstances[r >= 0], r[r >= 0], w[r >= 0]) for x, r, w in batches]
    tables, *columns = zip(*(batch for batch in kept if batch[0].shape[1] > 1), strict=True)
    circumstances, right, weights = map(np.concatenate, columns)
    evidence = np.concatenate([each.reshape(-1, each.shape[2]) for each in tables], dtype=np.float32)
    sizes = np.concatenate([np.full(len(each), each.shape[1]) for each in tables])
    starts, owners, weights = (
        offsets(sizes)[:-1],
        np.repeat(np.arange(len(sizes)), sizes),
        weights / weights.sum(),
    )
    mean = weights @ circumstances
    spread = np.sqrt(weights @ (circumstances - mean) ** 2) + 0.05
    scaled = np.column_stack([(circumstances - mean) / spread, np.ones(len(sizes))]).astype(np.float32)
    origin, decays = np.zeros((scaled.shape[1], evidence.shape[1])), np.full((scaled.shape[1], 1), decay)
    origin[-1], origin[-1, 0], decays[-1] = _OTHER_BIAS, _FIRST_BIAS, decay * _BIAS_DECAY

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        moved = flat.reshape(origin.shape)
        raised = np.exp((scaled @ (origin + moved).astype(np.float32)).clip(max=30))
        logits = np.einsum("rk,rk->r", evidence, np.log1p(raised)[owners])
        logits -= np.maximum.reduceat(logits, starts)[owners]
        totals = np.add.reduceat(errors := np.exp(logits), starts)
        errors /= totals[owners]
        errors[starts + right] -= 1
        errors *= weights[owners]
        slopes = np.add.reduceat(evidence * errors[:, None], starts) * (raised / (1 + raised))
        value = weights @ (np.log(totals) - logits[starts + right]) + (decays * moved**2).sum() / 2
        return value, (scaled.T @ slopes + decays * moved).ravel()

    found = minimize(loss, np.zeros(origin.size), jac=True, method="L-BFGS-B", options={"maxiter": 80})
    gates = origin + found.x.reshape(origin.shape)
    return GatedLogit(np.vstack([gates[:-1] / spread[:, None], gates[-1] - mean / spread @ gates[:-1]]))
