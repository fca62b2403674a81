"""The lower half of the Annotate view: the mention's heading, its grid, and the selected sense and evidence."""

import time
from dataclasses import replace

from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from wsd_desk.desk.curating.scores import warning_of
from wsd_desk.desk.curating.senses import Sense, senses_of
from wsd_desk.desk.curating.states import shown_decision, state_text
from wsd_desk.gui import preferences
from wsd_desk.gui.annotate.grid import Grid
from wsd_desk.gui.annotate.grid_model import GridModel
from wsd_desk.gui.evidence.panel import WhyPanel
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.sense_card import SenseCard
from wsd_desk.phrases import single_spaced
from wsd_desk.project.state import MentionState
from wsd_desk.records import ConceptId, Mention, Outcome, Ranking

_SEVERAL = {
    "any": "Mark each acceptable sense, then press Enter. + for a composite, Esc to leave.",
    "all": "Mark the parts of the composite, then press Enter. Esc to leave.",
}


class Candidates(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.mention: Mention | None = None
        self.senses: tuple[Sense, ...] = ()
        self.blind = False
        self.several: Outcome | None = None
        """`any` or `all` while the digits mark senses instead of choosing one."""
        self.suggestion_changed_at = 0.0
        """When learning last replaced a suggestion that was on screen."""
        self._moved = False
        self._state = ""

        self.title, self.state = plain.label(role="heading"), plain.ElidedLabel(role="muted")
        self.caveat = plain.ElidedLabel(role="warning")
        self.guideline = plain.label(role="banner", wrap=True)
        self.filter = QLineEdit(placeholderText="Type to filter the senses")
        self.filter.setFixedWidth(240)
        self.filter.setAccessibleName("Filter the senses")
        self.grid, self.card, self.why = Grid(), SenseCard(), WhyPanel(session)
        self._lay_out()
        self.setFocusProxy(self.grid)
        self.grid.moved.connect(self._follow_cursor)
        self.filter.textEdited.connect(lambda: self._show(self.grid.shown))
        self.show_state(None, {})

    def _lay_out(self) -> None:
        about = self.title, self.state, self.caveat, self.filter
        heading = layouts.row(QWidget(), *about, grows=self.caveat, margins=(14, 5, 8, 3))
        below = preferences.splitter("evidence", Qt.Orientation.Horizontal, (self.card, 380), (self.why, 720))
        below.setMinimumHeight(104)
        below.setSizePolicy(
            QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored
        )  # the grid is served first
        layouts.column(self, heading, self.guideline, self.grid, layouts.rule(), below, grows=below)

    def show_state(self, state: MentionState | None, rankings: dict[str, Ranking]) -> None:
        desk = self._session.desk
        mention = desk.with_senses(state.mention) if state else None
        if mention != self.mention:
            self.mention, self.several, self._moved, self.suggestion_changed_at = mention, None, False, 0.0
            self.filter.clear()
        board, guideline, self._state = GridModel(), "", ""
        self.senses, self.blind = (), False
        if state and mention:
            decision = shown_decision(desk, state)
            self.senses, self.blind = senses_of(desk, mention, decision), desk.is_blind(mention)
            self._state = state_text(desk, state) + (" · served blind" if self.blind else "")
            self.grid.placeholder = "No sense is listed. Press / to search the vocabulary, or 0 for none."
            guideline = desk.lists.guidelines(mention.term).get((mention.term, ""), "")
            methods = () if self.blind else desk.settings.columns
            board = self._ranked(
                GridModel((), methods, decided=decision.concepts if decision else ()), rankings
            )
        self.title.setText(f"“{single_spaced(mention.text)[:60]}”" if mention else "")
        self.guideline.setText(f"Guideline: {guideline}")
        self.guideline.setVisible(bool(guideline))
        self.filter.setVisible(any(sense.number > 9 for sense in self.senses))
        self._show(board)

    def show_rankings(self, rankings: dict[str, Ranking]) -> None:
        before = self.grid.shown
        board = self._ranked(before, rankings)
        if self.mention and board != before:
            if self.grid.suggestion_painted and board.suggestion != before.suggestion:
                self.suggestion_changed_at = time.monotonic()
            method = self._session.method or ""
            self._show(
                board, rescored=method in before.rankings and before.rankings[method] != rankings.get(method)
            )

    def show_nothing(self, why: str) -> None:
        self.show_state(None, {})
        self.grid.placeholder = why

    def switch_several(self) -> None:
        """From one sense to several acceptable ones, to a composite, and back."""
        if self.mention:
            self.several = "any" if self.several is None else "all" if self.several == "any" else None
            self._show(self.grid.shown)

    def mark(self, concept: ConceptId) -> None:
        marked = self.grid.shown.marked
        marked = (
            tuple(each for each in marked if each != concept) if concept in marked else (*marked, concept)
        )
        self.filter.clear()
        self.grid.setFocus()
        self._show(replace(self.grid.shown, marked=marked))

    def leave_modes(self) -> None:
        self.several = None
        self.filter.clear()
        self.grid.setFocus()
        self._show(self.grid.shown)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.filter.hasFocus() and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.grid.go_to(
                max(
                    0,
                    min(
                        self.grid.row + (1 if event.key() == Qt.Key.Key_Down else -1),
                        len(self.grid.shown.senses) - 1,
                    ),
                )
            )
        elif self.filter.isVisible() and event.text().isalpha() and not self.filter.hasFocus():
            self.filter.setFocus()
            QCoreApplication.sendEvent(self.filter, event)
        else:
            super().keyPressEvent(event)

    def _ranked(self, board: GridModel, rankings: dict[str, Ranking]) -> GridModel:
        if self.blind:
            return board
        suggesting = rankings.get(self._session.desk.settings.suggestion)
        return replace(board, rankings=rankings, suggestion=suggesting.winner if suggesting else None)

    def _show(self, board: GridModel, rescored: bool = False) -> None:
        typed = self.filter.text()
        senses = tuple(sense for sense in self.senses if not typed or sense.matches(typed))
        board = replace(board, senses=senses, marked=board.marked if self.several else ())
        kept = self.grid.sense.concept.id if self._moved and self.grid.sense else None
        likely = None if typed else next(iter(board.decided), board.suggestion)
        self.grid.show_model(board, kept or likely)
        remark, warning = self._caveats(board)
        self.state.setText(
            _SEVERAL[self.several] if self.several else " · ".join(filter(None, (self._state, remark)))
        )
        self.caveat.setText(warning)
        self._announce(rescored)

    def _caveats(self, board: GridModel) -> tuple[str, str]:
        """A remark on the suggestion, and a warning that there is none or that it should be doubted."""
        ranking = board.rankings.get(self._session.desk.settings.suggestion)
        if ranking is None or not self.senses:
            return "", ""
        warning = warning_of(ranking)
        return "" if warning else ranking.reason, warning

    def _follow_cursor(self) -> None:
        self._moved = True
        self._announce()

    def _announce(self, rescored: bool = False) -> None:
        """Tell the card and the session which cell is selected."""
        session, sense = self._session, self.grid.sense
        self.card.show_sense(sense)
        method = None if self.blind or not sense else self.grid.method or session.desk.settings.suggestion
        selection = self.mention, method, sense.concept.id if sense else None
        if self.isVisible() and (rescored or selection != (session.mention, session.method, session.concept)):
            session.select(*selection)
