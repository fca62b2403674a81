"""The most frequent sense: the baseline that looks at no context."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from wsd_desk.methods.knowledge import Knowledge
from wsd_desk.methods.protocol import Method
from wsd_desk.records import Caveat, ConceptId, Evidence, Label, Mention, Ranking

NO_LABELS = Caveat.NO_LABELS
OTHER_SENSES = "no labels for these senses"
ONE_SENSE = "only one sense is labelled"


class Mfs(Method):
    name = "mfs"
    title = "Each sense's share of the term's gold labels"
    learns = True
    probabilities = True

    def __init__(self, knowledge: Knowledge, settings: Any = None) -> None:
        super().__init__(knowledge, settings)
        self._counts: dict[str, Counter[ConceptId]] = {}

    def fit(self, term: str, labels: Sequence[Label]) -> None:
        self._counts[term] = Counter(concept for label in labels for concept in label.concepts)

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return [self._rank(mention) for mention in mentions]

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        counts = self._counts.get(mention.term, Counter())
        total = sum(counts[c] for c in mention.candidates)
        if not total:
            return Evidence(f"{self.name} cannot tell: {self._rank(mention).reason}")
        return Evidence(f"{counts[concept]} of the {total} gold labels for “{mention.term}” are this sense.")

    def _rank(self, mention: Mention) -> Ranking:
        counts = self._counts.get(mention.term)
        if not counts:
            return Ranking.cannot_tell(NO_LABELS)
        total = sum(counts[c] for c in mention.candidates)
        if not total:
            return Ranking.cannot_tell(OTHER_SENSES)
        return Ranking({c: counts[c] / total for c in mention.candidates}, ONE_SENSE * (len(counts) == 1))
