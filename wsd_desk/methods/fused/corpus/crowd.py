"""What a term's unlabelled mentions say of one another."""

from __future__ import annotations

import numpy as np

from wsd_desk.methods.softmax import softmax

OFFSET = 0.1
"""Added to every likeness, so that a regression has an intercept."""
_PULL = 6.0  # log odds, for a mention whose neighbours all agree
_ROUNDS = 6
_NOISE = 1.5  # log odds, for the smallest crowd
_LARGE = 100  # mentions, from which there is taken to be none


class Crowd:
    """Self-training under two assumptions: that the senses are as common as the data say, and that they
    are equally common. How well each splits the mentions into groups of like texts is among the signals,
    so the even assumption counts only where the data bear it out.

    `likeness` has a row and a column for each mention, and `logits` a row.
    """

    def __init__(self, likeness: np.ndarray, logits: np.ndarray) -> None:
        size, senses = logits.shape
        inverse = np.linalg.inv(likeness.astype(np.float64) + OFFSET + np.eye(size))
        smoother = np.eye(size) - inverse / inverse.diagonal()[:, None]  # ridge, leaving each one out
        logits = logits - logits.mean(1, keepdims=True)
        chances, bounded = softmax(logits), logits.clip(-4, 4)
        self.trust = (size - 1) / (size + 15)
        targets, self.biases = [(bounded - bounded.mean(0)) / 2], []
        facts = [
            np.ones(senses),
            bounded.mean(0) / 2,
            2 * (chances > 0.9).mean(0),
            np.full(senses, 4 * (1 - chances.max(1)).mean()),
        ]
        for even in (False, True):
            target, bias = _self_trained(logits, smoother, even)
            trained = logits + smoother @ target + bias
            hard = softmax(3 * trained)
            hard -= hard.mean(0)
            spread, missed = (hard**2).sum(0), ((hard - smoother @ hard) ** 2).sum(0)
            doubt = np.full(senses, 6 * (1 - softmax(trained).max(1)).mean())
            facts += [bias / 2, 3 * (spread - missed) / (spread + 2), doubt]
            targets.append(target)
            self.biases.append(bias)
        self.facts = self.trust * np.array(facts).T
        self.duals = inverse @ np.hstack(targets)
        """A new mention's `views` are its likenesses, with the offset, times these."""
        self.views = smoother @ np.hstack(targets)
        """What the others say of each of the crowd's own mentions."""

    def signals(self, logits: np.ndarray, standings: np.ndarray, views: np.ndarray) -> np.ndarray:
        """By mention, candidate and kind."""
        logits = logits - logits.mean(1, keepdims=True)
        smoothed, *pulls = np.hsplit(views, 3)
        own = [logits / 3, softmax(logits), smoothed]
        for pull, bias in zip(pulls, self.biases, strict=True):
            own += [pull / 3, self.trust * softmax(logits + pull + bias)]
        facts = np.broadcast_to(self.facts, (len(logits), *self.facts.shape))
        return np.concatenate([np.stack(own, -1), standings, facts], -1)


NEIGHBOURLY = [2, 3, 5]
"""The signals that come from like mentions."""


def cautious(before: np.ndarray, after: np.ndarray, size: int, noise: float = _NOISE) -> np.ndarray:
    """Logits moved from `before` towards `after`, less what is only noise if it rests on `size` mentions."""
    change = after - before
    change -= change.mean(1, keepdims=True)
    noise *= max(0, 1 - size / _LARGE)
    return before + change * np.maximum(0, 1 - noise / (np.ptp(change, axis=1, keepdims=True) + 1e-12))


def _self_trained(logits: np.ndarray, smoother: np.ndarray, even: bool) -> tuple[np.ndarray, np.ndarray]:
    """Each mention's vote on its neighbours, and a bias for each sense."""
    senses = logits.shape[1]
    chances, bias, pulled = softmax(logits), np.zeros(senses), logits
    for _ in range(_ROUNDS):
        if even:
            for _ in range(_ROUNDS):
                bias = bias - np.log(softmax(pulled + bias).sum(0) + 1) * 2
        else:
            bias = np.log(chances.sum(0) + 1)
        bias -= bias.mean()
        chances = softmax(pulled + bias)
        votes = _PULL * (chances - chances.mean(0))
        pulled = logits + smoother @ votes
    return votes, bias
