"""Two small networks order candidates: one by the wording alone, and the next by what else the document says."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from wsd_desk.linking.coherence import COHERENCE_FEATURES, Coherence
from wsd_desk.linking.features import FEATURES, Gatherer, Pool
from wsd_desk.linking.habits import HabitTracker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.matching import Matcher
from wsd_desk.linking.wording import Wording
from wsd_desk.network import Network, load_network, softmax
from wsd_desk.paths import RESOURCES
from wsd_desk.records import Candidate, Provenance

WEIGHTS = RESOURCES / "linker.npz"
SETTLED = 0.95
"""A candidate that is this likely by its wording is not looked at again in its document."""

_KEPT = 12  # candidates of a wording, beyond which near matches are dropped


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (-candidate.probability, candidate.concept))


def ranked(pool: Pool, network: Network) -> list[Candidate]:
    found = _scored(pool, network)
    return found[:_KEPT] + [each for each in found[_KEPT:] if Provenance.APPROXIMATE not in each.provenance]


def _scored(pool: Pool, network: Network) -> list[Candidate]:
    if not pool.concepts:
        return []
    chances = softmax(np.append(network.logits(pool.features), 0))[:-1].tolist()  # the last is for "none"
    return best_first(map(Candidate, pool.concepts, pool.provenance, pool.matched, chances))


class Rankings:
    """These are made on demand and remembered, so they hold for one version of the lexicon.

    `without` is the hash of a document whose gold is left out. Callers must not change the lists.
    """

    def __init__(
        self, matcher: Matcher, lexicon: GoldLexicon, habits: HabitTracker, coherence: Coherence
    ) -> None:
        self._coherence = coherence
        self.gatherer = lru_cache(16)(
            lambda without: Gatherer(matcher, lexicon, habits.habits(without), without)
        )
        self.by_wording = lru_cache(1 << 15)(self._by_wording)
        self.in_document = lru_cache(2048)(self._in_document)

    def _by_wording(self, wording: Wording, without: str, approximate: bool) -> list[Candidate]:
        return ranked(
            self.gatherer(without).pool(wording, approximate), load_network(WEIGHTS, "wording", FEATURES)
        )

    def _in_document(self, wording: Wording, without: str, text: str) -> list[Candidate]:
        found = self.by_wording(wording, without, True)
        if found and found[0].probability >= SETTLED:
            return found
        pool = self._coherence.pool(
            text, wording, found, lambda name: self.by_wording(Wording.of(name), without, False)
        )
        return _scored(pool, load_network(WEIGHTS, "coherence", COHERENCE_FEATURES))
