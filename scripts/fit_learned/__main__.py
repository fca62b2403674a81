"""Fit resources/learned.npz: `python -m scripts.fit_learned DATA WORK`.

Do so after the linker or `fused` has changed. Needs the vocabulary `open` and the background `medline`.
The folder WORK keeps what `fit_weights` also builds, and all that does not depend on `fused`.
"""

import gc
import sys
from pathlib import Path

import numpy as np

from scripts.fit_learned.models import fit_models
from scripts.fit_learned.people import People
from scripts.fit_learned.ruled import ruled
from scripts.fit_weights import reading, split
from wsd_desk.files.atomic import atomic_write
from wsd_desk.methods.fused.learned.weighing import NAMES, WEIGHTS, Models

MENTIONS = {"medmentions": 12_000, "bc5cdr": 3600, "ncbi": 2100, "listed": 6000, "starter": 2000}
"""Each corpus gives about so many mentions to its largest setting."""


def save(models: Models) -> None:
    arrays = {}
    for name, model in models._asdict().items():
        arrays |= model.arrays(name, NAMES[name])
    with atomic_write(WEIGHTS, overwrite=True) as path:
        np.savez(path, **arrays)


def main(data: Path, work: Path) -> None:
    work.mkdir(exist_ok=True)
    people = People(data, work)
    examples = []
    for corpus in people.gold:
        examples += [*people.projects(corpus, MENTIONS[corpus]), *people.alone(corpus, MENTIONS[corpus])]
    examples += [*people.listed(MENTIONS["listed"]), *people.highlights(MENTIONS["starter"])]
    backgrounds = split.backgrounds(data, work)
    examples += ruled(reading.rule_terms(data, work), people.open, backgrounds, people.reference)
    save(fit_models(examples))


if __name__ == "__main__":
    gc.set_threshold(200_000)  # the examples are many small objects, none of them garbage
    main(*map(Path, sys.argv[1:]))
