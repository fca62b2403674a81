"""The Review view has a tab for each list of cases to settle, for agreement, and for the curators."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabBar, QWidget

from wsd_desk.desk.desk import Change, Topic
from wsd_desk.desk.reviewing.aliases import Aliases
from wsd_desk.desk.reviewing.backlog import CaseFilter
from wsd_desk.desk.reviewing.cases import QUEUES, Queue
from wsd_desk.gui.review.adjudication import AdjudicationView
from wsd_desk.gui.review.agreement import AgreementPage
from wsd_desk.gui.review.case_list import CasePanel
from wsd_desk.gui.review.curators import Curators
from wsd_desk.gui.review.following import BacklogFollower
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts

_COUNTED = "Rival spans are one case here, and a mention each in the bottom line."


class ReviewView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._desk = session.desk
        self._team = self._present_team()
        self._aliases = Aliases(self._team)
        self.hide_names = QCheckBox("Hide names")
        self._follower = BacklogFollower(session)
        self.panel = CasePanel(self._follower.backlog, self._alias)
        self.adjudication = AdjudicationView(session, self._follower, self.panel, self._alias)
        self.agreement = AgreementPage(session, self._alias)
        self.curators = Curators(session)
        self.curators.alias = self._alias
        self._tables: dict[str, AgreementPage | Curators] = {
            "Agreement": self.agreement,
            "Curators": self.curators,
        }
        self.tabs, self._pages = QTabBar(expanding=False, usesScrollButtons=False), QStackedWidget()
        self._lay_out()
        self.tabs.currentChanged.connect(self._show_tab)
        self.hide_names.toggled.connect(self._show_names)
        self.panel.filtered.connect(self._start)
        self.agreement.picked.connect(self.show_disputes)
        self.adjudication.queue_wanted.connect(self._show_queue)
        self._follower.changed.connect(self._count)
        session.changed.connect(self._follow_team)

    def _lay_out(self) -> None:
        self.tabs.setAccessibleName("Pages of the review")
        for title in (*map(str.capitalize, QUEUES), *self._tables):
            self.tabs.addTab(title)
        self.tabs.setTabToolTip(0, _COUNTED)
        for control in (self.tabs, self.hide_names):  # they have keys of their own
            control.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cases = layouts.split((self.panel, 2800), (self.adjudication, 7200), name="review-cases")
        cases.setFocusProxy(self.adjudication)
        for page in (cases, *self._tables.values()):
            self._pages.addWidget(page)
        top = layouts.row(QWidget(), self.tabs, self.hide_names, grows=self.tabs, margins=(0, 0, 10, 0))
        layouts.column(self, top, layouts.rule(), self._pages, grows=self._pages)
        self.setFocusProxy(cases)

    @property
    def shows_cases(self) -> bool:
        return self.tabs.currentIndex() < len(QUEUES)

    def showEvent(self, event: QShowEvent) -> None:
        self._follower.watch(True)

    def hideEvent(self, event: QHideEvent) -> None:
        self._follower.watch(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        by = {Qt.Key.Key_Tab: 1, Qt.Key.Key_Backtab: -1}.get(Qt.Key(event.key()))
        if by:  # a plain Tab has moved the focus before it gets here
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + by) % self.tabs.count())
        else:
            super().keyPressEvent(event)

    def show_disputes(self, wanted: CaseFilter) -> None:
        """Filter the cases, and show the first list that has any."""
        self.panel.filter(wanted)
        self._show_queue(next((queue for queue in QUEUES if self.panel.backlog.listed[queue]), "disputed"))

    def show_curators(self) -> None:
        self.tabs.setCurrentIndex(len(QUEUES) + [*self._tables.values()].index(self.curators))

    def _show_queue(self, queue: Queue) -> None:
        self.tabs.setCurrentIndex(QUEUES.index(queue))

    def _show_tab(self, place: int) -> None:
        self._pages.setCurrentIndex(max(0, place - len(QUEUES) + 1))
        if place < len(QUEUES) and QUEUES[place] != self.panel.queue:
            self.panel.queue = QUEUES[place]
            self.adjudication.start()
        self.setFocusProxy(self._pages.currentWidget() or self.adjudication)
        self.setFocus()

    def _start(self) -> None:
        self._count()
        self.adjudication.start()
        self.setFocus()

    def _count(self) -> None:
        backlog = self.panel.backlog
        for place, (queue, cases) in enumerate(backlog.listed.items()):
            of_all = f" of {backlog.totals[queue]:,}" * (len(cases) < backlog.totals[queue])
            self.tabs.setTabText(
                place, f"{queue.capitalize()} {len(cases):,}{of_all}{'…' * self._follower.reading}"
            )

    def _present_team(self) -> set[str]:
        return {*self._desk.project.curator_names().values()} - {self._desk.curator}

    def _follow_team(self, change: Change) -> None:
        """Draw the numbers again when curators come or are renamed, and filter by their present names."""
        if change.topics <= {Topic.DECISIONS} or (team := self._present_team()) == self._team:
            return
        self._team, self._aliases, wanted = team, Aliases(team), self.panel.backlog.wanted
        named = tuple(dict.fromkeys(map(self._desk.curator_named, wanted.curators)))
        if named != wanted.curators:
            self.panel.backlog.filter(replace(wanted, curators=named))
            self.panel.show_cases(self.adjudication.case)
            self._count()
        self._show_names()

    def _show_names(self) -> None:
        self.panel.show_filter()
        self.adjudication.reload()
        for page in self._tables.values():
            page.refresh()

    def _alias(self, curator: str) -> str:
        """Give a curator's name, or a number that stands for it while names are hidden."""
        return self._aliases(curator) if self.hide_names.isChecked() else curator
