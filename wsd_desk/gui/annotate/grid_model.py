"""The grid's model holds what it shows for one mention."""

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
        """Return `marked`, `decided`, `suggested` or nothing."""
        tagged = {"marked": self.marked, "decided": self.decided, "suggested": (self.suggestion,)}
        return next((tag for tag, concepts in tagged.items() if sense.concept.id in concepts), "")

    def ranked(self, method: str | None) -> list[Sense]:
        """List the senses, best first by a method. Those it has not scored stay in their own order, last."""
        scores = self.rankings[method].scores if method and method in self.rankings else {}
        return sorted(self.senses, key=lambda sense: -scores.get(sense.concept.id, float("-inf")))
