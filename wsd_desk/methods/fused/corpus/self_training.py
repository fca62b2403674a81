"""Self-training lets a term's unlabelled mentions inform one another, by kernel ridge regression."""

from collections.abc import Mapping

import numpy as np

from wsd_desk.methods.batches import softmax
from wsd_desk.methods.fused.features import SUPPORT
from wsd_desk.methods.fused.network import Network

OFFSET = 0.1
"""This is added to every similarity, so that a regression has an intercept."""
_PRIORS = ("observed", "even")
FEATURES = (
    *("logit", "probability", "smoothed logit"),
    *(f"{name}, {prior}" for prior in _PRIORS for name in ("pull", "probability")),
    *SUPPORT,
    *("trust", "mean logit", "share confident", "uncertainty"),
    *(f"{name}, {prior}" for prior in _PRIORS for name in ("bias", "separation", "uncertainty")),
)
FROM_NEIGHBOURS = np.isin(FEATURES, ["smoothed logit", "pull, observed", "pull, even"])
_PULL = 6.0  # log odds, for a mention whose neighbours all agree
_ROUNDS = 6
_NOISE = 1.5  # log odds, for the smallest pool
_LARGE = 100  # mentions, from which there is taken to be none


class SelfTraining:
    """Self-training runs under two priors: that the senses are as common as observed, and that they are
    equally common. How well each splits the mentions into groups of like texts is among the features,
    so the even prior counts only where the data bear it out.

    `similarity` has a row and a column for each mention, and `logits` a row.
    """

    def __init__(self, similarity: np.ndarray, logits: np.ndarray) -> None:
        size = len(logits)
        inverse = np.linalg.inv(similarity.astype(np.float64) + OFFSET + np.eye(size))
        smoother = np.eye(size) - inverse / inverse.diagonal()[:, None]  # ridge, leaving each one out
        logits = logits - logits.mean(1, keepdims=True)
        probabilities, bounded = softmax(logits), logits.clip(-4, 4)
        self._trust = (size - 1) / (size + 15)
        targets, self._biases = [(bounded - bounded.mean(0)) / 2], []
        statistics = {
            "trust": 1,
            "mean logit": bounded.mean(0) / 2,
            "share confident": 2 * (probabilities > 0.9).mean(0),
            "uncertainty": 4 * (1 - probabilities.max(1)).mean(),
        }
        for prior in _PRIORS:
            votes, bias = _self_trained(logits, smoother, prior == "even")
            trained = logits + smoother @ votes + bias
            hard = softmax(3 * trained)
            hard -= hard.mean(0)
            spread, missed = (hard**2).sum(0), ((hard - smoother @ hard) ** 2).sum(0)
            statistics[f"bias, {prior}"] = bias / 2
            statistics[f"separation, {prior}"] = 3 * (spread - missed) / (spread + 2)
            statistics[f"uncertainty, {prior}"] = 6 * (1 - softmax(trained).max(1)).mean()
            targets.append(votes)
            self._biases.append(bias)
        self._statistics = {name: self._trust * value for name, value in statistics.items()}
        self.duals = inverse @ np.hstack(targets)
        """A new mention's predictions are its similarities, with the offset, times these."""
        self.predictions = smoother @ np.hstack(targets)
        """These are the predictions for the pool's own mentions, each from the others."""

    def features(self, logits: np.ndarray, support: np.ndarray, predictions: np.ndarray) -> np.ndarray:
        """Return the `FEATURES` by mention, candidate and name."""
        logits = logits - logits.mean(1, keepdims=True)
        smoothed, *pulls = np.hsplit(predictions, 3)
        own = {"logit": logits / 3, "probability": softmax(logits), "smoothed logit": smoothed}
        for prior, pull, bias in zip(_PRIORS, pulls, self._biases, strict=True):
            own[f"pull, {prior}"] = pull / 3
            own[f"probability, {prior}"] = self._trust * softmax(logits + pull + bias)
        return stacked(FEATURES, own | self._statistics, support)


def stacked(names: tuple[str, ...], own: Mapping[str, np.ndarray | float], support: np.ndarray) -> np.ndarray:
    """Lay out named features and those of `SUPPORT`, which broadcast together, by mention, candidate and name."""
    features = {**own, **dict(zip(SUPPORT, support.transpose(2, 0, 1), strict=True))}
    return np.stack(np.broadcast_arrays(*(features[name] for name in names)), -1)


def shrink_update(before: np.ndarray, after: np.ndarray, size: int, noise: float = _NOISE) -> np.ndarray:
    """Return logits moved from `before` towards `after`, less what is only noise if it rests on `size` mentions."""
    change = after - before
    change -= change.mean(1, keepdims=True)
    noise *= max(0, 1 - size / _LARGE)
    return before + change * np.maximum(0, 1 - noise / (np.ptp(change, axis=1, keepdims=True) + 1e-12))


def attribution(
    network: Network,
    features: np.ndarray,
    chosen: np.ndarray,
    before: np.ndarray,
    after: np.ndarray,
    own: int,
) -> tuple[float, float]:
    """Split the change in one candidate's log odds into what the `chosen` features add, and the rest."""
    change = after - before
    kept = np.ptp(change) / (np.ptp(network.logits(features) - before) or 1)
    pull = float(kept * network.shares(features, own)[chosen].sum())
    return pull, float(change[own] - change.mean() - pull)


def _self_trained(logits: np.ndarray, smoother: np.ndarray, even: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return each mention's vote on its neighbours, and a bias for each sense."""
    senses = logits.shape[1]
    probabilities, bias, pulled = softmax(logits), np.zeros(senses), logits
    for _ in range(_ROUNDS):
        if even:
            for _ in range(_ROUNDS):
                bias = bias - np.log(softmax(pulled + bias).sum(0) + 1) * 2
        else:
            bias = np.log(probabilities.sum(0) + 1)
        bias -= bias.mean()
        probabilities = softmax(pulled + bias)
        votes = _PULL * (probabilities - probabilities.mean(0))
        pulled = logits + smoother @ votes
    return votes, bias
