"""This module fits the four models of `learned`, each on what the one before says."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from scripts.fit_learned.examples import Example
from scripts.fit_learned.gated import fit_gates
from scripts.fit_weights.fitting import fit
from wsd_desk.iterables import grouped
from wsd_desk.methods.fused.learned import weighing
from wsd_desk.methods.fused.learned.gates import GatedLogit, Inputs
from wsd_desk.methods.fused.learned.weighing import Models
from wsd_desk.network import Network, softmax

SHARES = {
    "medmentions, project": 14, "medmentions, small project": 5, "medmentions, no project": 1,
    "medmentions, listed": 12, "medmentions, listed, reference": 4,
    "starter": 5, "starter, project": 2, "starter, no reference": 1,
    "bc5cdr, project": 8, "bc5cdr, small project": 4, "bc5cdr, no project": 14,
    "ncbi, project": 5, "ncbi, small project": 2, "ncbi, no project": 4,
    "ruled": 30,
}  # fmt: skip
"""This says how much each setting counts. Those that it does not name are `ruled`."""
_OFFER_SHARES = SHARES | {"medmentions, no project": 4, "bc5cdr, no project": 8, "ncbi, no project": 2}
"""Without a project, the choice favours corpora whose habits are not the reference's. The doubt need not."""


def weights_of(examples: Sequence[Example], shares: Mapping[str, int] = SHARES) -> np.ndarray:
    groups = [each.setting if each.setting in SHARES else "ruled" for each in examples]
    totals: dict[str, float] = Counter()  # type: ignore[assignment]
    for group, each in zip(groups, examples, strict=True):
        totals[group] += each.weight
    return np.array(
        [e.weight * shares[group] / totals[group] for group, e in zip(groups, examples, strict=True)]
    )


def fit_models(examples: Sequence[Example], decay: float = 1e-3) -> Models:
    weights, rights = weights_of(examples), np.array([each.right for each in examples])
    doubting = weights_of(examples, _OFFER_SHARES)
    stages = Stages(examples)
    prior = fit_gates([(inputs, rights[rows], weights[rows]) for rows, inputs in stages.for_prior()], decay)
    stages.apply_prior(prior)
    context = fit_gates(
        [(inputs, right, weights[rows]) for rows, inputs, right in stages.for_context()], decay
    )
    stages.apply_context(context)
    offer = fit(
        [(stages.offers[:, None], rights.clip(max=0), doubting)], hidden=12, members=2, decay=5e-4, start=2
    )
    batches = [(features, rights[rows], doubting[rows]) for rows, features in stages.for_meaning(offer)]
    return Models(prior, context, offer, fit(batches, hidden=12, members=3, steps=2500, decay=3e-4, start=1))


class Stages:
    """This passes examples through the models as `Learned.score` does, and gives each model's inputs in batches."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self.examples = examples
        self.offers = np.empty((len(examples), len(weighing.NAMES["offer"])), np.float32)
        self._logits: dict[int, np.ndarray] = {}
        self.shares: dict[int, np.ndarray] = {}

    def for_prior(self) -> Iterator[tuple[list[int], Inputs]]:
        for rows in self._sized():
            yield rows, weighing.prior_inputs(self._measured(rows))

    def apply_prior(self, prior: GatedLogit) -> None:
        for rows, inputs in self.for_prior():
            self._logits |= dict(zip(rows, logits := prior.logits(inputs), strict=True))
            self.shares |= dict(zip(rows, shares := softmax(logits), strict=True))
            self.offers[rows] = weighing.offer_features(self._measured(rows), shares)

    def for_context(self) -> Iterator[tuple[list[int], Inputs, np.ndarray]]:
        """Also yield the position of each right candidate among the rivals."""
        every = enumerate(self.examples)
        for rows in grouped(
            (len(each.rivals), row) for row, each in every if each.observed is not None
        ).values():
            own = [(self.examples[row], self._logits[row]) for row in rows]
            inputs = weighing.context_inputs(
                np.array([logits[each.rivals] for each, logits in own]),
                weighing.carried([(each.features, logits, each.rivals) for each, logits in own]),
                np.array([each.observed for each, _ in own]),
            )
            right = [each.rivals.index(each.right) if each.right in each.rivals else -1 for each, _ in own]
            yield rows, inputs, np.array(right)

    def apply_context(self, context: GatedLogit) -> None:
        for rows, inputs, _ in self.for_context():
            for row, anew in zip(rows, softmax(context.logits(inputs)), strict=True):
                each, shares = self.examples[row], self.shares[row]
                if weighing.is_contested(shares[each.rivals]):
                    shares[each.rivals] = anew * shares[each.rivals].sum()
                    self.offers[row] = weighing.with_doubts(self.offers[[row]], np.array([each.observed]))

    def for_meaning(self, offer: Network) -> Iterator[tuple[list[int], np.ndarray]]:
        nils = weighing.nil_chances(offer, self.offers)
        for alike in self._sized():
            if rows := [row for row in alike if self.examples[row].meanings is not None]:
                logits, shares = (
                    np.array([each[row] for row in rows]) for each in (self._logits, self.shares)
                )
                meanings = np.array([self.examples[row].meanings for row in rows])
                yield (
                    rows,
                    weighing.meaning_features(
                        self._measured(rows), softmax(logits), shares, nils[rows], meanings
                    ),
                )

    def _sized(self) -> Iterable[list[int]]:
        return grouped((len(each.features), row) for row, each in enumerate(self.examples)).values()

    def _measured(self, rows: list[int]) -> np.ndarray:
        return np.array([self.examples[row].features for row in rows])
