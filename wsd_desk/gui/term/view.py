"""In the Term view a curator reads a page of a term's mentions, corrects some, and confirms the rest."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from wsd_desk.desk.curating.concordance import Concordance, FetchedLines
from wsd_desk.desk.curating.editing import decide
from wsd_desk.desk.curating.marks import Mark
from wsd_desk.desk.curating.senses import senses_of, shared_senses
from wsd_desk.desk.curating.states import UNSETTLED, is_open, status_of
from wsd_desk.desk.curating.wording import new_term_text
from wsd_desk.desk.desk import Change, Choice, MentionState, Step, Topic
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.session import Session
from wsd_desk.gui.term.page import LETTERS, SenseList, TermPage
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.commands import CommandRow
from wsd_desk.gui.widgets.text_view import TextView
from wsd_desk.phrases import counted
from wsd_desk.records import Concept, Decision, Mention

QUEUE = "concordance"


class TermView(deciding.DecidingView):
    """A page keeps its lines and their letters until it is turned, whatever is learned meanwhile."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.term = ""
        self.concordance: Concordance | None = None
        self.waiting = False
        """This is true while the next page is being ranked."""
        self._total = 0

        self.title, self.about = plain.Text(role="heading"), plain.ElidedLabel(role="muted")
        self.guideline = plain.Notice()
        self.with_decided = QCheckBox("Show decided")
        self.page, self.legend, self.text = TermPage(self.desk), SenseList(), TextView(scale=1)
        self._lay_out()
        self.setFocusProxy(self.page)

        self.page.moved.connect(self._follow_cursor)
        self.page.resized.connect(self._refit)
        self.page.turned.connect(self.turn)
        self.page.doubleClicked.connect(self.inspect)
        self.page.menu_wanted.connect(self._offer_menu)
        self.legend.picked.connect(lambda row: self.choose(self.legend.senses[row].concept.id))
        self.with_decided.clicked.connect(self.restart)
        session.settings_changed.connect(self.restart)
        session.lists_changed.connect(self._follow_lists)
        session.theme_changed.connect(self.text.lay_out)

    def _lay_out(self) -> None:
        about = self.title, self.about, self.with_decided, CommandRow("mention"), CommandRow("page")
        heading = layouts.row(QWidget(), *about, grows=self.about, margins=(14, 2, 8, 2))
        below = layouts.split((self.legend, 480), (self.text, 620), name="context")
        halves = layouts.split((self.page, 520), (below, 130), down=True, name="term")
        layouts.column(self, heading, self.guideline, halves, grows=halves)
        self.with_decided.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    @property
    def state(self) -> MentionState | None:
        return None if self.page.place is None else self.page.lines[self.page.place].state

    @property
    def at_stake(self) -> list[MentionState]:
        return [line.state for line in self.page.lines]

    # Deciding

    def answer(self, decision: Decision, found: Sequence[Concept] = ()) -> None:
        place = self.page.place
        if place is None:
            self.session.say("Select a line by its letter first.")
            return
        if self.typed_ahead():
            return
        line = self.page.lines[place]
        choice = Choice(line.mention, decision.concepts, decision.outcome, line.suggested, seen=line.state)
        with self.session.methods.held():
            if self.save(partial(decide, self.desk, choice, "chosen", QUEUE, found=found)):
                self.tell_new_digit(decision)
                self.reload()
                self.page.select(place + 1)
                self.paint_now()

    def confirm_page(self) -> None:
        """Decide the page's open lines as they are grouped, as one bulk step, and turn it."""
        if not self.concordance or self.waiting or self.typed_ahead():
            return
        with self.session.methods.held():
            choices = self.concordance.unconfirmed()
            if choices and not self.save(partial(self.desk.decide, choices, "bulk", QUEUE)):
                return
            page = self.concordance.page
            left = [n for n, line in enumerate(page) if is_open(self.desk, line.state) and not line.suggested]
            confirmed = f"Confirmed {counted(len(choices), 'mention')}. " if choices else ""
            if left:
                self.reload()
                self.page.select(left[0])
                self.session.say(f"{confirmed}Choose the rest by digit, or skip them with Space.")
            else:
                self.session.say(confirmed)
                self.concordance.finish_page()
                self.turn(1)

    def typed_ahead(self) -> bool:
        return super().typed_ahead() or not self.page.painted

    def follow(self, step: Step) -> None:
        on_page = {line.mention.key for line in self.page.lines}
        if on_page.issuperset(step.mentions) and not step.wide:
            self.reload()
            return
        keys = step.mentions[: len(LETTERS)]
        states = (self.desk.document_state(hash_).states.get(spans) for hash_, spans in keys)
        changed = [state.mention for state in states if state]
        term = changed[0].term if changed else self.term
        self.show_term(term, [mention for mention in changed if mention.term == term])

    # Moving

    def show_term(self, term: str, first: Sequence[Mention] = ()) -> None:
        """Start on a term, with any mentions that should come `first`."""
        tally = self.desk.lists.tally(term)
        self.term, self._total = term, tally.total()
        only_open = not self.with_decided.isChecked() and tally["open"] > 0
        self.concordance = Concordance(self.desk, self.session.ranker, term, only_open=only_open, first=first)
        self.turn(1)

    def restart(self) -> None:
        self.concordance = None
        if self.isVisible():
            self.show_term(self.term) if self.desk.lists.tally(self.term) else self.step_term(1)

    def step_term(self, by: int) -> None:
        """Go to the next or the previous term that has open mentions, if any has."""
        rows = self.desk.lists.terms()[::by]
        place = next((place + 1 for place, row in enumerate(rows) if row.term == self.term), 0)
        rows = rows[place:] + rows[:place]
        if following := next((row for row in rows if row.open), None):
            if self.term not in ("", following.term) and self.concordance:
                self.session.say(new_term_text(following.term))
            self.show_term(following.term)
            return
        self.concordance, self.waiting = None, False
        self.page.placeholder = "No mention is left open. Pick a term at the left to read its decisions."
        self.reload()

    def turn(self, by: int) -> None:
        concordance = self.concordance
        if concordance is None:
            return
        if by < 0:
            concordance.turn_back(self.page.room)
        self.waiting = by > 0 and not concordance.can_turn(self.page.room)
        if by > 0 and not self.waiting:
            concordance.turn(self.page.room)
            if not concordance.page and concordance.only_open:
                self.step_term(1)
                return
            if not concordance.page:
                concordance.turn_back(self.page.room)
        self.page.placeholder = "Ranking…" if self.waiting else "This term has no mentions."
        self.reload()
        self.page.select(0)
        self.paint_now()
        self.surprise()

        def take(fetched: FetchedLines) -> None:
            if concordance is self.concordance:
                concordance.take(fetched)
                if self.waiting:
                    self.turn(1)

        self.session.methods.submit(concordance.fetcher(), take, key=QUEUE, urgent=True)

    def inspect(self) -> None:
        """Open the selected line in the Annotate view, with all the methods."""
        if self.page.place is not None:
            lines = self.page.lines[self.page.place :]
            self.session.show_mentions([line.mention for line in lines], f"Page of “{self.term}”")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if len(event.text()) == 1 and event.text() in LETTERS:
            self.page.select(LETTERS.index(event.text()))
        else:
            super().keyPressEvent(event)

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.restart()

    def _follow_change(self, change: Change) -> None:
        if Topic.DOCUMENTS not in change.topics:  # a mention that a decision removed keeps its line
            self._total = self.desk.lists.tally(self.term).total()
        super()._follow_change(change)

    def _follow_lists(self) -> None:
        """New mentions wait their turn, so that the page does not change under the curator's keys."""
        if self.concordance is None or self.desk.lists.tally(self.term).total() < self._total:
            self.restart()

    def _refit(self) -> None:
        if self.concordance and not self.waiting:
            self.concordance.refit(self.page.room)
            self.reload()

    # Showing

    def sentence_area(self) -> QRect:
        return self.text.sentence_area()

    def _offer_menu(self, place: QPoint) -> None:
        if self.state:
            self.menu_wanted.emit("mention", place)

    def reload(self) -> None:
        place, lines = self.page.place, []
        if self.concordance and not self.waiting:
            self.concordance.reread()
            lines = self.concordance.page
        self.page.show_lines(lines, shared_senses(self.desk, (line.mention for line in lines)))
        self.page.select(-1 if place is None else place)
        self._follow_cursor()
        tally, shown = self.desk.lists.tally(self.term), self.concordance is not None
        skipped = len(self.concordance.before) if self.concordance else 0
        about = f"{tally['open']:,} open of {counted(tally.total(), 'mention')}"
        about += "".join(f" · {tally[each]:,} {each}" for each in UNSETTLED if tally[each])
        self.title.setText(f"“{self.term}”" if shown else "")
        self.about.setText((about + (f" · {skipped:,} on earlier pages" if skipped else "")) if shown else "")
        guideline = self.desk.lists.guidelines(self.term).get((self.term, ""), "")
        self.guideline.say(guideline and f"Guideline: {guideline}")
        self.moved.emit()

    def _follow_cursor(self) -> None:
        mention = self.mention
        self.senses = senses_of(self.desk, self.state.mention) if self.state else ()
        self.legend.placeholder = "Nothing is on offer for this line. Press / to search." if mention else ""
        self.legend.show_senses(self.senses)
        self.text.show_document(mention.document if mention else None)
        if mention and self.state:
            self.text.show_marks([Mark(mention, status_of(self.desk, self.state))], mention)
        if self.isVisible():
            self.session.select(mention, None, None)
