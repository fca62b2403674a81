"""This page shows how far the curators agree, with each other and with the suggestions."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from wsd_desk.desk.curating.wording import Alias
from wsd_desk.desk.reviewing.measuring import (
    AnchoringBias,
    TeamAgreement,
    agreement_and_bias,
    agreement_tables,
)
from wsd_desk.gui import tasks
from wsd_desk.gui.session import Session
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView

_MIN_ROWS_SHOWN = 5
_LEGEND = "Brackets hold 95% intervals over documents. A click on a row opens its disputes."


class AgreementPage(QWidget):
    """The figures are worked out only while the page is on screen."""

    picked = Signal(object)
    """This carries the `CaseFilter` of the cell that was clicked."""

    def __init__(self, session: Session, alias: Alias) -> None:
        super().__init__()
        self._desk, self._alias, self._worker = session.desk, alias, tasks.Worker(self)
        self._metrics: tuple[TeamAgreement, AnchoringBias] | None = None
        self._stale = True
        self.note, self.bias = (
            plain.Text("Counting…", "muted", wrap=True),
            plain.Text(role="muted", wrap=True),
        )
        self.tables = [TableView(f"Agreement {how}") for how in ("on answers", "on spans", "by term")]
        self._titles = [plain.Notice("heading") for _ in self.tables]
        titled = (each for pair in zip(self._titles, self.tables, strict=True) for each in pair)
        layouts.below(self.note, *titled, self.bias, QWidget(), shares=(*[0] * 6, 1000, 0, 1), parent=self)
        self.setContentsMargins(12, 8, 12, 0)
        self.setFocusProxy(self.tables[0])
        for view in self.tables:
            view.hide()
            view.picked.connect(self.picked)
        session.changed.connect(self._follow_change)

    def _follow_change(self) -> None:
        self._stale = True
        self._measure()

    def showEvent(self, event: QShowEvent) -> None:
        self._measure()

    def _measure(self) -> None:
        if self._stale and self.isVisible():
            self._stale = False
            for view in self.tables:
                view.set_stale(True)
            self._worker.submit(partial(agreement_and_bias, self._desk), self._take)

    def _take(self, metrics: tuple[TeamAgreement, AnchoringBias]) -> None:
        self._metrics = metrics
        for view in self.tables:
            view.set_stale(False)
        self.refresh()

    def refresh(self) -> None:
        """Show the last figures under the present names."""
        if self._metrics is None:
            return
        team, bias = self._metrics
        tables = agreement_tables(team, self._alias)
        self.note.setText(f"{_LEGEND} {tables[0].note}" if tables else team.overall.note)
        self.bias.setText(f"Anchoring on the suggestions. {bias.statement}")
        views = dict(
            zip(("answers", "spans", "term"), zip(self._titles, self.tables, strict=True), strict=True)
        )
        for subject, (title, view) in views.items():
            table = next((each for each in tables if each.title.endswith(subject)), None)
            title.say(table.title if table else "")
            view.setVisible(table is not None)
            if table:
                view.show_table(table)
        self._fit_pairs()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_pairs()

    def _fit_pairs(self) -> None:
        """Give each table of pairs up to a quarter of the window's height."""
        for view in self.tables[:2]:
            rows = self.window().height() // 4 // view.verticalHeader().defaultSectionSize() - 3
            view.setFixedHeight(view.height_for(max(_MIN_ROWS_SHOWN, rows)))
