"""What the grid shows for one mention."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from wsd_desk.desk.curating.senses import Sense
from wsd_desk.records import ConceptId, Ranking


@dataclass(frozen=True, slots=True)
class GridModel:
    """`rankings` lacks a method that is still working. A mention served blind has no `methods`."""

    senses: tuple[Sense, ...] = ()
    methods: tuple[str, ...] = ()
    rankings: Mapping[str, Ranking] = field(default_factory=dict)
    suggestion: ConceptId | None = None
    decided: tuple[ConceptId, ...] = ()
    marked: tuple[ConceptId, ...] = ()

    def tag(self, sense: Sense) -> str:
        """`marked`, `decided`, `suggested` or nothing."""
        if sense.concept.id in self.marked:
            return "marked"
        return (
            "decided"
            if sense.concept.id in self.decided
            else "suggested" * (sense.concept.id == self.suggestion)
        )

    def ranked(self, method: str | None) -> list[Sense]:
        """The senses, best first by a method. Those it has not scored stay in their own order, last."""
        scores = self.rankings[method].scores if method and method in self.rankings else {}
        return sorted(self.senses, key=lambda sense: -scores.get(sense.concept.id, float("-inf")))


def rank_of(ranking: Ranking, concept: ConceptId) -> tuple[int, bool]:
    """A candidate's rank, and whether another shares it."""
    if concept in (winners := ranking.winners):
        return 1, len(winners) > 1
    scores, score = list(ranking.scores.values()), ranking.scores[concept]
    return 1 + sum(other > score for other in scores), scores.count(score) > 1


def share_of(ranking: Ranking, concept: ConceptId) -> float:
    """The length of a score's bar: the score if the scores are shares of one, else its part of the best."""
    scores = ranking.scores.values()
    low, high = min(0.0, *scores), max(scores)
    if low == 0 and abs(sum(scores) - 1) < 1e-6:
        return ranking.scores[concept]
    return (ranking.scores[concept] - low) / (high - low) if high > low else 0.0


def score_text(ranking: Ranking, concept: ConceptId) -> str:
    """With the same number of places for all the scores of a ranking."""
    score, largest = ranking.scores[concept], max(map(abs, ranking.scores.values()))
    if 0 < largest < 0.005:
        return f"{score:.1e}".replace("e-0", "e-")
    return f"{score:.{3 if largest < 0.2 else 2 if largest < 100 else 0}f}"
