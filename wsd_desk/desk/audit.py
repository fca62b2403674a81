"""The audit finds the decisions that the rest of the gold set contradicts."""

from dataclasses import dataclass

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import Ranker
from wsd_desk.errors import DeskError
from wsd_desk.progress import Progress, silent
from wsd_desk.records import Caveat, ConceptId, Mention


@dataclass(frozen=True, slots=True)
class Suspect:
    """A suspect is a gold decision, with the scores that `learned` gives its mention in the grid."""

    mention: Mention
    gold: tuple[ConceptId, ...]
    chance: float
    """This is the probability that the gold is right."""
    rival: ConceptId
    """The rival is the likeliest of the other candidates."""


def audit(desk: Desk, term: str | None = None, progress: Progress = silent) -> list[Suspect]:
    """Return the gold decisions that chose among candidates, the least likely first. Blind ones are left out."""
    desk.refresh(progress)
    if desk.missing:
        raise DeskError(desk.missing)
    terms = [desk.term(term)] if term is not None else [row.term for row in desk.lists.terms() if row.gold]
    ranker, suspects = Ranker(desk), []
    for done, each in enumerate(terms):
        progress("Auditing terms", done, len(terms))
        labels = [
            label
            for label in desk.lists.labels(each)
            if 0 < len({*label.concepts} & {*label.mention.candidates}) < len(label.mention.candidates)
            and not desk.is_blind(label.mention)
        ]
        for label, ranking in zip(labels, ranker.rank([x.mention for x in labels], "learned"), strict=True):
            if others := {c: score for c, score in ranking.scores.items() if c not in label.concepts}:
                chance = sum(ranking.scores.get(concept, 0) for concept in set(label.concepts))
                rival = max(others, key=others.__getitem__)
                suspects.append(Suspect(label.mention, label.concepts, chance, rival))
            elif Caveat.NOTHING_KNOWN not in ranking.caveats:
                raise DeskError(f"“{each}” cannot be audited: {ranking.reason}")
    return sorted(suspects, key=lambda suspect: suspect.chance)
