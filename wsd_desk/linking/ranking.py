"""Two small networks order candidates: one by the wording alone, and the next by what else the document says."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from math import exp

from wsd_desk.linking.coherence import COHERENCE_FEATURES, Coherence
from wsd_desk.linking.features import FEATURES, Gatherer, Pool
from wsd_desk.linking.habits import HabitTracker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.matching import QUICK, Matcher
from wsd_desk.linking.wording import Wording
from wsd_desk.network import Network, load_network
from wsd_desk.paths import RESOURCES
from wsd_desk.records import Candidate, ConceptId, Provenance

WEIGHTS = RESOURCES / "linker.npz"
_KEPT = 12
_MAX_LOGIT = 500
_UNTAUGHT = 0.2  # the share of the probability that is set aside for exact senses while there is no gold


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (-candidate.probability, candidate.concept))


def mixed(found: list[Candidate], shares: Mapping[ConceptId, float], how: Provenance) -> list[Candidate]:
    """Set shares of the probability aside for some concepts. `how` is the provenance of those that are new."""
    rest = 1 - sum(shares.values())
    known = [
        Candidate(c.concept, c.provenance, c.matched, rest * c.probability + shares.get(c.concept, 0))
        for c in found
    ]
    new = shares.keys() - {each.concept for each in found}
    return best_first([*known, *[Candidate(concept, (how,), "", shares[concept]) for concept in new]])


def ranked(pool: Pool, network: Network, kept: int = _KEPT) -> list[Candidate]:
    """Return a pool's candidates best first, without the near matches beyond the first `kept` places."""
    if not pool.concepts:
        return []
    odds = [exp(min(logit, _MAX_LOGIT)) for logit in network.logits(pool.features.astype(float)).tolist()]
    total = 1 + sum(odds)  # 1 is for "none"
    chances = [each / total for each in odds]
    found = best_first(map(Candidate, pool.concepts, pool.provenance, pool.matched, chances))
    return found[:kept] + [each for each in found[kept:] if Provenance.APPROXIMATE not in each.provenance]


class Rankings:
    """These are made on demand and remembered, so they hold for one version of the lexicon.

    `without` is the hash of a document whose gold is left out. Callers must not change the lists.
    """

    def __init__(
        self, matcher: Matcher, lexicon: GoldLexicon, habits: HabitTracker, coherence: Coherence
    ) -> None:
        self._coherence, self._effort = coherence, matcher.effort
        self.gatherer = lru_cache(16)(
            lambda without: Gatherer(matcher, lexicon, habits.habits(without), without)
        )
        self.by_wording = lru_cache(1 << 15)(self._by_wording)
        self.in_document = lru_cache(2048)(self._in_document)

    def _by_wording(self, wording: Wording, without: str, approximate: bool) -> list[Candidate]:
        found = ranked(
            self.gatherer(without).pool(wording, approximate), load_network(WEIGHTS, "wording", FEATURES)
        )
        return found if approximate else self._hedged(wording, without, found)

    def _in_document(self, wording: Wording, without: str, text: str) -> list[Candidate]:
        found = self.by_wording(wording, without, True)
        is_spelled_out = self._effort is QUICK and wording.text != wording.written  # the text has had its say
        if not is_spelled_out and (not found or found[0].probability < self._effort.settled):
            pool = self.pool_in_document(wording, without, text, found)
            found = ranked(pool, load_network(WEIGHTS, "coherence", COHERENCE_FEATURES), len(pool.concepts))
        if any(Provenance.APPROXIMATE in each.provenance for each in found):
            return self._hedged(wording, without, found)
        # The same candidates get the same probabilities, whether or not a search was made for more.
        return self.by_wording(wording, without, False)

    def _hedged(self, wording: Wording, without: str, found: list[Candidate]) -> list[Candidate]:
        """Without gold the weights favour MeSH, as two of their three corpora do. Other work may not."""
        way = Provenance.EXACT if wording.text == wording.written else Provenance.LONG_FORM
        exact = [
            c.concept for c in found if way in c.provenance and Provenance.APPROXIMATE not in c.provenance
        ]
        if not exact or self.gatherer(without).habits.size:
            return found
        return mixed(found, dict.fromkeys(exact, _UNTAUGHT / len(exact)), way)

    def pool_in_document(self, wording: Wording, without: str, text: str, found: list[Candidate]) -> Pool:
        """Describe the candidates that were found by a wording, in the light of a document's text."""
        return self._coherence.pool(
            text, wording, found, lambda name: self.by_wording(Wording.of(name), without, False)
        )
