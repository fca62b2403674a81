"""This module turns labelled mentions into what the models of `learned` see of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.fused.learned import prior
from wsd_desk.methods.fused.learned.signals import Signals
from wsd_desk.records import Label


@dataclass(frozen=True, slots=True)
class Example:
    """An example is one mention in one setting. `right` is the position of its right candidate, or -1."""

    setting: str
    weight: float
    right: int
    features: np.ndarray
    rivals: list[int]
    observed: np.ndarray | None
    """This is what the context says of the rivals, if there are several."""


def examples(
    setting: str, signals: Signals, labels: Sequence[Label], weights: Sequence[float] | None = None
) -> Iterator[Example]:
    """Read mentions as `Learned.score` does, once `signals` has been prepared and fitted."""
    asked = signals.asked([label.mention for label in labels])
    counted = list(map(signals.counted, asked))
    features = in_groups(counted, lambda each: len(each.labels), lambda _, alike: list(prior.features(alike)))

    def observed(key: tuple, rows: list[int]) -> list[np.ndarray | None]:
        contest, held_out = key
        if len(contest.senses) < 2:
            return [None] * len(rows)
        found = signals.model(*contest).observed([labels[row].mention for row in rows], held_out)
        return list(found.astype(np.float32))

    rows = sorted(range(len(labels)), key=lambda row: counted[row].contest)
    for row, seen in zip(
        rows, in_groups(rows, lambda n: (counted[n].contest, asked[n][1]), observed), strict=True
    ):
        label, concepts = labels[row], counted[row].question.concepts
        if counted[row].informed:
            right = concepts.index(label.concepts[0]) if label.concepts[0] in concepts else -1
            weight = weights[row] if weights else 1
            yield Example(setting, weight, right, features[row].astype(np.float32), counted[row].rivals, seen)
