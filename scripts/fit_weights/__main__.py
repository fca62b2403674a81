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
from scripts.fit_weights.handicaps import Case
from scripts.fit_weights.stages import FUSED, choosing, held_out, stages
from wsd_desk.desk.vocabularies import open_vocabulary
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.fused.method import DOUBT, doubts
from wsd_desk.methods.fused.network import WEIGHTS
from wsd_desk.methods.fused.signals import KINDS, SIGNALS
from wsd_desk.methods.knowledge import Knowledge


def report_accuracy(step: str, cases: Sequence[Case]) -> None:
    rights: dict[tuple[str, str], dict[str, list[bool]]] = defaultdict(lambda: defaultdict(list))
    for case in cases:
        rights[case.handicap, case.shape][case.kind] += list(case.logits.argmax(1) == case.right)
    for (handicap, shape), kinds in rights.items():
        report(step, handicap=handicap, shape=shape, **{k: round(np.mean(v), 3) for k, v in kinds.items()})


def report_doubt(step: str, cases: Sequence[Case]) -> None:
    warned = np.concatenate([doubts(case.logits) > DOUBT for case in cases])
    hopeless = np.concatenate([case.right < 0 for case in cases])
    report(
        step,
        warned_if_none_is_right=round(warned[hopeless].mean(), 3),
        otherwise=round(warned[~hopeless].mean(), 3),
    )


def fit_all(cases: Sequence[Case], likeness: dict[int, np.ndarray]) -> None:
    weights: dict[str, Any] = {}
    for name, network, scored in stages(cases, likeness):
        (report_doubt if "doubt" in name else report_accuracy)(name, scored)
        weights |= {f"{name}.{part}": array for part, array in asdict(network).items()}
    with atomic_write(WEIGHTS, overwrite=True) as path:
        np.savez(path, **weights)


def ablate(cases: Sequence[Case]) -> None:
    for kind, names in KINDS.items():
        kept = ~np.isin(SIGNALS, names)
        scored = held_out(
            [replace(c, signals=c.signals[:, :, kept]) for c in choosing(cases, False)], **FUSED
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
        likeness = {number: handicaps.likeness(knowledge, term) for number, term in enumerate(terms)}
    fit_all(cases, likeness)
    ablate(cases)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
