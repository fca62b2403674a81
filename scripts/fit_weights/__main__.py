"""Fit resources/weights.npz and type-contexts.npz, and report cross-validated figures.

    OPENBLAS_NUM_THREADS=1 python -m scripts.fit_weights DATA WORK

Needs the vocabulary `open`, imported from DATA/open-rrf. The folder WORK keeps the backgrounds, terms and features
for the next run. Delete its `cases*` files after changing a feature, and its `terms*` too after changing the terms.
"""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measure import report
from scripts.fit_weights import split, stages, type_contexts
from scripts.fit_weights.cases import TrainingCase
from scripts.fit_weights.figures import figures
from scripts.fit_weights.kept import kept
from scripts.fit_weights.reading import training_cases
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.files.atomic import atomic_write
from wsd_desk.iterables import grouped
from wsd_desk.methods.fused.corpus import self_training
from wsd_desk.methods.fused.features import FEATURES
from wsd_desk.methods.fused.method import NIL_THRESHOLD, nil_probabilities
from wsd_desk.methods.fused.network import WEIGHTS
from wsd_desk.network import softmax


def report_accuracy(step: str, scored: Sequence[TrainingCase]) -> None:
    for (kind, handicap, shape), alike in sorted(grouped((case.group, case) for case in scored).items()):
        right = np.concatenate([case.logits.argmax(1) == case.right for case in alike])
        confidence = np.concatenate([softmax(case.logits).max(1) for case in alike])
        report(step, kind=kind, handicap=handicap, shape=shape, **figures(right, confidence))


def report_nil(step: str, scored: Sequence[TrainingCase]) -> None:
    warned = np.concatenate([nil_probabilities(case.logits) > NIL_THRESHOLD for case in scored])
    hopeless = np.concatenate([case.right < 0 for case in scored])
    report(
        step,
        warned_if_none_is_right=round(warned[hopeless].mean(), 3),
        otherwise=round(warned[~hopeless].mean(), 3),
    )


def fit_all(every: Sequence[TrainingCase]) -> None:
    weights: dict[str, Any] = {}
    scored = []
    for name in ("indexed", "bare", "indexed nil", "bare nil"):
        own, settings = stages.own_cases(every, name), stages.SETTINGS[name]
        even = stages.evened(own)
        weights |= stages.fitted(even, members=1 if "nil" in name else 3, **settings).arrays(name, FEATURES)
        held = stages.held_out(even, own, **settings)
        if "nil" in name:
            report_nil(name, held)
        else:
            balanced = stages.with_rules(stages.held_out_documents(even, **settings))
            calibration = stages.calibration(balanced, stages.with_rules(stages.evened(held)))
            weights[f"{name} calibration"] = calibration
            calibrated = (calibration.probabilities(case.logits, case.support) for case in balanced)
            report_accuracy(
                name, [replace(c, logits=np.log(p)) for c, p in zip(balanced, calibrated, strict=True)]
            )
            scored += held
    pools, settings = stages.pools(scored), stages.SETTINGS["corpus"]
    report_accuracy("corpus", stages.corrected(pools, stages.held_out(pools, pools, **settings)))
    weights |= stages.fitted(pools, members=3, **settings).arrays("corpus", self_training.FEATURES)
    with atomic_write(WEIGHTS, overwrite=True) as path:
        np.savez(path, **weights)


def main(data: Path, work: Path) -> None:
    work.mkdir(exist_ok=True)
    counts = partial(type_contexts.counts, data, open_vocabulary(), split.backgrounds(data, work)[0])
    type_contexts.write(kept(work, "type counts", counts))
    fit_all(list(training_cases(data, work)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
