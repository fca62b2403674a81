"""Self-training lets a term's unlabelled mentions inform one another, by kernel ridge regression.

Mentions become vectors for it, whose dot products are their similarities.
"""

from __future__ import annotations

from array import array
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary
from zlib import crc32

import numpy as np

from wsd_desk.background import Background
from wsd_desk.methods.fused.features import SUPPORT, TermFeatures
from wsd_desk.methods.fused.mention_vectors import COLUMNS, MentionVector
from wsd_desk.methods.fused.passages import Occurrences, Passage, Place
from wsd_desk.methods.fused.profiles import UNKNOWN_IDF
from wsd_desk.network import Network, softmax
from wsd_desk.records import Mention
from wsd_desk.text.short_forms import long_form
from wsd_desk.text.stems import stems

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
_WORDS, _TOPIC, _NEIGHBOURS, _LONG_FORM = np.sqrt([1.0, 0.4, 0.3, 0.2])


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
    table = np.empty((*support.shape[:2], len(names)))
    for column, name in enumerate(names):
        table[:, :, column] = features[name]
    return table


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
            unbiased, odds = softmax(pulled + bias), np.ones(senses)
            for _ in range(_ROUNDS):  # the odds times the product is each sense's sum of probabilities
                odds /= (odds * (1 / unbiased.dot(odds)).dot(unbiased) + 1) ** 2
            bias = bias + np.log(odds)
        else:
            bias = np.log(probabilities.sum(0) + 1)
        bias -= bias.sum() / senses
        probabilities = softmax(pulled + bias)
        votes = _PULL * (probabilities - probabilities.sum(0) / len(logits))
        pulled = logits + smoother @ votes
    return votes, bias


def vectors(extractor: TermFeatures, wanted: Container[Mention] | None = None) -> list[MentionVector | None]:
    """Return each mention's vector, or None for one that is not `wanted`."""
    made: list[MentionVector | None] = []
    for found, topic in zip(extractor.found, extractor.topics, strict=True):
        needed = [wanted is None or mention in wanted for mention in found.mentions]
        made += _vectors(extractor.background, found, topic, needed) if any(needed) else [None] * len(needed)
    return made


class _Stems(NamedTuple):
    """These are the key and IDF of each word of a passage, and the first place and weight of each distinct key."""

    keys: Sequence[int]
    idf: np.ndarray
    columns: np.ndarray
    firsts: np.ndarray
    frequencies: np.ndarray


_STEMS: WeakKeyDictionary[Passage, _Stems] = WeakKeyDictionary()  # the terms of a passage share them


def _stems(background: Background, passage: Passage) -> _Stems:
    if (found := _STEMS.get(passage)) is None:
        keys, ids = array("I", _keys(passage.stems)), passage.ids
        idf = np.where(ids < 0, UNKNOWN_IDF, background.idf[ids] * background.content[ids])
        columns, firsts, counts = np.unique(np.asarray(keys), return_index=True, return_counts=True)
        found = _STEMS[passage] = _Stems(keys, idf, columns, firsts.astype(np.int32), 1 + np.log(counts))
    return found


def _vectors(
    background: Background, found: Occurrences, topic: np.ndarray, needed: list[bool]
) -> Iterator[MentionVector | None]:
    """Yield the passage's stems and topic, the words beside the term, and the long form given for it."""
    keys, idf, distinct, firsts, frequencies = _stems(background, found.passage)
    idf = idf.copy()
    for start, end in found.elsewhere:
        idf[start:end] = 0
    words = _scaled(distinct, frequencies * idf[firsts], _WORDS)
    topic = (_TOPIC * topic).astype(np.float32)
    for mention, place, is_needed in zip(found.mentions, found.asked, needed, strict=True):
        if not is_needed:
            yield None
            continue
        parts = [words, _neighbours(found, mention, place, keys, idf)]
        if defined := long_form(found.passage.text, (mention.start, mention.end)):
            long = np.array(_keys([f"={stem}" for stem in stems(defined)]), np.int64)
            parts.append(_scaled(long, np.ones(len(long)), _LONG_FORM))
        columns, values = map(np.concatenate, zip(*parts, strict=True))
        yield MentionVector(columns, values, topic)


def _neighbours(
    found: Occurrences, mention: Mention, own: Place, keys: Sequence[int], idf: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the next word on each side, the near ones and the spelling; less so at the term's other places."""
    weights = {crc32(b"'" + mention.text.encode(errors="replace")): 1.5}
    others = [place for place in found.elsewhere if place != own]
    for start, end in [own, *others]:
        share = 1 if (start, end) == own else 0.7 / len(others) ** 0.5
        near = [start - 1, start - 2, start - 3, end, end + 1, end + 2]
        for salt, at in zip((1, 2, 3, 3, 3, 3, 3, 3), [start - 1, end, *near], strict=True):
            if 0 <= at < len(keys):
                key = keys[at] + salt * 7919
                weights[key] = weights.get(key, 0) + share * (min(idf.item(at), 5) / 5 + (salt < 3) * 0.7)
    return _scaled(np.array(list(weights)), np.array(list(weights.values())), _NEIGHBOURS)


def _keys(texts: Sequence[str]) -> list[int]:
    return [crc32(text.encode("utf-8", "replace")) for text in texts]


def _scaled(keys: np.ndarray, values: np.ndarray, length: float) -> tuple[np.ndarray, np.ndarray]:
    kept = values > 0
    scale = length / (np.sqrt(values @ values) or 1)
    return (keys[kept] % COLUMNS).astype(np.int32), (values[kept] * scale).astype(np.float32)
