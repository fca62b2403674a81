"""Adjudication is the Annotate view with the curators' answers as its columns, served from the list of cases."""

import time
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QKeyEvent, QShowEvent

from wsd_desk.desk.curating.marks import Suggestions
from wsd_desk.desk.curating.wording import Alias
from wsd_desk.desk.desk import MentionState, Step
from wsd_desk.desk.reviewing import settling
from wsd_desk.desk.reviewing.backlog import CaseFilter
from wsd_desk.desk.reviewing.cases import Case, Cases, Option, visible_to
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.annotate.document_view import STILL_MARKING, DocumentView
from wsd_desk.gui.review.answers import LETTERS, AnswerGrid, AnswerPane
from wsd_desk.gui.review.case_list import CasePanel
from wsd_desk.gui.review.following import BacklogFollower
from wsd_desk.gui.session import Session
from wsd_desk.phrases import counted
from wsd_desk.records import Concept, ConceptId, Decision, Mention

_EMPTY = {
    "disputed": "No disputes. They appear here when curators' merged answers differ.",
    "waiting": "No mention is waiting for a curator's answer.",
    "unsure": "No mention is left unsure.",
}
_UNDONE_LOOKED_AT = 20
_AHEAD = 12  # cases: a page, and the first of the next


class AdjudicationView(DocumentView):
    candidates: AnswerPane
    grid: AnswerGrid

    queue_wanted = Signal(str)
    """An undo has reopened a case in this list."""

    def __init__(self, session: Session, follower: BacklogFollower, panel: CasePanel, alias: Alias) -> None:
        self._alias, self._no_suggestions = alias, Suggestions()
        super().__init__(session, AnswerPane(session, alias))
        self._follower, self._panel = follower, panel
        self._last_settled: tuple[Case, Option] | None = None
        self._idle = True
        """The list had nothing to serve."""
        panel.list.picked.connect(self._pick)
        follower.changed.connect(self._follow_backlog)
        self.moved.connect(lambda: panel.show_cases(self.case, reveal=True))

    @property
    def case(self) -> Case | None:
        return self.candidates.case

    @property
    def at_stake(self) -> list[MentionState]:
        return list(self.case.states) if self.case else []

    @property
    def adjudicates(self) -> bool:
        return not (self.case and self.case.sealed)

    def alias(self, curator: str) -> str:
        return self._alias(curator)

    # Settling

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := event.text().lower()) in list(LETTERS) and not event.isAutoRepeat():
            self.choose_key(key)
        else:
            super().keyPressEvent(event)

    def choose_key(self, key: str) -> None:
        rows = self.grid.shown.senses
        row = next((number for number, sense in enumerate(rows) if sense.key == key), None)
        if row is None:
            self.session.say(f"Nothing here has the key {key}." * bool(self.case))
        elif self.grid.shows(row):
            self.choose(rows[row].concept.id)
        else:
            self.grid.go_to(row)
            self.grid.scrollTo(self.grid.currentIndex())
            self.surprise(
                "That row was not on screen, so nothing was saved. Read it, then press the key again."
            )

    def choose(self, concept: ConceptId) -> None:
        option = self.candidates.options.get(concept)
        if option and not self.candidates.several:
            self._settle(option)
        elif option and concept not in (id_ for each in option.answers for id_ in each.decision.concepts):
            self.session.say("Only a single sense of this span can be marked.")
        else:
            super().choose(concept)

    def _accept_suggestion(self) -> None:
        if majority := self.grid.suggestion_painted:
            self.choose(majority)
        elif self.grid.shown.suggestion:
            self.surprise("The majority's answer was not on screen, so nothing was accepted.")
        else:
            self.session.say("There is no majority to accept. Choose an answer by its key.")

    def answer(self, decision: Decision, found: Sequence[Concept] = ()) -> None:
        if self.case and self.state:
            self._settle(settling.option_for(self.case, self.state.mention, decision), found)

    def _settle(self, option: Option, found: Sequence[Concept] = ()) -> None:
        case, mention = self.case, self.mention
        if case is None or mention is None or self.typed_ahead():
            return
        unsure = (each.mention for each in option.answers if each.decision.outcome == "unsure")
        if elsewhere := next((each for each in unsure if each.spans != mention.spans), None):
            self.go_to(elsewhere.key)
            self.session.say(f"Now choose the concept of “{elsewhere.text}”.")
            return
        if self.save(partial(settling.settle, self.desk, case, option, found=found)):
            if found and (gold := self.desk.mention_state(mention).gold):  # a new concept now has its id
                option = settling.option_for(case, mention, gold)
            self._last_settled = case, option
            self._follower.update([mention.document.hash])
            self.advance()
            self.session.say(f"“{mention.text}”: {case.text_of(option, mention, self.desk.concept_name)}.")

    def apply_to_others(self) -> None:
        """Settle as the last case was the others in its document that have the same words and answers."""
        done: list[int] = []
        if self.candidates.several:
            self.session.say(STILL_MARKING)
        elif (
            not (last := self._last_settled) or last[0].sealed or last[0].mention.document != self.text.shown
        ):
            self.session.say("Settle a case of this document first.")
        elif not self.typed_ahead() and self.save(
            lambda: done.append(settling.settle_alike(self.desk, *last))
        ):
            self._follower.update([last[0].mention.document.hash])
            self.reload()
            self.session.say(f"“{last[0].mention.text}”: settled {counted(done[0], 'other case')} alike.")

    def accept_page(self) -> None:
        """Accept each majority that the list shows, and turn to the next page."""
        rows, results = self._panel.list, list[settling.Accepted]()
        if not (page := rows.page) or self.typed_ahead():
            return
        if time.monotonic() - rows.page_since < deciding.GLANCE_SECONDS:
            self.surprise("The list has only just changed. Look again, then accept.")
            return
        if self.save(lambda: results.append(settling.accept_majority(self.desk, page))):
            self._follower.update(case.mention.document.hash for case in page)
            self._turn_to(self._row_after(page[-1]))
            self.surprise(str(results[0]))

    def typed_ahead(self) -> bool:
        if not self.isVisible():  # the menus work while another page is shown
            self.session.say("No case is on screen.")
            return True
        return super().typed_ahead()

    # Moving

    def start(self) -> None:
        """Show the first case of the list."""
        self._turn_to(0)

    def advance(self) -> None:
        self._serve(self._row_after(self.case) if self.case else 0)

    def turn(self, by: int) -> None:
        """Go to the list's next or previous page."""
        if whole := self._panel.list.whole_rows():
            self._turn_to(min(max(0, whole[0] + by * len(whole)), len(self._panel.cases) - 1))

    def _turn_to(self, row: int) -> None:
        self._panel.show_cases(self.case)
        self._panel.list.verticalScrollBar().setValue(row if row < len(self._panel.cases) else 0)
        self._serve(row)

    def _row_after(self, case: Case) -> int:
        row, cases = self._panel.backlog.row_from(self._panel.queue, case), self._panel.cases
        return row + (row < len(cases) and cases[row].place == case.place)

    def _serve(self, row: int) -> None:
        """Show the case in a row, or the first if the list ends before it. One that is out of date is passed over."""
        while cases := self._panel.cases:
            case = cases[row if row < len(cases) else 0]
            if self.go_to(case.mention.key) and self.case and self.case.queue:
                return
            self._panel.backlog.put(case.document, self._cases_in(case.mention.document.hash))
        if self.mention:
            self._trail.append(self.mention.key)
        self._idle = True
        self._show_no_mention(self._why_empty())

    def _cases_in(self, hash_: str) -> list[Case]:
        return Cases(document, self.desk.curator).unsettled() if (document := self._read(hash_)) else []

    def _pick(self, row: int) -> None:
        self.setFocus()
        self.go_to(self._panel.cases[row].mention.key)

    def _why_empty(self) -> str:
        if self._follower.reading:
            return "Reading the curators' answers…"
        if self._panel.backlog.wanted != CaseFilter():
            return "No case in this list passes the filters."
        return _EMPTY[self._panel.queue]

    def follow(self, step: Step) -> None:
        """Go back to the first case that an undo has reopened."""
        keys, self._last_settled = step.mentions[:_UNDONE_LOOKED_AT], None
        self._follower.update(hash_ for hash_, _ in step.mentions)
        cases = (case for hash_ in {hash_ for hash_, _ in keys} for case in self._cases_in(hash_))
        reopened = [case for case in cases if any(state.mention.key in keys for state in case.states)]
        if first := min(reopened, key=lambda case: case.place, default=None):
            self.queue_wanted.emit(first.queue)
            self.go_to(first.mention.key)
        else:
            self.reload()

    def reload(self) -> None:
        """Show the case at hand as it now is, or the next if it has been settled."""
        if not self.isVisible():
            return
        before, mention = self.case, self.mention
        if before and mention:
            if not (self._show(mention.key) and self.case and (self.case.queue or not before.queue)):
                self._serve(self._row_after(before))
        elif self._idle:
            self._serve(0)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():  # cases may have come while another page was shown
            self.reload()

    def _follow_backlog(self) -> None:
        self._panel.show_cases(self.case)
        if self._idle and self.isVisible():
            self._serve(0)
            if self.case:  # a key that is on its way was not meant for it
                self.surprise()

    # Showing

    def _show_mention(self, state: MentionState, mention: Mention) -> None:
        assert self.document_state
        case = Cases(self.document_state, self.desk.curator).at(mention.spans)
        if case.sealed and case.mention.spans != mention.spans:
            state, mention = case.states[0], self.desk.candidates.completed(case.mention)
        self._idle = False
        self._show_document(mention)
        self.candidates.show_case(case)
        self.candidates.show_state(state, mention, {})
        row = self._row_after(case)
        self.session.read_ahead([each.mention for each in self._panel.cases[row : row + _AHEAD]])

    def _show_no_mention(self, why: str, reread: bool = True) -> None:
        self.candidates.show_case(None)
        super()._show_no_mention(why, reread)

    def _show_document(self, current: Mention | None) -> None:
        shown = self.document_state and visible_to(self.document_state, self.desk.curator)
        self.pane.show_document(shown, current, self._no_suggestions)
