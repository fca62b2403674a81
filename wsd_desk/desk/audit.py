"""Finding the decisions that the rest of the gold set contradicts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from wsd_desk.desk.suggesting import PREPARED_MENTIONS
from wsd_desk.progress import Progress, silent
from wsd_desk.records import ConceptId, Mention

if TYPE_CHECKING:
    from wsd_desk.desk.desk import Desk


@dataclass(frozen=True, slots=True)
class Suspect:
    """A gold decision, as `learned` sees it without the decisions in the same document."""

    mention: Mention
    gold: tuple[ConceptId, ...]
    chance: float
    """That the gold is right."""
    rival: ConceptId
    """The likeliest of the other candidates."""


def audit(desk: Desk, term: str | None = None, progress: Progress = silent) -> list[Suspect]:
    """Every gold decision that chose among candidates, the least likely first."""
    from wsd_desk.methods.fused.learned.method import Learned

    desk.refresh(progress)
    knowledge = desk.knowledge()
    terms = [desk.term(term)] if term is not None else [row.term for row in desk.lists.terms() if row.gold]
    suspects = []
    for done, each in enumerate(terms):
        progress("Auditing terms", done, len(terms))
        learned = Learned(knowledge)
        learned.prepare(each, desk.lists.term_mentions(each, sample=PREPARED_MENTIONS))
        learned.fit(each, desk.lists.labels(each))
        for label, ranking in learned.second_opinions(each):
            if others := {c: chance for c, chance in ranking.scores.items() if c not in label.concepts}:
                chance = sum(ranking.scores.get(concept, 0) for concept in set(label.concepts))
                suspects.append(
                    Suspect(label.mention, label.concepts, chance, max(others, key=others.__getitem__))
                )
    return sorted(suspects, key=lambda suspect: suspect.chance)
