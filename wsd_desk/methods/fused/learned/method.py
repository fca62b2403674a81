"""Scoring a mention in the light of its term's labels."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.fused.corpus.crowd import cautious
from wsd_desk.methods.fused.corpus.method import ALIKE, Corpus
from wsd_desk.methods.fused.corpus.vectors import Vectors
from wsd_desk.methods.fused.explanation import excerpt, explained, frequency
from wsd_desk.methods.fused.learned.lesson import NEIGHBOURLY
from wsd_desk.methods.fused.learned.pupil import Pupil, asking
from wsd_desk.methods.fused.method import Question, question, rankings
from wsd_desk.methods.fused.network import shipped
from wsd_desk.methods.protocol import Method
from wsd_desk.phrases import counted
from wsd_desk.records import Clue, ConceptId, Evidence, Label, Mention, Ranking

if TYPE_CHECKING:
    from wsd_desk.methods.knowledge import Knowledge

_NOISE = 0.5  # log odds, in what the first label teaches
_KEPT = 12_000  # mentions, of the latest terms, whose work is kept for the next decision


class Learned(Method):
    name = "learned"
    title = "Fused, learning from the gold set"
    prepares = True
    learns = True
    probabilities = True

    def __init__(self, knowledge: Knowledge, settings: Any = None) -> None:
        super().__init__(knowledge, settings)
        self.corpus, self.network = Corpus(knowledge), shipped("learned")
        self._labels: dict[str, Sequence[Label]] = {}
        self._pupils: OrderedDict[Question, Pupil] = OrderedDict()

    def prepare(self, term: str, mentions: Sequence[Mention]) -> None:
        self.corpus.prepare(term, mentions)
        for asked in [asked for asked in self._pupils if asked[0] == term]:
            del self._pupils[asked]

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        self._labels[term] = list(labels)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        def ranked(asked: Question, alike: list[Mention]) -> list[Ranking]:
            pupil = self._pupil(asked)
            opinions = pupil.opinions(alike)
            logits = np.array([opinion.logits for opinion in opinions])
            if not pupil.labels:
                return rankings(alike, logits, (opinion.caveat for opinion in opinions))
            logits = self._corrected(pupil, logits, pupil.signals(opinions)) + pupil.nearby(alike)
            return rankings(alike, logits, map(pupil.caveat, alike, opinions))

        return in_groups(mentions, question, ranked)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        clues = [*self.corpus.clues(mention, concept), *self._clues(mention, concept)]
        return explained(self.corpus.fused, mention, concept, self.score([mention])[0], clues)

    def second_opinions(self, term: str) -> list[tuple[Label, Ranking]]:
        """For each label that names a candidate, a ranking from the term's labels in other documents."""
        found = []
        for asked in sorted({question(label.mention) for label in self._labels.get(term, ())}):
            if len(asked[1]) > 1 and (pupil := self._pupil(asked)).labels:
                mentions = [label.mention for label in pupil.labels]
                logits = self.network.logits(pupil.left_out())
                ranked = rankings([asking(mentions[0], asked[1])], logits, [()] * len(logits))
                found += [
                    pair
                    for pair in zip(pupil.labels, ranked, strict=True)
                    if question(pair[0].mention) == asked
                ]
        return found

    def _corrected(self, pupil: Pupil, logits: np.ndarray, signals: np.ndarray) -> np.ndarray:
        return cautious(logits, self.network.logits(signals), len(pupil.labels), _NOISE)

    def _pupil(self, asked: Question) -> Pupil:
        if asked not in self._pupils:
            while len(self._pupils) > 2 and sum(map(len, self._pupils.values())) > _KEPT:
                self._pupils.popitem(last=False)
            self._pupils[asked] = Pupil(self.corpus, asked[1])
        self._pupils.move_to_end(asked)
        pupil = self._pupils[asked]
        pupil.learn(self._labels.get(asked[0], ()))
        return pupil

    def _clues(self, mention: Mention, concept: ConceptId) -> list[Clue]:
        pupil = self._pupil(question(mention))
        if not pupil.labels:
            return []
        own, (opinion,) = pupil.candidates.index(concept), pupil.opinions([mention])
        signals = pupil.signals([opinion])[0]
        proposed, nearby = self.network.logits(signals) - opinion.logits, pupil.nearby([mention])[0]
        change = self._corrected(pupil, opinion.logits[None], signals[None])[0] - opinion.logits
        kept = np.ptp(change) / (np.ptp(proposed) or 1)
        pull = float(kept * self.network.shares(signals, own)[NEIGHBOURLY].sum())
        agreeing = pupil.rights[pupil.used, own] == (pull > 0)
        likeness = Vectors.of([opinion.extra]).likeness(pupil.vectors)[0] * agreeing
        alike = int((likeness > ALIKE).sum())
        which = counted(alike, "mention") if alike else "mentions"
        chosen = int(pupil.rights[:, own].sum())
        here = pupil.by_document.get(mention.document.hash, [])
        return [
            Clue(
                f"like {which} you confirmed" + " as another sense" * (pull <= 0)
                if agreeing.any()
                else f"unlike the mentions you confirmed as {'another' if pull > 0 else 'this'} sense",
                pull,
                detail=excerpt(pupil.labels[pupil.used[likeness.argmax()]].mention) if alike else "",
            ),
            frequency(
                f"chosen in {chosen:,} of the term's {counted(len(pupil.labels), 'decision')}",
                chosen / len(pupil.labels),
                len(change),
                float(change[own] - change.mean() - pull),
            ),
            Clue(
                f"you chose {'it' if nearby[own] > nearby.mean() else 'another sense'} in this document",
                float(nearby[own] - nearby.mean()),
                tuple(span for row in here for span in pupil.labels[row].mention.spans),
            ),
        ]


def margin(ranking: Ranking) -> float:
    """The best candidate's lead. The smaller it is, the more a decision on the mention teaches."""
    first, second, *_ = [*sorted(ranking.scores.values(), reverse=True), 0.0, 0.0]
    return first - second
