"""Another system's imported predictions are shown and evaluated like any method."""

from collections.abc import Sequence
from dataclasses import dataclass

from wsd_desk.errors import DeskError
from wsd_desk.methods.batches import in_groups
from wsd_desk.methods.evidence import SHOWN
from wsd_desk.methods.protocol import Method
from wsd_desk.methods.settings import setting
from wsd_desk.records import Clue, Clues, ConceptId, Evidence, Mention, Prediction, Ranking, overlap


class Predictions(Method):
    title = "Another system's imported predictions"

    @dataclass(frozen=True)
    class Settings:
        system: str = setting("", "The name under which the predictions were imported.")
        overlap: bool = setting(
            True, "Where no prediction has the mention's span, use those that overlap it."
        )

    def score(self, mentions: Sequence[Mention]) -> list[Ranking]:
        return in_groups(mentions, lambda mention: mention.document.hash, self._score_document)

    def explain(self, mention: Mention, concept: ConceptId) -> Evidence:
        found = sorted(self._about(mention, self._read(mention.document.hash)), key=lambda p: -p.score)
        clues = tuple(
            Clue(
                self.knowledge.vocabulary.name(p.concept),
                p.score,
                p.spans,
                p.concept if p.concept in mention.candidates else f"{p.concept}, not a candidate",
            )
            for p in found[:SHOWN]
        )
        verb = "predicts" if any(p.concept == concept for p in found) else "does not predict"
        sections = (Clues("Its predictions here", clues),) if clues else ()
        return Evidence(f"{self.settings.system} {verb} this sense.", sections)

    def _read(self, document: str) -> Sequence[Prediction]:
        found = self.knowledge.predictions(self.settings.system, document)
        if not (found or self.settings.system):
            raise DeskError("name an imported system, as in predictions:system=metamap")
        return found

    def _about(self, mention: Mention, predictions: Sequence[Prediction]) -> list[Prediction]:
        exact = [p for p in predictions if p.spans == mention.spans]
        if exact or not self.settings.overlap:
            return exact
        return [p for p in predictions if overlap(p.spans, mention.spans)]

    def _score_document(self, document: str, mentions: list[Mention]) -> list[Ranking]:
        predictions = self._read(document)
        return [_rank(mention, self._about(mention, predictions)) for mention in mentions]


def _rank(mention: Mention, found: Sequence[Prediction]) -> Ranking:
    """Rank the candidates only if the system put one first, so that no other looks like its answer."""
    if not found:
        return Ranking.cannot_tell("no prediction here")
    predicted = {p.concept: p.score for p in sorted(found, key=lambda p: p.score)}
    lowest = min(predicted.values())
    own = dict.fromkeys(mention.candidates, 0.0 if lowest > 0 else 2 * lowest - 1) | predicted
    first = Ranking(own).winners
    outside = set(first).difference(mention.candidates)
    if outside == set(first):
        return Ranking({}, "its first answer is not a candidate", own_scores=own)
    if outside:
        return Ranking({}, "ties with a concept that is not a candidate", own_scores=own)
    return Ranking({concept: own[concept] for concept in mention.candidates}, own_scores=own)
