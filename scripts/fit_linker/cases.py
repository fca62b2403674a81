"""This module turns gold corpora into the linker's training cases, at several amounts of gold."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wsd_desk.iterables import grouped
from wsd_desk.linking.candidates import Linker
from wsd_desk.linking.features import FEATURES, OWN_FEATURES, Pool, leads, size
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.matching import NAME_FEATURES, THOROUGH
from wsd_desk.linking.ranking import ranked
from wsd_desk.linking.wording import wording_of
from wsd_desk.network import Network
from wsd_desk.records import GoldDocument, Label

AMOUNTS = (5, 20, 100)
"""These are numbers of documents. Each wording is also linked with no gold, and with all but its document's."""

_MAX_USES = 3  # documents in which a wording is linked
_UNSEARCHED = 0.3  # the weight of a case without near matches
_HOMONYMS = 0.15  # the share of cases with an exact sense that get invented homonyms too
_OF_CONCEPT = np.isin(
    FEATURES, [*NAME_FEATURES, "used", "uses", "gold_terms", "type_lift", "group_lift", "source_lacking"]
)
_EXACT, _SEARCHED = FEATURES.index("exact"), FEATURES.index("searched")


class Case(NamedTuple):
    """A case is a label with its candidates. `setting` names the gold that the linker had."""

    setting: str
    linker: Linker
    label: Label
    pool: Pool
    weight: float

    @property
    def right(self) -> int:
        """This is the place of the gold concept in the pool, or -1."""
        return next((self.pool.concepts.index(c) for c in self.label.concepts if c in self.pool.concepts), -1)

    @property
    def without(self) -> str:
        document = self.label.mention.document.hash
        return document if document in self.linker.lexicon else ""


def cases(linker: Linker, corpus: Sequence[GoldDocument], wordings: int) -> Iterator[Case]:
    """Link a sample of about so many wordings. Each weighs as the root of its mentions."""
    draw, vocabulary = random.Random(0), linker.vocabulary
    labels = [label for gold in corpus for label in gold.labels if len(label.concepts) < 2]
    by_wording = grouped((wording_of(label.mention), label) for label in labels)
    few = [
        (f"{n}", linker.with_lexicon(GoldLexicon(draw.sample(corpus, n)))) for n in AMOUNTS for _ in range(4)
    ]
    every = linker.with_lexicon(GoldLexicon(corpus))

    def is_known(label: Label) -> bool:
        return any(concept in vocabulary for concept in label.concepts)

    # A vocabulary that lacks most of a corpus's concepts stands in for the UMLS if the rest are left out.
    complete = None
    if np.mean(list(map(is_known, labels))) < 0.7:
        known = (replace(gold, labels=tuple(filter(is_known, gold.labels))) for gold in corpus)
        complete = linker.with_lexicon(GoldLexicon(known))
    roots = np.sqrt([len(own) for own in by_wording.values()])
    chances = np.minimum(roots * wordings / roots.sum(), 1).tolist()
    for (wording, own), chance in zip(by_wording.items(), chances, strict=True):
        # No corpus could have chosen a local id, however well it fits.
        if draw.random() > chance or any(id_.startswith("LOCAL:") for id_ in vocabulary.senses(wording.text)):
            continue
        drawn = draw.choices(own, k=min(len({each.mention.document for each in own}), _MAX_USES))
        settings = [("none", linker), draw.choice(few), ("all", every)]
        for label in drawn:
            weight = len(own) ** 0.5 / chance / len(drawn)
            for name, linking in settings + [("complete", complete)] * bool(complete and is_known(label)):
                document = label.mention.document.hash
                gatherer = linking.rankings().gatherer(document if document in linking.lexicon else "")
                for approximate, share in ((True, 1), (False, _UNSEARCHED)):
                    if (pool := gatherer.pool(wording, approximate)).concepts:
                        yield Case(name, linking, label, pool, share * weight)


def with_homonyms(real: Iterable[Case]) -> Iterator[Case]:
    """Give some strings the exact senses of others too, since the open vocabularies have few homonyms."""
    draw = random.Random(0)
    named = grouped((case.setting, case) for case in real if case.pool.features[:, _EXACT].any())
    for alike in named.values():
        rights = (case.pool.features[case.right] for case in alike if case.right >= 0)
        senses = [row for row in rights if row[_EXACT]]
        for case in draw.sample(alike, int(_HOMONYMS * len(alike))):
            decoys = np.array(draw.choices(senses, k=draw.choice((1, 1, 2, 3, 5)))) * _OF_CONCEPT
            own = np.vstack([case.pool.features, decoys], dtype=np.float32)[:, : len(OWN_FEATURES)]
            features = np.tile(case.pool.features[0], (len(own), 1))
            ahead = np.hstack([own, leads(own.tolist())])
            features[:, : ahead.shape[1]] = ahead
            features[:, FEATURES.index("senses")] = size(min(own[:, _EXACT].sum(), 6))
            features[:, FEATURES.index("homonyms")] = 1
            yield case._replace(pool=case.pool._replace(features=features))


def in_documents(real: Iterable[Case], network: Network) -> Iterator[Case]:
    """Yield the cases that the first network leaves in doubt, with the features of the second."""
    searched = [case for case in real if case.pool.features[0, _SEARCHED]]
    for case in sorted(searched, key=lambda case: case.label.mention.document.hash):
        mention, found = case.label.mention, ranked([case.pool], network)[0]
        if found[0].probability < THOROUGH.settled:
            rankings, text = case.linker.rankings(), mention.document.text
            yield case._replace(
                pool=rankings.pool_in_document(wording_of(mention), case.without, text, found)
            )
