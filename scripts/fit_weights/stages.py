"""`corpus` is fitted on what `fused` says of terms that it was not fitted on."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from scripts.fit_weights.calibrating import fit_mixture
from scripts.fit_weights.cases import FOLDS, WHOLE, TrainingCase
from scripts.fit_weights.fitting import fit
from scripts.fit_weights.handicaps import WITHOUT_INDEX
from scripts.fit_weights.shapes import EVENED, even, few, thinned
from wsd_desk.methods.fused.calibration import Calibration, Mixture
from wsd_desk.methods.fused.corpus.self_training import SelfTraining, shrink_update
from wsd_desk.methods.fused.features import FEATURES
from wsd_desk.methods.fused.rules import adjustments
from wsd_desk.network import Network

SHARES = {
    "abbreviations": 10, "initials": 17, "words": 26, "related": 26, "balanced": 12, "skewed": 8,
    "listed": 6, "mixed": 1, "cases": 2, "annotated": 3, "linked": 7, "starter": 2, "written": 3,
    "plain": 55, "rare": 28, "thin": 22, "swapped": 40, "shipped": 30, "bare": 15, "scarce": 45, "scarcer": 35,
    "": 65, "short": 5, "long": 0.2, "removed": 40, "few": 8, "even": 65, "thinned": 45,
}  # fmt: skip
"""This says how much each kind of term, each handicap and each shape counts in a fit."""
_STARTER = SHARES | {
    "words": 14, "related": 24, "balanced": 10, "mixed": 5,
    "annotated": 14, "linked": 30, "starter": 25, "written": 16, "short": 12, "long": 6,
}  # fmt: skip
"""A background without an index mostly serves the starter's everyday words, whose senses mix within a text."""
_PEOPLE = SHARES | {"annotated": 90, "linked": 60, "starter": 50, "written": 15, "bare": 30}
"""Calibration is mostly for people's labels."""
_FUSED: dict[str, Any] = {"hidden": 24, "steps": 4000, "decay": 4e-4}
SETTINGS: dict[str, dict[str, Any]] = {
    "indexed": _FUSED | {"shares": SHARES, "steps": 6000, "decay": 2.5e-4},
    "bare": _FUSED | {"shares": _STARTER, "decay": 7e-4},
    "indexed nil": {"shares": SHARES | {"linked": 12}, "decay": 3e-4},
    "bare nil": {"shares": SHARES | {"linked": 12}, "decay": 3e-4},
    "corpus": {"shares": SHARES | {"plain": 75}, "hidden": 16, "steps": 3000, "decay": 1.5e-4, "start": 3},
}
_ELSEWHERE = np.array([name.endswith(" elsewhere") for name in FEATURES])
_SHIFTED = 0.4  # of the large pools
_CLEAR = ("listed", "linked", "written")  # kinds with long lists of candidates


def fitted(cases: Sequence[TrainingCase], shares: Mapping[str, float], **settings: Any) -> Network:
    weighted = zip(cases, _weights(cases, shares), strict=True)
    return fit(((c.features, c.right, np.full(len(c.right), weight)) for c, weight in weighted), **settings)


def with_rules(scored: Sequence[TrainingCase]) -> list[TrainingCase]:
    return [replace(c, logits=c.logits + sum(adjustments(c.features).values())) for c in scored]


def calibration(new_documents: Sequence[TrainingCase], new_terms: Sequence[TrainingCase]) -> Calibration:
    return Calibration(_mixture(new_documents, decay=2e-3), _mixture(new_terms, decay=5e-4))


def _mixture(scored: Sequence[TrainingCase], decay: float) -> Mixture:
    real = [case for case in scored if not case.shape and case.handicap not in ("rare", "thin", "scarcer")]
    return fit_mixture(real, _weights(real, _PEOPLE), decay)


def _weights(cases: Sequence[TrainingCase], shares: Mapping[str, float]) -> list[float]:
    sizes: Counter[tuple[str, ...]] = Counter()
    for case in cases:
        sizes[case.group] += len(case.right)
    return [math.prod(shares[part] for part in case.group) / sizes[case.group] for case in cases]


def held_out(
    cases: Sequence[TrainingCase], asked: Sequence[TrainingCase], **settings: Any
) -> list[TrainingCase]:
    """Return the cases `asked`, each with the logits of a network that never saw its term."""
    folds = [fitted([c for c in cases if c.fold != fold], members=1, **settings) for fold in range(FOLDS)]
    return [replace(case, logits=folds[case.fold].logits(case.features.astype(np.float32))) for case in asked]


def held_out_documents(cases: Sequence[TrainingCase], **settings: Any) -> list[TrainingCase]:
    """Return the cases in parts. Each has the logits of a network like the shipped one, which may have seen
    people's labels of its term in other documents."""
    scored = []
    for fold in range(FOLDS):
        others = [c.only(kept, c.shape) for c in cases if (kept := c.mention_folds != fold).any()]
        own = [c.only(kept, c.shape) for c in cases if (kept := c.mention_folds == fold).any()]
        network = fitted(others, members=3, **settings)
        scored += [replace(case, logits=network.logits(case.features.astype(np.float32))) for case in own]
    return scored


def own_cases(cases: Sequence[TrainingCase], name: str) -> list[TrainingCase]:
    """Return the cases of one of `fused`'s networks. Only those for "nil" may have no right candidate."""
    random = np.random.default_rng(0)
    own = [case for case in cases if (case.handicap in WITHOUT_INDEX) == name.startswith("bare")]
    if name == "bare":
        own = [_unrelated(case, random) for case in own]
    if name.endswith("nil"):
        return own + [
            _without_right(case) for case in own if case.kind in _CLEAR and case.features.shape[1] > 2
        ]
    return [case for case in own if (case.right >= 0).all()]


def _unrelated(case: TrainingCase, random: np.random.Generator) -> TrainingCase:
    """Short texts were made to differ in sense. Lest a network learn to contradict the term's other places, half
    of them have that evidence reversed."""
    if case.shape != "short" and case.kind != "written":
        return case
    features, rows = case.features.copy(), random.random(len(case.right)) < 0.5
    reversed_ = np.where(_ELSEWHERE, 2 * features.mean(1, keepdims=True) - features, features)
    features[rows] = reversed_[rows]
    return replace(case, features=features)


def _without_right(case: TrainingCase) -> TrainingCase:
    """Take the right candidate out of a long list, so that its length says nothing of whether one is right."""
    mentions, size, _ = case.features.shape
    others = case.features[np.arange(size) != case.right[:, None] % size].reshape(mentions, size - 1, -1)
    return replace(case, shape="removed", features=others, right=np.full(mentions, -1))


def evened(cases: Sequence[TrainingCase]) -> list[TrainingCase]:
    """Drop most of a common sense's mentions where their number is only an accident of the citations."""
    random = np.random.default_rng(0)
    return [
        case.only(even(case.right, random, 1.5), case.shape)
        if case.kind in EVENED and not case.shape
        else case
        for case in cases
    ]


def pools(cases: Sequence[TrainingCase]) -> list[TrainingCase]:
    """Return cases for `corpus`, from those that `fused` has scored."""
    random = np.random.default_rng(0)
    whole = [c for c in cases if c.handicap in (*WHOLE, "shipped") and not c.shape and len(c.right) > 1]
    return [
        _self_trained(_shifted(shaped, random))
        for case in whole
        for shaped in _shapes(case, random)
        if len(shaped.right) > 1
    ]


def corrected(before: Sequence[TrainingCase], after: Sequence[TrainingCase]) -> list[TrainingCase]:
    return [
        replace(new, logits=shrink_update(old.logits, new.logits, len(new.right)))
        for old, new in zip(before, after, strict=True)
    ]


def _shapes(case: TrainingCase, random: np.random.Generator) -> Iterator[TrainingCase]:
    """Yield the term as it is, with few mentions, with even senses, and with all senses but one made rare."""
    size, counts = len(case.right), np.bincount(case.right, minlength=case.logits.shape[1])
    if case.kind not in EVENED or size < 30:
        yield case
    if size > 12:
        yield case.only(few(case.right, random), "few")
    if counts.min() >= 8 and case.kind in (*EVENED, "abbreviations"):
        yield case.only(even(case.right, random), "even")
    if case.kind in (*EVENED, "balanced"):
        for common in np.flatnonzero(counts >= 20):
            share = random.choice([0, 0.05, 0.1, 0.1, 0.1, 0.2, 0.3])
            yield case.only(thinned(case.right, random, common, share), "thinned")


def _shifted(case: TrainingCase, random: np.random.Generator) -> TrainingCase:
    """Lean some terms towards one sense, as `fused` does when the background is unlike a user's documents."""
    if case.kind not in (*EVENED, "balanced", "skewed") or len(case.right) < 30 or random.random() > _SHIFTED:
        return case
    return replace(case, logits=case.logits + random.normal(0, 1.6, case.logits.shape[1]))


def _self_trained(case: TrainingCase) -> TrainingCase:
    trained = SelfTraining(case.similarity[np.ix_(case.rows, case.rows)], case.logits)
    features = trained.features(case.logits, case.support, trained.predictions)
    return replace(case, features=features.astype(np.float32))
