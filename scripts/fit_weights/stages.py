"""Each of three stages is fitted on what the stage before says of terms that it was not fitted on."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from scripts.fit_weights.fitting import fit
from scripts.fit_weights.handicaps import FOLDS, WHOLE, WITHOUT_INDEX, TrainingCase
from wsd_desk.methods.batches import softmax
from wsd_desk.methods.fused.corpus.self_training import OFFSET, SelfTraining, shrink_update
from wsd_desk.methods.fused.features import FEATURES, SUPPORT
from wsd_desk.methods.fused.learned.term_model import ResidualRidge
from wsd_desk.network import Network

SHARES = {
    "abbreviations": 12, "initials": 17, "words": 26, "balanced": 16, "skewed": 14,
    "listed": 9, "mixed": 4, "cases": 2, "annotated": 6,
    "plain": 50, "rare": 28, "thin": 22, "swapped": 40, "shipped": 30, "bare": 15,
    "": 65, "few": 8, "even": 70, "thinned": 27,
}  # fmt: skip
"""This says how much each kind of term, each handicap and each shape counts in a fit."""
FUSED: dict[str, Any] = {"hidden": 24, "steps": 6000, "decay": 3e-4}
_CONSERVATIVE = SHARES | {"plain": 75, "words": 36, "annotated": 2, "mixed": 2}
"""These shares are for the later stages, which must not spoil a score that was good already."""


def fitted(cases: Sequence[TrainingCase], shares: Mapping[str, int] = SHARES, **settings: Any) -> Network:
    sizes: Counter[tuple[str, ...]] = Counter()
    for case in cases:
        sizes[case.group] += len(case.right)
    weights = {group: np.prod([shares[part] for part in group]) / size for group, size in sizes.items()}
    return fit(((c.features, c.right, np.full(len(c.right), weights[c.group])) for c in cases), **settings)


def held_out(cases: Sequence[TrainingCase], **settings: Any) -> list[TrainingCase]:
    """Return the cases, each with the logits of a network that never saw its term."""
    folds = [fitted([c for c in cases if c.fold != fold], members=1, **settings) for fold in range(FOLDS)]
    return [replace(case, logits=folds[case.fold].logits(case.features)) for case in cases]


def choosing(cases: Sequence[TrainingCase], bare: bool) -> list[TrainingCase]:
    """Return the cases in which some candidate is always right."""
    return [case for case in cases if (case.handicap in WITHOUT_INDEX) == bare and (case.right >= 0).all()]


def stages(
    cases: Sequence[TrainingCase], similarity: Mapping[int, np.ndarray]
) -> Iterator[tuple[str, Network, list[TrainingCase]]]:
    """Yield each network's name, the network, and its cases held out."""

    def stage(
        name: str, own: Sequence[TrainingCase], members: int, **settings: Any
    ) -> tuple[str, Network, list[TrainingCase]]:
        return name, fitted(own, members=members, **settings), held_out(own, **settings)

    random = np.random.default_rng(0)
    whole = []
    for name, bare in (("indexed", False), ("bare", True)):
        yield stage(f"{name} nil", [c for c in cases if (c.handicap in WITHOUT_INDEX) == bare], 1, decay=3e-4)
        yield (fused := stage(name, choosing(cases, bare), 4, **FUSED))
        whole += [case for case in fused[2] if case.handicap in WHOLE and len(case.right) > 1]
    pools = [
        _self_trained(shaped, similarity[case.term]) for case in whole for shaped in _shapes(case, random)
    ]
    name, network, scored = stage(
        "corpus", pools, 3, shares=_CONSERVATIVE, hidden=24, steps=5000, decay=1.5e-4, start=3
    )
    scored = [
        replace(after, logits=shrink_update(before.logits, after.logits, len(after.right)))
        for before, after in zip(pools, scored, strict=True)
    ]
    yield name, network, scored
    supervised = [taught for case in scored for taught in _supervised(case, similarity[case.term], random)]
    yield stage("learned", supervised, 3, shares=_CONSERVATIVE, decay=4e-4, start=3)


def _shapes(case: TrainingCase, random: np.random.Generator) -> Iterator[TrainingCase]:
    """Yield the term as it is, with few mentions, with even senses, and with all senses but one made rare."""
    size, senses = case.logits.shape
    case = replace(case, support=case.features[:, :, list(map(FEATURES.index, SUPPORT))])
    yield case
    if size > 12:
        yield case.only(random.choice(size, random.choice([2, 3, 5, 8, 12]), replace=False), "few")
    counts = np.bincount(case.right, minlength=senses)
    if counts.min() >= 5 and case.kind in ("initials", "words", "abbreviations"):
        even = [
            random.permutation(np.flatnonzero(case.right == sense))[: counts.min()] for sense in range(senses)
        ]
        yield case.only(np.concatenate(even), "even")
    if size >= 24 and case.kind in ("initials", "words", "balanced"):
        rare = random.random(size) < random.choice([0, 0.06, 0.11, 0.11, 0.25])
        if (kept := (case.right == random.integers(senses)) | rare).sum() > 1:
            yield case.only(np.flatnonzero(kept), "thinned")


def _self_trained(case: TrainingCase, similarity: np.ndarray) -> TrainingCase:
    trained = SelfTraining(similarity[np.ix_(case.rows, case.rows)], case.logits)
    return replace(
        case, features=trained.features(case.logits, case.support, trained.predictions).astype(np.float32)
    )


def _supervised(
    case: TrainingCase, similarity: np.ndarray, random: np.random.Generator
) -> Iterator[TrainingCase]:
    """Some mentions are labelled, at random or the doubtful ones first, and the others are scored."""
    size, senses = case.logits.shape
    if random.random() < 0.05:  # no candidate is in the vocabulary
        case = replace(case, logits=0 * case.logits, support=0 * case.support, handicap="bare")
    similarity = similarity[np.ix_(case.rows, case.rows)]
    for count in {
        round(0.8 * size),
        round(0.9 * size) - 1,
        *np.exp(random.random(2) * np.log(size)).astype(int),
    } - {0, size}:
        doubtful = random.random() < 0.25 and count < size / 2
        order = np.argsort(softmax(case.logits).max(1)) if doubtful else random.permutation(size)
        known, asked = order[:count], random.permutation(order[count:])[:20]
        truth = np.eye(senses)[case.right[known]]
        ridge = ResidualRidge(
            truth, case.logits[known], similarity[np.ix_(known, known)], np.arange(count), np.ones(count)
        )
        predictions = (similarity[np.ix_(asked, known)] + OFFSET) @ ridge.duals
        features = ridge.features(case.logits[asked], case.support[asked], predictions)
        yield replace(case.only(asked, case.shape), features=features.astype(np.float32), labels=count)
