"""This module fits the three models of `learned`, each on what the one before says."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from scripts.fit_learned.examples import Example
from scripts.fit_learned.gated import fit_gates
from scripts.fit_weights.fitting import fit
from wsd_desk.iterables import grouped
from wsd_desk.methods.fused.learned import weighing
from wsd_desk.methods.fused.learned.gates import Inputs
from wsd_desk.methods.fused.learned.weighing import Models
from wsd_desk.network import softmax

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
_UNREAD = 5  # one in so many examples is shown to the offer's network without its context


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
    sized = list(grouped((len(each.features), row) for row, each in enumerate(examples)).values())
    measured = [np.array([examples[row].features for row in rows]) for rows in sized]
    inputs = list(map(weighing.prior_inputs, measured))
    prior = fit_gates(
        [(each, rights[rows], weights[rows]) for each, rows in zip(inputs, sized, strict=True)], decay
    )
    logits, offers = {}, np.empty((len(examples), len(weighing.NAMES["offer"])), np.float32)
    for rows, table, each in zip(sized, measured, inputs, strict=True):
        logits |= dict(zip(rows, found := prior.logits(each), strict=True))
        offers[rows] = weighing.offer_features(table, softmax(found))
    batches = []
    for rows in grouped(
        (len(e.rivals), row) for row, e in enumerate(examples) if e.observed is not None
    ).values():
        own = [examples[row] for row in rows]
        right = np.array([each.rivals.index(each.right) if each.right in each.rivals else -1 for each in own])
        batches.append((context_inputs(own, [logits[row] for row in rows]), right, weights[rows]))
        if read := [row for row in rows if row % _UNREAD]:
            offers[read] = weighing.with_doubts(
                offers[read], np.array([examples[row].observed for row in read])
            )
    batch = offers[:, None], rights.clip(max=0), weights_of(examples, _OFFER_SHARES)
    offer = fit([batch], hidden=12, members=2, decay=5e-4, start=2)
    return Models(prior, fit_gates(batches, decay), offer)


def context_inputs(examples: Sequence[Example], logits: Sequence[np.ndarray]) -> Inputs:
    """The examples must have equally many rivals. `logits` are the prior's."""
    pairs = list(zip(examples, logits, strict=True))
    return weighing.context_inputs(
        np.array([own[each.rivals] for each, own in pairs]),
        np.array([weighing.carried(each.features, own, each.rivals) for each, own in pairs]),
        np.array([each.observed for each in examples]),
    )
