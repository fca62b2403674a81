"""A mark is what the text shows of a mention: its state, and the concept that was decided or is suggested."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Literal, NamedTuple, Self

from wsd_desk.desk.curating.scores import is_doubtful
from wsd_desk.desk.curating.states import shown_decision, status_of
from wsd_desk.desk.curating.wording import decision_text
from wsd_desk.desk.desk import Desk, DocumentState, MentionState
from wsd_desk.iterables import grouped
from wsd_desk.phrases import counted
from wsd_desk.project.gold import Spans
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


class Suggestions(dict[MentionKey, MarkSuggestion]):
    """These are one document's suggestions. One thread may `note` them while another marks the document."""

    def __init__(self, given: Mapping[MentionKey, MarkSuggestion] | None = None) -> None:
        super().__init__(given or {})
        self.news: list[Spans] = []
        """The places are listed here as their suggestions come or change."""
        self.of_term: defaultdict[str, set[Spans]] = defaultdict(set)

    def note(self, mention: Mention, ranking: Ranking) -> None:
        """Take a ranking. A suggestion that has changed says so, since the curator may have read the earlier one."""
        old, new = self.get(mention.key), MarkSuggestion.of(mention, ranking)
        if old:
            new = new._replace(changed=old.changed or old.concept not in ("", new.concept))
        if new != old:
            self[mention.key] = new
            self.of_term[mention.term].add(mention.spans)
            self.news.append(mention.spans)


class Mark(NamedTuple):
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

    @property
    def suggested(self) -> ConceptId:
        return self.concepts[0] if self.state == "open" and self.concepts else ""

    @property
    def needs_a_look(self) -> bool:
        return self.doubtful or bool(self.obstacle)

    @property
    def says(self) -> tuple[object, ...]:
        """Marks that say the same of the same term have the same value here."""
        return self.mention.term, self.state, self.concepts, self.outcome, self.kind, self.needs_a_look


class Marker:
    """A marker makes a document's marks. It remembers concepts, so make another when the vocabulary changes."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._about = lru_cache(4096)(self._look_up)
        self._basis: object = None
        self._seen: DocumentState | None = None
        self._suggestions, self._news = Suggestions(), 0
        self._marks: list[Mark] = []
        self._open = self._doubts = 0

    @property
    def progress_text(self) -> str:
        """This words how far the document that was last marked is, as in `12 of 40 open · 3 need a look`."""
        if not self._open:
            return counted(len(self._marks), "mention")
        return f"{self._open:,} of {len(self._marks):,} open" + f" · {self._doubts:,} to look at" * bool(
            self._doubts
        )

    def marks(self, seen: DocumentState, suggestions: Suggestions) -> list[Mark]:
        """Mark each mention as the desk's curator may know it. A blind one never shows its suggestion.

        Only what has changed since the last call is marked again. If nothing has, the list is the same one.
        """
        hash_, news = seen.document.hash, len(suggestions.news)
        basis = self._desk.curator, self._desk.settings.blind_share, hash_
        if self._seen and basis == self._basis and suggestions is self._suggestions:
            changed = seen.changed_since(self._seen).union(suggestions.news[self._news : news])
            places, marks = sorted(changed), self._marks.copy() if changed else self._marks
        else:
            places, marks, self._open, self._doubts = list(seen.states), [], 0, 0
        for at in places:
            row = len(marks)
            if marks and at <= marks[-1].mention.spans:
                row = bisect_left(marks, at, key=lambda mark: mark.mention.spans)
            if row < len(marks) and marks[row].mention.spans == at:
                self._count(marks.pop(row), -1)
            if state := seen.states.get(at):
                marks.insert(row, self._mark(state, suggestions.get((hash_, at))))
                self._count(marks[row], 1)
        self._basis, self._seen, self._suggestions, self._news = basis, seen, suggestions, news
        self._marks = marks
        return marks

    def _count(self, mark: Mark, by: int) -> None:
        if mark.state == "open":
            self._open += by
            self._doubts += by * mark.needs_a_look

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
