"""Two small networks order candidates: one by the wording alone, and the next by what else the document says."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

import numpy as np

from wsd_desk.iterables import chunks, grouped
from wsd_desk.linking.coherence import COHERENCE_FEATURES, Coherence
from wsd_desk.linking.features import FEATURES, Gatherer, Pool
from wsd_desk.linking.habits import HabitTracker
from wsd_desk.linking.lexicon import GoldLexicon
from wsd_desk.linking.matching import Matcher
from wsd_desk.linking.wording import Wording
from wsd_desk.network import Network, load_network
from wsd_desk.paths import RESOURCES
from wsd_desk.records import Candidate, ConceptId, Provenance

WEIGHTS = RESOURCES / "linker.npz"
_KEPT = 12
_MAX_LOGIT = 500
_REMEMBERED, _TOGETHER = 1 << 15, 256  # wordings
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


def ranked(pools: Sequence[Pool], network: Network, kept: int | None = _KEPT) -> list[list[Candidate]]:
    """Return each pool's candidates best first, without the near matches beyond the first `kept` places."""
    every: list[list[Candidate]] = [[] for _ in pools]
    for numbers in grouped((len(pool.concepts), n) for n, pool in enumerate(pools) if pool.concepts).values():
        logits = network.logits(np.array([pools[n].features for n in numbers], float))
        odds = np.exp(np.minimum(logits, _MAX_LOGIT))
        chances = odds / (1 + odds.sum(1, keepdims=True))  # 1 is for "none"
        for n, own in zip(numbers, chances.tolist(), strict=True):
            found = every[n] = best_first(map(Candidate, *pools[n][:3], own))
            if kept is not None and len(found) > kept:
                found[kept:] = [
                    each for each in found[kept:] if Provenance.APPROXIMATE not in each.provenance
                ]
    return every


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
        self._known = lru_cache(32)(lambda without, approximate: dict[Wording, list[Candidate]]())
        self.in_document = lru_cache(2048)(self._in_document)

    def by_wording(self, wording: Wording, without: str, approximate: bool) -> list[Candidate]:
        found = self._known(without, approximate).get(wording)
        return self.by_wordings([wording], without, approximate)[wording] if found is None else found

    def by_wordings(
        self, wordings: Iterable[Wording], without: str, approximate: bool
    ) -> dict[Wording, list[Candidate]]:
        """Rank the candidates of many wordings, which is quicker than one at a time."""
        if len(self._known(without, approximate)) > _REMEMBERED:
            self._known.cache_clear()
        known, wanted = self._known(without, approximate), dict.fromkeys(wordings)
        for due in chunks([each for each in wanted if each not in known], _TOGETHER):
            gatherer, network = self.gatherer(without), load_network(WEIGHTS, "wording", FEATURES)
            pools = [gatherer.pool(each, approximate) for each in due]
            for each, found in zip(due, ranked(pools, network), strict=True):
                known[each] = found if approximate else self._hedged(each, without, found)
        return {each: known[each] for each in wanted}

    def _in_document(self, wording: Wording, without: str, text: str) -> list[Candidate]:
        found = self.by_wording(wording, without, True)
        is_spelled_out = wording.text != wording.written  # the text has had its say
        if not is_spelled_out and (not found or found[0].probability < self._effort.settled):
            pool = self.pool_in_document(wording, without, text, found)
            (found,) = ranked([pool], load_network(WEIGHTS, "coherence", COHERENCE_FEATURES), None)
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
