"""A selection says which decisions go out. Those that do not are counted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import get_args

from wsd_desk.desk.desk import Desk
from wsd_desk.desk.reviewing import curators_answers
from wsd_desk.errors import DeskError
from wsd_desk.iterables import as_tuple
from wsd_desk.progress import Progress, silent
from wsd_desk.project.answers import curator_key
from wsd_desk.project.state import DocumentState, MentionState
from wsd_desk.records import Answer, Decision, Document, How, Mention


@dataclass(frozen=True)
class Selection:
    """A selection says which decisions an export writes: those on some terms, by some curators, or made some way.

    An empty choice means all. Once anything is chosen, documents without a chosen mention stay behind.
    """

    terms: Sequence[str] = ()
    curators: Sequence[str] = ()
    """Gold counts as a curator's if they gave it, agreed with it or adjudicated it."""
    how: Sequence[str] = ()
    gold_only: bool = True
    """If false, each curator's own answers go out, disputed and unsure ones too."""
    finished: bool = False
    """If true, only the documents whose every mention in scope is decided go out."""

    def __post_init__(self) -> None:
        vars(self).update(
            terms=as_tuple(self.terms), curators=as_tuple(self.curators), how=as_tuple(self.how)
        )
        if unknown := [how for how in self.how if how not in get_args(How)]:
            raise DeskError(f"No decision is made as “{unknown[0]}”. Choose from {', '.join(get_args(How))}.")


def choices(desk: Desk, progress: Progress = silent) -> tuple[dict[str, int], list[str]]:
    """Return the answered terms with their numbers of gold mentions, and the curators."""
    desk.refresh(progress)
    terms = {row.term: row.gold for row in desk.lists.terms() if row.open < row.mentions}
    return terms, desk.lists.curators()


class Selected:
    """This is one pass over a project. The counts are complete when `documents` has run out."""

    def __init__(self, desk: Desk, selection: Selection, progress: Progress) -> None:
        self._desk, self._selection, self._progress = desk, selection, progress
        desk.refresh(progress)
        self._terms = {self._known_term(term) for term in selection.terms}
        self._curators = {curator_key(desk.curator_named(name)) for name in selection.curators}
        tallies = [desk.lists.tally(term) for term in self._terms] or [desk.lists.tally()]
        self.left_out = Counter(open=sum(tally["open"] for tally in tallies))
        """This counts the chosen terms' mentions by status, or as `not chosen` for their curator or their way."""
        self.shared: list[Answer] = []
        """These are the curators' answers for mentions that several of them answered."""
        self.curators: Counter[str] = Counter()
        """This counts the mentions that go out by the curators who answered them."""

    def _known_term(self, term: str) -> str:
        if not self._desk.lists.tally(spelling := self._desk.term(term)):
            raise DeskError(f"The project has no mention of the term “{term}”.")
        return spelling

    def marked_whole(self) -> set[Document]:
        """Return the documents that go out with every concept marked, so that what is unmarked is no mention."""
        selection = self._selection
        if selection.terms or selection.curators or selection.how or not selection.gold_only:
            return set()
        return {each.document for each in self._desk.gold_documents(self._progress) if each.finished}

    def documents(self) -> Iterator[tuple[DocumentState, list[Answer]]]:
        selection, total = self._selection, len(self._desk.lists.document_numbers())
        finished = (
            {row.number for row in self._desk.lists.documents() if row.finished}
            if selection.finished
            else None
        )
        for done, document_state in enumerate(self._desk.lists.answered_documents()):
            self._progress("Exporting", done, total)
            if finished is not None and document_state.number not in finished:
                self.left_out["in unfinished documents"] += sum(
                    self._is_wanted(state.mention) for state in document_state.states.values()
                )
                continue
            given = [a for a in curators_answers(document_state) if self._is_wanted(a.mention)]
            curators = Counter(answer.mention.spans for answer in given)
            self.shared += [answer for answer in given if curators[answer.mention.spans] > 1]
            states = document_state.states
            if not selection.gold_only:
                states = dict(sorted({**states, **document_state.removed}.items()))
            wanted = [s for s in states.values() if self._is_wanted(s.mention)]
            answers = [s.as_answer(decision) for s in wanted for decision in self._chosen(s)]
            if answers or not (selection.terms or selection.curators or selection.how):
                yield document_state, answers

    def _is_wanted(self, mention: Mention) -> bool:
        return not self._terms or mention.term in self._terms

    def _chosen(self, state: MentionState) -> list[Decision]:
        selection, gold = self._selection, state.gold
        if not selection.gold_only:
            offered = [*state.answers, *state.adjudications]
        elif gold:
            offered = [gold, *(a for a in state.answers if a is not gold and a.meaning == gold.meaning)]
        else:
            self.left_out[state.status] += 1
            return []
        chosen = [
            decision
            for decision in offered
            if (not selection.curators or curator_key(decision.curator) in self._curators)
            and (not selection.how or decision.how in selection.how)
        ]
        if not chosen:
            self.left_out["not chosen"] += 1
        for curator in {decision.curator for decision in chosen}:
            self.curators[curator] += 1
        return chosen[:1] if selection.gold_only or len(selection.curators) == 1 else chosen
