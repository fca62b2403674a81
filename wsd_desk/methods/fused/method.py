"""Scoring mentions with the shipped weights."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wsd_desk.methods.fused.cache import Profiles
from wsd_desk.methods.fused.network import shipped, softmax
from wsd_desk.methods.fused.passages import Passages, bounds
from wsd_desk.methods.fused.signals import SIGNALS, Reading
from wsd_desk.methods.protocol import Method
from wsd_desk.records import ConceptId, Evidence, Mention, Ranking

if TYPE_CHECKING:
    from wsd_desk.methods.knowledge import Knowledge

NONE_FITS = "no candidate fits this text well"
NOTHING_KNOWN = "no candidate is in the vocabulary"
_DOUBT = 0.5  # the probability that all the candidates are wrong, from which the curator is told
_KNOWN = SIGNALS.index("known")
_BATCH = 512  # mentions


class Opinion(NamedTuple):
    """What `fused` makes of a mention."""

    candidates: tuple[ConceptId, ...]
    """Sorted."""
    logits: np.ndarray
    caveat: str

    def ranking(self, logits: np.ndarray) -> Ranking:
        return Ranking(dict(zip(self.candidates, softmax(logits).tolist(), strict=True)), self.caveat)


class Fused(Method):
    name = "fused"
    title = "Fused signals"
    probabilities = True

    def __init__(self, knowledge: Knowledge, settings: Any = None) -> None:
        super().__init__(knowledge, settings)
        self.passages, self.profiles = knowledge.shared(Passages), knowledge.shared(Profiles)
        weights = "bare" if knowledge.background.index is None else "indexed"
        self.chooser, self.doubter = shipped(weights), shipped(f"{weights} doubt")

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return [
            Ranking.cannot_tell(NOTHING_KNOWN) if one.caveat == NOTHING_KNOWN else one.ranking(one.logits)
            for one in self.opinions(mentions)
        ]

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        from wsd_desk.methods.fused.explanation import explained

        return explained(self, mention, concept, self.score([mention])[0])

    def opinions(self, mentions: Sequence[Mention]) -> list[Opinion]:
        return [
            one
            for at in range(0, len(mentions), _BATCH)
            for one in self._opinions(mentions[at : at + _BATCH])
        ]

    def reading(self, mentions: Sequence[Mention]) -> Reading:
        """Of mentions that share a passage, a term and candidates."""
        first = mentions[0]
        profile = self.profiles.get(first.term, tuple(sorted(first.candidates)))
        return Reading(self.knowledge.background, profile, self.passages.around(first), mentions)

    def _opinions(self, mentions: Sequence[Mention]) -> list[Opinion]:
        together = defaultdict(list)
        for row, mention in enumerate(mentions):
            together[bounds(mention), mention.term, tuple(sorted(mention.candidates))].append(row)
        by_size = defaultdict(list)
        for (_, _, candidates), rows in together.items():
            signals = self.reading([mentions[row] for row in rows]).signals()
            by_size[len(candidates)].append((signals, [(row, candidates) for row in rows]))
        found = {}
        for parts in by_size.values():
            signals = np.concatenate([signals for signals, _ in parts])
            fitting = np.exp(self.doubter.logits(signals)).sum(1)
            caveats = np.where(1 / (1 + fitting) > _DOUBT, 1, 0)
            caveats[~signals[:, :, _KNOWN].any(1)] = 2
            owners = (owner for _, theirs in parts for owner in theirs)
            for (row, candidates), logits, caveat in zip(
                owners, self.chooser.logits(signals), caveats.tolist(), strict=True
            ):
                found[row] = Opinion(candidates, logits, ("", NONE_FITS, NOTHING_KNOWN)[caveat])
        return [found[row] for row in range(len(mentions))]
