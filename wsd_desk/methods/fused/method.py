"""Scoring mentions with the shipped weights."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.fused.cache import Profiles
from wsd_desk.methods.fused.network import shipped
from wsd_desk.methods.fused.passages import Passages, bounds
from wsd_desk.methods.fused.signals import SIGNALS, Reading
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.softmax import softmax
from wsd_desk.records import Caveat, ConceptId, Evidence, Mention, Ranking

if TYPE_CHECKING:
    from wsd_desk.methods.knowledge import Knowledge

NONE_FITS = Caveat.NONE_FITS
NOTHING_KNOWN = Caveat.NOTHING_KNOWN
DOUBT = 0.5  # the probability that all the candidates are wrong, from which the curator is told
STANDING = ("known", "examples", "is word", "uses", "share of uses", "indexed")
"""What `corpus` and `learned` are told of how well each sense is known."""
_STANDING = list(map(SIGNALS.index, STANDING))
_BATCH = 512  # mentions

Question = tuple[str, tuple[ConceptId, ...]]
"""A term and its sorted candidates."""
Extras = Callable[[Reading], Sequence[Any]]


class Opinion(NamedTuple):
    """What `fused` makes of a mention. Its candidates are taken in sorted order."""

    logits: np.ndarray
    standing: np.ndarray
    """The signals named in `STANDING`, by candidate."""
    caveat: tuple[Caveat, ...]
    extra: Any


def rankings(
    mentions: Sequence[Mention], logits: np.ndarray, caveats: Iterable[Sequence[str]]
) -> list[Ranking]:
    """For mentions with the same candidates."""
    candidates = sorted(mentions[0].candidates)
    return [
        Ranking.cannot_tell(*caveat)
        if NOTHING_KNOWN in caveat
        else Ranking(dict(zip(candidates, chances, strict=True)), *caveat)
        for chances, caveat in zip(softmax(logits).tolist(), caveats, strict=True)
    ]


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
            rankings([mention], opinion.logits[None], [opinion.caveat])[0]
            for mention, opinion in zip(mentions, self.opinions(mentions), strict=True)
        ]

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        from wsd_desk.methods.fused.explanation import explained

        return explained(self, mention, concept, self.score([mention])[0])

    def opinions(self, mentions: Sequence[Mention], extras: Extras | None = None) -> list[Opinion]:
        """`extras` may take something more for each mention from a reading, while it is at hand."""
        batches = (mentions[at : at + _BATCH] for at in range(0, len(mentions), _BATCH))
        return [opinion for batch in batches for opinion in self._opinions(batch, extras)]

    def reading(self, mentions: Sequence[Mention]) -> Reading:
        """Of mentions that share a passage, a term and candidates."""
        first = mentions[0]
        profile = self.profiles.get(*question(first))
        return Reading(self.knowledge.background, profile, self.passages.around(first), mentions)

    def _opinions(self, mentions: Sequence[Mention], extras: Extras | None) -> list[Opinion]:
        def read(_: object, together: list[Mention]) -> list[tuple[np.ndarray, Any]]:
            reading = self.reading(together)
            return list(zip(reading.signals(), extras(reading) if extras else repeat(None), strict=False))

        found = in_groups(mentions, lambda mention: (bounds(mention), question(mention)), read)
        opinions = {}
        for size in {len(mention.candidates) for mention in mentions}:
            rows = [row for row, mention in enumerate(mentions) if len(mention.candidates) == size]
            signals = np.array([found[row][0] for row in rows], np.float64)
            logits, standings = self.chooser.logits(signals), signals[:, :, _STANDING]
            doubted = doubts(self.doubter.logits(signals)) > DOUBT
            caveats = np.select([~standings[:, :, 0].any(1), doubted], [2, 1], 0).tolist()
            for at, row in enumerate(rows):
                caveat = ((), (NONE_FITS,), (NOTHING_KNOWN,))[caveats[at]]
                opinions[row] = Opinion(logits[at], standings[at], caveat, found[row][1])
        return [opinions[row] for row in range(len(mentions))]


def doubts(logits: np.ndarray) -> np.ndarray:
    """For each mention, the probability that no candidate is right."""
    return 1 / (1 + np.exp(logits.clip(max=50)).sum(1))


def question(mention: Mention) -> Question:
    return mention.term, tuple(sorted(mention.candidates))
