"""A mark is what the text shows of a mention: its state, and the concept that was decided or is suggested."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self

from wsd_desk.desk.curating.scores import is_doubtful
from wsd_desk.desk.curating.states import shown_decision, status_of
from wsd_desk.desk.curating.wording import decision_text
from wsd_desk.desk.desk import Desk, DocumentState, MentionState
from wsd_desk.iterables import grouped
from wsd_desk.phrases import counted
from wsd_desk.records import ConceptId, Mention, MentionKey, Ranking
from wsd_desk.vocabulary.semantic_groups import GROUP_OF_TYPE

Obstacle = Literal["", "tie", "blind", "no candidate", "no suggestion"]
"""This says why an open mention has no suggestion."""


class MarkSuggestion(NamedTuple):
    """This is the concept that is suggested for an open mention, or else the reason why none is."""

    concept: ConceptId = ""
    doubtful: bool = False
    obstacle: Obstacle = ""
    changed: bool = False
    """Another concept was suggested earlier, and the curator may have read that one."""

    @classmethod
    def of(cls, mention: Mention, ranking: Ranking) -> Self:
        if ranking.winner:
            return cls(ranking.winner, is_doubtful(ranking))
        if not mention.candidates:
            return cls(obstacle="no candidate")
        return cls(obstacle="tie" if ranking.scores else "no suggestion")


@dataclass(frozen=True, slots=True)
class Mark:
    """`state` is a `CuratorStatus`. An open mark's `concepts` and `label` are only a suggestion."""

    mention: Mention
    state: str
    flagged: bool = False
    label: str = ""
    concepts: tuple[ConceptId, ...] = ()
    kind: str = ""
    """This is the mention's entity type, or else its concept's semantic group."""
    outcome: str = ""
    doubtful: bool = False
    obstacle: Obstacle = ""
    proposed: bool = False
    """Another system proposed this span, and nobody has decided it."""
    needs_a_look: bool = field(init=False, compare=False)
    says: str = field(init=False, compare=False)
    """Marks that say the same of the same term have the same value here."""

    @property
    def suggested(self) -> ConceptId:
        return self.concepts[0] if self.state == "open" and self.concepts else ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "needs_a_look", self.doubtful or bool(self.obstacle))
        said = self.mention.term, self.state, self.concepts, self.outcome, self.kind, self.needs_a_look
        object.__setattr__(self, "says", repr(said))


class Marker:
    """A marker makes a document's marks. It remembers concepts, so make another when the vocabulary changes."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._about = lru_cache(4096)(self._look_up)
        self._last: tuple[object, list[MentionState], list[MarkSuggestion | None], list[Mark]] = (
            (),
            [],
            [],
            [],
        )

    def marks(self, seen: DocumentState, suggestions: Mapping[MentionKey, MarkSuggestion]) -> list[Mark]:
        """Mark each mention as the desk's curator may know it. A blind one never shows its suggestion."""
        basis, hash_ = (self._desk.curator, self._desk.settings.blind_share), seen.document.hash
        states, suggested = list(seen.states.values()), [suggestions.get((hash_, at)) for at in seen.states]
        last_basis, *last = self._last
        known: Iterable[Any] = zip(*last, strict=True) if basis == last_basis else ()
        if basis != last_basis or len(states) != len(self._last[1]):
            by_state = {id(each[0]): each for each in known}
            known = [by_state.get(id(state), (None, None, None)) for state in states]
        marks = [  # a full text has thousands, of which a key changes a few
            mark if state is was and suggestion is had else self._mark(state, suggestion)
            for state, suggestion, (was, had, mark) in zip(states, suggested, known, strict=True)
        ]
        self._last = basis, states, suggested, marks
        return marks

    def _mark(self, state: MentionState, suggestion: MarkSuggestion | None) -> Mark:
        mention, status, flagged = state.mention, status_of(self._desk, state), bool(state.flag)
        if status == "open":
            return self._open_mark(mention, flagged, suggestion or MarkSuggestion())
        decision = shown_decision(self._desk, state)
        if decision is None or status == "disputed":
            return Mark(mention, status, flagged, status.capitalize())
        concepts = decision.concepts
        kind = _kind(mention, self._about(concepts[0])[1]) if concepts else ""
        label = decision_text(decision, lambda id_: self._about(id_)[0])
        return Mark(mention, status, flagged, label, concepts, kind, decision.outcome)

    def _open_mark(self, mention: Mention, flagged: bool, suggestion: MarkSuggestion) -> Mark:
        proposed = mention.origin == "proposed"
        if self._desk.is_blind(mention):
            suggestion = MarkSuggestion(obstacle="blind")
        if not (concept := suggestion.concept):
            return Mark(mention, "open", flagged, obstacle=suggestion.obstacle, proposed=proposed)
        name, group = self._about(concept)
        overruled = proposed and bool(mention.candidates) and concept not in mention.candidates
        doubtful = suggestion.doubtful or suggestion.changed or overruled
        kind = _kind(mention, group)
        return Mark(mention, "open", flagged, name, (concept,), kind, doubtful=doubtful, proposed=proposed)

    def _look_up(self, id_: ConceptId) -> tuple[str, str]:
        """Give a concept's name and semantic group."""
        concept = self._desk.concept(id_)
        groups = (each.group for each in concept.types if each.group) if concept else iter(())
        return (concept and concept.name) or id_, next(groups, "")


def _kind(mention: Mention, group: str) -> str:
    """Choose the entity type before the group. One that is a semantic type's id stands for that type's group."""
    return GROUP_OF_TYPE.get(mention.entity_type.partition(",")[0], mention.entity_type) or group


def annotations(marks: Iterable[Mark]) -> list[list[Mark]]:
    """Gather the marks that say the same of the same term. Those that need a look come first, then each kind."""
    alike = grouped([(mark.says, mark) for mark in marks])
    return sorted(alike.values(), key=lambda same: (not same[0].needs_a_look, not same[0].kind, same[0].kind))


def progress_text(seen: DocumentState, marks: Iterable[Mark]) -> str:
    """Word how far a document is, as in `12 of 40 open · 3 need a look`."""
    undecided = [mark for mark in marks if mark.state == "open"]
    doubts = sum([mark.needs_a_look for mark in undecided])
    if not undecided:
        return counted(len(seen.states), "mention")
    return f"{len(undecided):,} of {len(seen.states):,} open" + f" · {doubts:,} to look at" * bool(doubts)
