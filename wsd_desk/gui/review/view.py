"""The Review view settles disputed, waiting and unsure mentions, beside how far the curators agree."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QTabBar, QWidget

from wsd_desk.desk import reviewing
from wsd_desk.desk.curating.marks import Mark
from wsd_desk.desk.curating.wording import decision_text
from wsd_desk.desk.desk import MentionState, Step
from wsd_desk.desk.reviewing import QUEUES, Backlog, Case, Option, Queue
from wsd_desk.gui import tasks
from wsd_desk.gui.annotate import deciding
from wsd_desk.gui.review.panes import LETTERS, AgreementPanel, OptionList
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.commands import CommandRow
from wsd_desk.gui.widgets.text_view import TextPane, TextView
from wsd_desk.phrases import counted
from wsd_desk.records import Concept, Decision, Mention

_EMPTY = {
    "disputed": "No disputes. They appear here when curators' merged answers differ.",
    "waiting": "No mention is waiting for a curator's answer.",
    "unsure": "No mention is left unsure.",
}


class ReviewView(deciding.DecidingView):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.case: Case | None = None
        self._backlog: Backlog | None = None
        self._aliases: dict[str, str] = {}
        self._worker = tasks.Worker(self)
        self.tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("What is left to settle")
        for queue in QUEUES:
            self.tabs.addTab(queue.capitalize())
        self.hide_names = QCheckBox("Hide names")
        self.heading, self.remark = plain.ElidedLabel(role="heading"), plain.Notice("muted")
        self.text, self.options = TextView(), OptionList(self._alias)
        self.answers = TextPane("Each curator's answer and note")
        self.agreement = AgreementPanel(self._alias)
        self._lay_out()
        self.tabs.currentChanged.connect(lambda: self._show(reviewing.next_case(self.desk, self.queue)))
        self.options.picked.connect(self._choose_row)
        self.text.mention_clicked.connect(self._go_to)
        self.hide_names.toggled.connect(self._show_names)
        session.changed.connect(self.reload)
        session.theme_changed.connect(self.text.lay_out)

    def _lay_out(self) -> None:
        top = layouts.row(
            QWidget(),
            self.tabs,
            self.hide_names,
            CommandRow("mention"),
            grows=self.tabs,
            margins=(0, 0, 10, 0),
        )
        for control in (self.tabs, self.hide_names):  # they have keys of their own
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for label in (self.remark, self.heading):
            label.setContentsMargins(14, 6, 10, 6)
        parts = (self.text, 2700), (self.options, 2500), (self.answers, 1400)
        panes = layouts.split(*parts, down=True, name="review-case")
        left = layouts.column(QWidget(), top, layouts.rule(), self.remark, self.heading, panes, grows=panes)
        both = layouts.split((left, 5400), (self.agreement, 4600), name="review")
        layouts.column(self, both, grows=both)
        self.setFocusProxy(self.options)

    @property
    def queue(self) -> Queue:
        return QUEUES[self.tabs.currentIndex()]

    @property
    def state(self) -> MentionState | None:
        return self.case.states[0] if self.case else None

    # Moving about

    def switch_queue(self, by: int) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + by) % len(QUEUES))

    def advance(self) -> None:
        self._show(reviewing.next_case(self.desk, self.queue, self.case))

    def back(self) -> None:
        self._show(reviewing.next_case(self.desk, self.queue, self.case, backwards=True))

    def follow(self, step: Step) -> None:
        """Go back to the case that an undo has reopened."""
        if case := reviewing.case_among(self.desk, step.mentions):
            self._serve(case)

    def _go_to(self, mention: Mention) -> None:
        self._show(reviewing.case_of(self.desk, mention) or self.case)
        self.setFocus()

    def _serve(self, case: Case) -> None:
        """Show a case, under one of the queues that it is in."""
        if self.queue not in case.queues:
            self.tabs.setCurrentIndex(QUEUES.index(case.queues[0]))
        self._show(case)

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()

    def reload(self) -> None:
        """Show the case at hand as it now is, or the next if it is settled, and count again."""
        if not self.isVisible():
            return
        before = self.case
        case = reviewing.case_of(self.desk, before.mention) if before else None
        if case != before or case is None:
            self._serve(case) if case else self.advance()
            if before:  # a key that is on its way was meant for what was there
                self.surprise()
        self._worker.submit(partial(reviewing.backlog, self.desk), self._counted, key="backlog", urgent=True)
        self._worker.submit(partial(reviewing.agreement_and_bias, self.desk), self.agreement.show_metrics)

    def _counted(self, backlog: Backlog) -> None:
        self._backlog = backlog
        for place, queue in enumerate(QUEUES):
            self.tabs.setTabText(place, f"{queue.capitalize()} {backlog.cases[queue]:,}")
        self._show_remark()
        if self.case is None:  # counting has brought the lists up to date
            self.advance()

    # Showing

    def _show(self, case: Case | None) -> None:
        self.case = case
        self.options.placeholder = _EMPTY[self.queue]
        self.options.show_case(case)
        self._show_remark()
        for widget in (self.heading, self.text, self.answers):
            widget.setVisible(case is not None)
        if case:
            mention, rivals = case.mention, len(case.shown) - 1
            more = f", against {counted(rivals, 'other span')}" if rivals else ""
            self.heading.setText(f"“{mention.text}” in {mention.document.id}{more}")
            self.text.show_document(mention.document)
            nested_last = sorted(case.shown, key=lambda state: -len(state.mention.text))
            self.text.show_marks(
                [Mark(state.mention, "open" if case.sealed else state.status) for state in nested_last],
                mention,
            )
            self.answers.setPlainText("\n".join(case.lines(self._alias)))

    def _show_remark(self) -> None:
        self.remark.say(self._backlog.remark(self.queue, self._alias) if self._backlog else "")

    def _show_names(self) -> None:
        self._show(self.case)
        self.agreement.show_metrics()

    def _alias(self, curator: str) -> str:
        """Give a curator's name, or a number that stands for it while names are hidden."""
        if not self.hide_names.isChecked():
            return curator
        return self._aliases.setdefault(curator, f"Curator {len(self._aliases) + 1}")

    # Settling

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (key := event.text().lower()) in list(LETTERS) and not event.isAutoRepeat():
            self.choose_key(key)
        else:
            super().keyPressEvent(event)

    def choose_key(self, key: str) -> None:
        if key in self.options.keys:
            self._choose_row(self.options.keys.index(key))
        elif self.case:
            self.session.say(f"Nothing here has the key {key}.")

    def _choose_row(self, row: int) -> None:
        if self.options.shows(row):
            self._settle(self.options.options[row])
        else:
            self.options.go_to(row)
            self.options.scrollTo(self.options.currentIndex())
            self.surprise(
                "That row was not on screen, so nothing was saved. Read it, then press the key again."
            )

    def answer(self, decision: Decision, found: Sequence[Concept] = ()) -> None:
        if self.case:
            self._settle(Option(self.case.mention, decision))

    def _settle(self, option: Option) -> None:
        if self.case is None or self.typed_ahead():
            return
        if self.session.change(partial(reviewing.settle, self.desk, self.case, option, self.queue)):
            self.session.say(f"“{option.mention.text}”: {decision_text(option.decision)}.")
            if self._backlog:  # counting a large project again takes seconds
                self._backlog.count(self.desk.document_state(option.mention.document))
                self._counted(self._backlog)
            self.advance()
        else:
            self.reload()
