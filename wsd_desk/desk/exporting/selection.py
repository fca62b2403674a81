"""A selection says which decisions go out. Those that do not are counted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from wsd_desk.desk.curating.states import has_disputed_type
from wsd_desk.desk.desk import Desk
from wsd_desk.desk.exporting.finishing import Finishing
from wsd_desk.desk.exporting.relabelling import id_schemes
from wsd_desk.desk.exporting.schemes import Schemes
from wsd_desk.desk.reviewing.measuring import curators_answers, finished_marks
from wsd_desk.desk.teams.reannotating import Comparer
from wsd_desk.errors import DeskError
from wsd_desk.evaluation.stats.span_agreement import Marks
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
    """Imported gold counts as `imported`, and not as `adjudicated`."""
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


class Choices(NamedTuple):
    """These are the things that an export of a project can choose among."""

    terms: dict[str, int]
    """These terms have answers. Each comes with its number of gold mentions."""
    curators: list[str]
    ids: list[str]
    """These are the id schemes besides the corpus's own."""


def choices(desk: Desk, progress: Progress = silent) -> Choices:
    """Return what an export can choose among."""
    desk.refresh(progress)
    terms = {row.term: row.gold for row in desk.lists.terms() if row.open < row.mentions}
    return Choices(terms, desk.lists.curators(), id_schemes(desk))


class Chosen(NamedTuple):
    """This is what goes out of one document. It is `finished` only if none of its mentions in `scope` stays behind."""

    state: DocumentState
    decisions: list[tuple[MentionState, Decision]]
    finished: bool
    scope: str


def how_made(state: MentionState, decision: Decision) -> How:
    """Say how a decision was made. The log has imported gold as adjudicated, though nobody here did that."""
    for each in state.stored if decision.how == "adjudicated" else ():
        if each.imported and each.decision.id == decision.id:
            return "imported"
    return decision.how


def _is_accounted_for(state: MentionState, chosen: list[Decision]) -> bool:
    """Tell whether a mention leaves no gap, given those of its decisions that go out."""
    return state.status == "removed" or any(decision.outcome != "unsure" for decision in chosen)


class Selected:
    """This is one pass over a project. The counts are complete when `documents` has run out."""

    def __init__(self, desk: Desk, selection: Selection, schemes: Schemes, progress: Progress) -> None:
        self._desk, self._selection, self._progress = desk, selection, progress
        desk.refresh(progress)
        self._terms = {self._known_term(term) for term in selection.terms}
        self._curators = {desk.present_key(name) for name in selection.curators}
        tallies = [desk.lists.tally(term) for term in self._terms] or [desk.lists.tally()]
        self.finishing = Finishing(desk, schemes)
        unmarked = 0 if self._terms else self.finishing.unmarked
        self.left_out = Counter(open=sum(tally["open"] for tally in tallies) - unmarked)
        """This counts the chosen terms' mentions by status, or as `not chosen` for their curator or their way."""
        self.documents_left_out: Counter[str] = Counter()
        self.imported: Counter[str] = Counter()
        """This counts the imported mentions by what has become of them."""
        self.disputed_types = 0
        """This counts the mentions that go out with one of several entity types that curators gave."""
        self.shared: list[Answer] = []
        """These are the curators' answers for mentions that several of them answered."""
        self.marks: list[tuple[Document, dict[str, Marks]]] = []
        """These are the marks of each curator who finished a shared document, unless terms were chosen."""
        self.comparer = Comparer(desk)
        """This sets any second annotation of the gold against the original."""
        self.curators: Counter[str] = Counter()
        """This counts the mentions that go out by the curators who answered them."""

    def _known_term(self, term: str) -> str:
        if not self._desk.lists.tally(spelling := self._desk.term(term)):
            raise DeskError(f"The project has no mention of the term “{term}”.")
        return spelling

    def documents(self) -> Iterator[Chosen]:
        selection, total = self._selection, len(self._desk.lists.document_numbers())
        for done, document in enumerate(self._desk.lists.answered_documents()):
            self._progress("Exporting", done, total)
            finished, scope = self.finishing.judge(document)
            states = document.states
            if selection.finished and not finished:
                self.left_out["in unfinished documents"] += sum(
                    self._is_wanted(s.mention) for s in states.values()
                )
                self.documents_left_out["unfinished"] += 1
                self._follow_imports(document, [])
                continue
            if not self._terms:
                self.comparer.add(document)
            given = [a for a in curators_answers(document) if self._is_wanted(a.mention)]
            curators = Counter(answer.mention.spans for answer in given)
            self.shared += [answer for answer in given if curators[answer.mention.spans] > 1]
            if not self._terms and len({answer.decision.curator for answer in given}) > 1:
                has_open = document.number in self.finishing.with_open
                self.marks.append((document.document, finished_marks(document, has_open)))
            if not selection.gold_only:
                states = dict(sorted(document.with_removed.items()))
            wanted = [(s, self._chosen(s)) for s in states.values() if self._is_wanted(s.mention)]
            decisions = [(state, decision) for state, chosen in wanted for decision in chosen]
            self._follow_imports(document, decisions)
            self.disputed_types += sum(has_disputed_type(state) for state, chosen in wanted if chosen)
            if decisions or not (selection.terms or selection.curators or selection.how):
                finished = finished and all(_is_accounted_for(*each) for each in wanted)
                scope = f"the chosen terms, within {scope}" if self._terms else scope
                yield Chosen(document, decisions, finished, scope)
            else:
                self.documents_left_out["with no chosen mention"] += 1

    def _follow_imports(
        self, document: DocumentState, decisions: list[tuple[MentionState, Decision]]
    ) -> None:
        """Count what has become of a document's imported mentions."""
        out = {state.mention.spans: decision for state, decision in decisions}
        for spans, state in document.with_removed.items():
            if not (came := [each.decision for each in state.stored if each.imported and not each.removes]):
                continue
            if state.status == "removed":
                fate = "resized" if document.follow(spans) else "removed"
            elif decision := out.get(spans):
                same = decision is came[0] or any(each.meaning == decision.meaning for each in came)
                fate = "unchanged" if same else "corrected"
            else:
                fate = "not chosen" if state.gold else state.status
            self.imported[fate] += 1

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
            and (not selection.how or how_made(state, decision) in selection.how)
        ]
        if not chosen:
            self.left_out["not chosen"] += 1
        for curator in {decision.curator for decision in chosen}:
            self.curators[curator] += 1
        return chosen[:1] if selection.gold_only or len(selection.curators) == 1 else chosen
