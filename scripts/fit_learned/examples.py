"""This module turns labelled mentions into what the models of `learned` see of them.

It takes two steps, since only the second depends on `fused`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from wsd_desk.iterables import grouped
from wsd_desk.linking.ranking import WEIGHTS
from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.fused.learned import prior
from wsd_desk.methods.fused.learned.meanings import MEANINGS
from wsd_desk.methods.fused.learned.prior import Contest, Question
from wsd_desk.methods.fused.learned.signals import Signals
from wsd_desk.records import Label, Mention


@dataclass(frozen=True, slots=True)
class Example:
    """An example is one mention in one setting. `right` is the position of its right candidate, or -1."""

    setting: str
    weight: float
    right: int
    features: np.ndarray
    rivals: list[int]
    meanings: np.ndarray | None
    """Only the linker's own lists have these."""
    observed: np.ndarray | None = None
    """This is what the context says of the rivals, if there are several."""


class Case(NamedTuple):
    """A case is an example whose context is yet to be read, without the labels of the document `held_out`."""

    example: Example
    mention: Mention
    contest: Contest
    held_out: str


def cases(
    setting: str, signals: Signals, labels: Sequence[Label], weights: Sequence[float] | None = None
) -> list[Case]:
    """Read mentions as `Learned.score` does, once `signals` has been fitted."""
    asked = signals.asked([label.mention for label in labels])
    counted = list(map(signals.counted, asked))
    features = in_groups(counted, lambda each: len(each.labels), lambda _, alike: list(prior.features(alike)))

    def meanings(mention: Mention, question: Question) -> np.ndarray | None:
        return signals.meanings([mention], [question])[0] if question.whole else None

    found = []
    for row, (label, own, (question, held_out)) in enumerate(zip(labels, counted, asked, strict=True)):
        if own.informed:
            concepts, weight = question.concepts, weights[row] if weights else 1
            right = concepts.index(label.concepts[0]) if label.concepts[0] in concepts else -1
            seen = features[row].astype(np.float32), own.rivals, meanings(label.mention, question)
            found.append(Case(Example(setting, weight, right, *seen), label.mention, own.contest, held_out))
    return found


def observed(signals: Signals, found: Sequence[Case]) -> Iterator[Example]:
    """Read the context of each case, once `signals` has been prepared too."""
    for contest, own in sorted(grouped((case.contest, case) for case in found).items()):
        if len(contest.senses) < 2:
            yield from (case.example for case in own)
            continue
        model = signals.model(contest)
        for held_out, some in grouped((case.held_out, case) for case in own).items():
            seen = model.observed([case.mention for case in some], held_out).astype(np.float32)
            yield from (replace(case.example, observed=row) for case, row in zip(some, seen, strict=True))


def state() -> str:
    """The state changes with the linker's weights and with the names of the features, as the cases then do."""
    return blake2b(
        WEIGHTS.read_bytes() + repr((prior.FEATURES, MEANINGS)).encode(), digest_size=4
    ).hexdigest()
