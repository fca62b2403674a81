"""The Review view: disputes to settle, beside how far the curators agree."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSplitter, QVBoxLayout, QWidget

from wsd_desk.desk import reviewing
from wsd_desk.evaluation.stats.agreement import TeamAgreement, team_agreement
from wsd_desk.evaluation.stats.anchoring import AnchoringBias, anchoring_bias
from wsd_desk.gui import tasks
from wsd_desk.gui.review.disputes import Disputes
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.progress import Progress

_TABLES = "Agreement overall", "Agreement by pair", "Agreement by term"
_ROWS_SHOWN = 6  # of the pairs


class AgreementPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.note = plain.label("Counting…", "muted", wrap=True)
        self.tables = [TableView(name) for name in _TABLES]
        self.sway = plain.label(wrap=True)
        layout = QVBoxLayout(self)
        layout.addWidget(plain.label("Agreement", "heading"))
        layout.addWidget(self.tables[0])
        layout.addWidget(self.note)
        layout.addWidget(self.tables[1])
        layout.addWidget(self.tables[2], 1)
        layout.addWidget(plain.label("Do the suggestions sway curators?", "heading"))
        layout.addWidget(self.sway)
        layout.addStretch()
        for view in self.tables:
            view.hide()

    def show_figures(self, team: TeamAgreement, report: AnchoringBias, names: dict[str, str]) -> None:
        tables = reviewing.agreement_tables(team, names)
        self.note.setText(tables[0].note if tables else team.overall.note)
        self.sway.setText(report.statement)
        for view in self.tables:
            view.setVisible(bool(tables))
        for view, table in zip(self.tables, tables, strict=False):
            view.show_table(table)
        for view in self.tables[:2]:
            hidden = max(0, len(view.order) - _ROWS_SHOWN) * view.verticalHeader().defaultSectionSize()
            view.setFixedHeight(view.full_height() - hidden)


class ReviewView(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self.session = session
        self.disputes = Disputes(session)
        self.agreement = AgreementPanel()
        self.addWidget(self.disputes)
        self.addWidget(self.agreement)
        self.setSizes([5200, 4800])
        self.setFocusProxy(self.disputes)
        self._worker = tasks.Worker(self)
        self._figures: tuple[TeamAgreement, AnchoringBias] | None = None
        for signal in (session.decisions_changed, session.documents_changed, session.settings_changed):
            signal.connect(self._changed)
        session.theme_changed.connect(self.disputes.text.lay_out)
        self.disputes.hide_names.toggled.connect(self._show_figures)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._changed()

    def _changed(self) -> None:
        if self.isVisible():
            self.disputes.refresh()
            self._worker.submit(self._count, self._counted)

    def _count(self, progress: Progress) -> tuple[TeamAgreement, AnchoringBias]:
        answers = list(reviewing.answers(self.session.desk, progress))
        return team_agreement(answers), anchoring_bias(answers)

    def _counted(self, figures: tuple[TeamAgreement, AnchoringBias]) -> None:
        self._figures = figures
        self._show_figures()
        if self.disputes.state is None:  # counting brought the lists up to date
            self.disputes.refresh()

    def _show_figures(self) -> None:
        if self._figures:
            team, report = self._figures
            self.agreement.show_figures(
                team, report, {name: self.disputes.alias(name) for name in team.curators}
            )
