"""This module turns gold corpora into the linker's training cases, at several amounts of gold."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wsd_desk.iterables import grouped
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.features import Pool
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.wording import wording_of
from wsd_desk.records import GoldDocument, Label

AMOUNTS = (0, 5, 20, 100)
"""These are numbers of documents. Besides, each document is linked with the gold of all the others."""

_MAX_USES = 3  # documents in which a wording is linked with all the gold


class Case(NamedTuple):
    """A case stands for `count` mentions. `right` is the place of their concept in the pool, or -1."""

    amount: int
    label: Label
    pool: Pool
    right: int
    count: float


def case(amount: int, label: Label, pool: Pool, count: float) -> Case:
    right = next((pool.concepts.index(c) for c in label.concepts if c in pool.concepts), -1)
    return Case(amount, label, pool, right, count)


def cases(linker: Linker, corpus: Sequence[GoldDocument], wordings: int) -> Iterator[Case]:
    """Link a sample of a corpus's wordings, each with no gold, with a little and with all."""
    draw = random.Random(0)
    by_wording = grouped(
        (wording_of(label.mention), label)
        for gold in corpus
        for label in gold.labels
        if len(label.concepts) < 2
    )
    few = {
        amount: [linker.with_lexicon(GoldLexicon(draw.sample(corpus, amount))) for _ in range(4)]
        for amount in AMOUNTS[1:]
    }
    every = linker.with_lexicon(GoldLexicon(corpus))
    # A wording is drawn in proportion to its weight, which is the root of its mentions.
    roots = np.sqrt([len(labels) for labels in by_wording.values()])
    chances = np.minimum(roots * wordings / roots.sum(), 1).tolist()
    for (wording, labels), chance in zip(by_wording.items(), chances, strict=True):
        if draw.random() > chance:
            continue
        amount, weight = draw.choice(AMOUNTS[1:]), len(labels) ** 0.5 / chance
        drawn = draw.choices(labels, k=min(len({each.mention.document for each in labels}), _MAX_USES))
        for size, linking in ((0, linker), (amount, draw.choice(few[amount])), (len(corpus), every)):
            for label in drawn:
                document = label.mention.document.hash
                gatherer = linking.rankings().gatherer(document if document in linking.lexicon else "")
                for approximate, share in ((True, 1), (False, 0.3)):
                    if (pool := gatherer.pool(wording, approximate)).concepts:
                        yield case(size, label, pool, share * weight / len(drawn))
