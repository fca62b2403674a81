"""The audit finds the decisions that the rest of the gold set contradicts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.ranker import Ranker
from wsd_desk.errors import DeskError
from wsd_desk.iterables import weighed_chunks
from wsd_desk.progress import Progress, silent
from wsd_desk.project.entries import mention_slot
from wsd_desk.project.state import AUDIT_QUEUE
from wsd_desk.records import Caveat, ConceptId, Label, Mention

__all__ = ["AUDIT_QUEUE", "Suspect", "audit", "checked_count", "keep"]

_AT_ONCE = 10_000  # candidates of all the mentions that are ranked together, each of which takes kilobytes


@dataclass(frozen=True, slots=True)
class Suspect:
    """A suspect is a gold decision, with the scores that `learned` gives its mention in the grid."""

    mention: Mention
    gold: tuple[ConceptId, ...]
    chance: float
    """This is the probability that the gold is right."""
    rival: ConceptId
    """The rival is the likeliest of the other candidates."""


def audit(
    desk: Desk, term: str | None = None, progress: Progress = silent, *, again: bool = False
) -> list[Suspect]:
    """Return the gold decisions that chose among candidates, the least likely first.

    Blind ones are left out. So are those that have been checked and have not changed since, unless `again`.
    """
    desk.refresh(progress)
    if desk.missing:
        raise DeskError(desk.missing)
    terms = [desk.term(term)] if term is not None else [row.term for row in desk.lists.terms() if row.gold]
    ranker, suspects = Ranker(desk), list[Suspect]()
    checked = set() if again else desk.by_concept.audited()
    for done, each in enumerate(terms):
        progress("Auditing terms", done, len(terms))
        labels = [
            label
            for label in _without_hidden(desk, desk.lists.labels(each))
            if label.mention.key not in checked
            and 0 < len({*label.concepts} & {*label.mention.candidates}) < len(label.mention.candidates)
            and not desk.is_blind(label.mention)
        ]
        for some in weighed_chunks(labels, lambda label: len(label.mention.candidates), _AT_ONCE):
            suspects += _suspects(some, ranker)
            progress("Auditing terms", done, len(terms))
    return sorted(suspects, key=lambda suspect: suspect.chance)


def _suspects(labels: list[Label], ranker: Ranker) -> Iterator[Suspect]:
    for label, ranking in zip(labels, ranker.rank([x.mention for x in labels], "learned"), strict=True):
        if others := {c: score for c, score in ranking.scores.items() if c not in label.concepts}:
            chance = sum(ranking.scores.get(concept, 0) for concept in set(label.concepts))
            yield Suspect(label.mention, label.concepts, chance, max(others, key=others.__getitem__))
        elif Caveat.NOTHING_KNOWN not in ranking.caveats:
            raise DeskError(f"“{label.mention.term}” cannot be audited: {ranking.reason}")


def _without_hidden(desk: Desk, labels: list[Label]) -> list[Label]:
    if not (hidden := desk.finder.hidden):
        return labels
    return [
        replace(label, mention=replace(m, candidates=tuple(hidden.stand_ins(m.term, m.candidates))))
        for label, m in ((label, label.mention) for label in labels)
    ]


def keep(desk: Desk, mentions: Mention | Iterable[Mention]) -> None:
    """Record that these mentions' gold was checked and kept, as one step of undo."""
    states = desk.mention_states([mentions] if isinstance(mentions, Mention) else mentions)
    what = f"“{states[0].mention.text}”" if len(states) == 1 else f"{len(states):,} decisions"
    with desk.action(f"keep {what} in the audit") as writer:
        for state in states:
            if not (gold := state.gold):
                raise DeskError(f"“{state.mention.text}” has no gold decision to keep.")
            value = {"outcome": gold.outcome, "concepts": gold.concepts}
            writer.set(mention_slot("audit", state.mention.key, desk.curator), value)


def checked_count(desk: Desk) -> int:
    """Count the gold decisions that the audit leaves out as checked, as of the last refresh."""
    return len(desk.by_concept.audited())
