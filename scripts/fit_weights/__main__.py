"""Fit resources/weights.npz, and report how the networks do on terms that they were not fitted on.

    python -m scripts.fit_weights DATA

Needs the vocabulary `open`, imported from DATA/open-rrf.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.measure import report
from scripts.fit_weights import handicaps, split
from scripts.fit_weights.handicaps import TrainingCase
from scripts.fit_weights.stages import FUSED, choosing, held_out, stages
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.fused.corpus import self_training
from wsd_desk.methods.fused.features import FEATURE_GROUPS, FEATURES
from wsd_desk.methods.fused.learned import term_model
from wsd_desk.methods.fused.method import NIL_THRESHOLD, nil_probabilities
from wsd_desk.methods.fused.network import WEIGHTS
from wsd_desk.methods.knowledge import Knowledge

LATER_FEATURES = {"corpus": self_training.FEATURES, "learned": term_model.FEATURES}


def report_accuracy(step: str, cases: Sequence[TrainingCase]) -> None:
    rights: dict[tuple[str, str], dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        rights[case.handicap, case.shape][case.kind] += list(case.logits.argmax(1) == case.right)
    for (handicap, shape), kinds in rights.items():
        report(step, handicap=handicap, shape=shape, **{k: round(np.mean(v), 3) for k, v in kinds.items()})


def report_nil(step: str, cases: Sequence[TrainingCase]) -> None:
    warned = np.concatenate([nil_probabilities(case.logits) > NIL_THRESHOLD for case in cases])
    hopeless = np.concatenate([case.right < 0 for case in cases])
    report(
        step,
        warned_if_none_is_right=round(warned[hopeless].mean(), 3),
        otherwise=round(warned[~hopeless].mean(), 3),
    )


def fit_all(cases: Sequence[TrainingCase], similarity: dict[int, np.ndarray]) -> None:
    weights: dict[str, Any] = {}
    for name, network, scored in stages(cases, similarity):
        (report_nil if "nil" in name else report_accuracy)(name, scored)
        weights |= {f"{name}.{part}": array for part, array in asdict(network).items()}
        weights[f"{name}.features"] = np.array(LATER_FEATURES.get(name, FEATURES))
    with atomic_write(WEIGHTS, overwrite=True) as path:
        np.savez(path, **weights)


def ablate(cases: Sequence[TrainingCase]) -> None:
    for kind, names in FEATURE_GROUPS.items():
        kept = ~np.isin(FEATURES, names)
        scored = held_out(
            [replace(c, features=c.features[:, :, kept]) for c in choosing(cases, False)], **FUSED
        )
        report_accuracy(f"without {kind}", [case for case in scored if case.handicap in ("plain", "rare")])


def main(data: Path) -> None:
    vocabulary = open_vocabulary("open")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        full, summary = split.backgrounds(data, Path(work))
        knowledge, terms = Knowledge(vocabulary, full), split.terms(data, vocabulary, full)
        report("terms", terms=len(terms), mentions=sum(len(term.labels) for term in terms))
        concepts = sorted({concept for term in terms for concept in term.candidates})
        cases = [
            c for n, term in enumerate(terms) for c in handicaps.cases(knowledge, summary, n, term, concepts)
        ]
        similarity = {number: handicaps.similarity(knowledge, term) for number, term in enumerate(terms)}
    fit_all(cases, similarity)
    ablate(cases)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
