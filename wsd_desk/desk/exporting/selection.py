"""Which decisions go out, and a count of those that do not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from wsd_desk.desk.desk import Desk
from wsd_desk.errors import DeskError
from wsd_desk.progress import Progress, silent
from wsd_desk.project.state import MentionState
from wsd_desk.records import AnnotatedDocument, Answer, Decision, How


@dataclass(frozen=True)
class Selection:
    """Empty means all. Once anything is chosen, documents without a chosen mention stay behind."""

    terms: Sequence[str] = ()
    curators: Sequence[str] = ()
    """Gold counts as a curator's if they gave it, agreed with it or adjudicated it."""
    how: Sequence[str] = ()
    gold_only: bool = True
    """If false, each curator's own answers go out, disputed and unsure ones too."""

    def __post_init__(self) -> None:
        if unknown := [how for how in self.how if how not in get_args(How)]:
            raise DeskError(f"No decision is made as “{unknown[0]}”. Choose from {', '.join(get_args(How))}.")


def choices(desk: Desk, progress: Progress = silent) -> tuple[dict[str, int], list[str]]:
    """What there is to choose from: the answered terms with their gold mentions, and the curators."""
    desk.refresh(progress)
    terms = {row.term: row.gold for row in desk.lists.terms() if row.open < row.mentions}
    return terms, desk.lists.curators()


class Selected:
    """One pass over a project. The counts are complete when `documents` has run out."""

    def __init__(self, desk: Desk, selection: Selection, progress: Progress) -> None:
        self._desk, self._selection, self._progress = desk, selection, progress
        desk.refresh(progress)
        self._terms = {self._known_term(term) for term in selection.terms}
        tallies = [desk.lists.tally(term) for term in self._terms] or [desk.lists.tally()]
        self.left_out = Counter(open=sum(tally["open"] for tally in tallies))
        """Mentions of the chosen terms by their state, or as `not chosen` if another curator's or made otherwise."""
        self.shared: list[Answer] = []
        """The curators' answers for mentions that several of them answered."""
        self.curators: Counter[str] = Counter()
        """How many of the mentions that go out each curator answered."""

    def _known_term(self, term: str) -> str:
        if not self._desk.lists.tally(spelling := self._desk.term(term)):
            raise DeskError(f"The project has no mention of the term “{term}”.")
        return spelling

    def documents(self) -> Iterator[AnnotatedDocument]:
        selection, total = self._selection, len(self._desk.lists.document_numbers())
        for done, document_state in enumerate(self._desk.lists.answered_documents()):
            self._progress("Exporting", done, total)
            states = [
                s for s in document_state.states.values() if not self._terms or s.mention.term in self._terms
            ]
            answers = tuple([Answer(s.mention, decision) for s in states for decision in self._chosen(s)])
            if answers or not (selection.terms or selection.curators or selection.how):
                yield AnnotatedDocument(document_state.document, answers)

    def _chosen(self, state: MentionState) -> list[Decision]:
        selection, gold = self._selection, state.gold
        if len(state.answers) > 1:
            self.shared += [Answer(state.mention, answer) for answer in state.answers]
        if not selection.gold_only:
            offered = [*state.answers, *filter(None, [state.verdict])]
        elif gold:
            offered = [gold, *(a for a in state.answers if a is not gold and a.meaning == gold.meaning)]
        else:
            self.left_out[state.status] += 1
            return []
        chosen = [
            decision
            for decision in offered
            if (not selection.curators or decision.curator in selection.curators)
            and (not selection.how or decision.how in selection.how)
        ]
        if not chosen:
            self.left_out["not chosen"] += 1
        for curator in {decision.curator for decision in chosen}:
            self.curators[curator] += 1
        return chosen[:1] if selection.gold_only or len(selection.curators) == 1 else chosen
