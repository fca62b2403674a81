"""These are the Evaluate view's pages of tables and plots."""

from __future__ import annotations

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QPlainTextEdit, QSplitter, QTabWidget, QWidget

from wsd_desk.desk.evaluating import MentionFilter
from wsd_desk.desk.evaluating.process import Overview
from wsd_desk.desk.evaluating_output import PLOTS
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.evaluate.plot import PlotView
from wsd_desk.gui.evaluate.runs import RunsPage
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView

_TABLES = {"methods": "Methods", "terms": "Terms", "comparisons": "Paired tests", "slices": "Slices"}
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class EvaluatePages(QTabWidget):
    picked = Signal(object)

    def __init__(self, link: StudyLink) -> None:
        super().__init__()
        self.tables = {name: TableView(title) for name, title in _TABLES.items()}
        self.plots = {name: PlotView(name, link) for name in PLOTS}
        self._footnotes = {name: plain.ElidedLabel(role="muted") for name in _TABLES}
        self.notes = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.notes.setAccessibleName("Notes")
        self.notes.setFrameShape(QFrame.Shape.NoFrame)
        self.notes.document().setDocumentMargin(10)
        self.runs = RunsPage(link)
        for table in self.tables.values():
            table.picked.connect(self.picked)
        for plot in self.plots.values():
            plot.picked.connect(self.picked)
        self.tables["terms"].moved.connect(self._follow_term)

        below = _split(_ACROSS, (self.plots["accuracy"], 1), (self.notes, 1))
        self._overview = _split(_DOWN, (self._noted("methods"), 1), (below, 1))
        self.addTab(self._overview, "Methods")
        self.addTab(_split(_ACROSS, (self.tables["terms"], 3), (self.plots["confusion"], 2)), "Terms")
        self.addTab(self.plots["heat-map"], "Heat map")
        self.addTab(self._noted("comparisons"), "Paired tests")
        self.addTab(self._noted("slices"), "Slices")
        self.addTab(self.plots["learning"], "Learning curves")
        self.addTab(
            _split(_ACROSS, (self.plots["calibration"], 1), (self.plots["coverage"], 1)), "Confidence"
        )
        self.addTab(self.runs, "Runs")

    def show_results(self, results: Overview, cautions: list[str]) -> None:
        """Show new results. `cautions` are those for which the view has no room."""
        rows = len(self.tables["methods"].order)
        for name, view in self.tables.items():
            view.show_table(results.tables[name])
            view.set_stale(False)
            self._footnotes[name].setText(results.tables[name].note)
        self.notes.setPlainText("\n\n".join([*cautions, *results.notes]))
        if rows != len(self.tables["methods"].order):
            self._fit_overview()
        self._follow_term()
        for plot in self.plots.values():
            plot.set_results(results)
        self.runs.reload()

    def mark_stale(self) -> None:
        for table in self.tables.values():
            table.set_stale(True)
        for plot in self.plots.values():
            plot.set_results(None)

    def _fit_overview(self) -> None:
        total = self._overview.height()
        needed = self.tables["methods"].full_height() + self._footnotes["methods"].sizeHint().height()
        above = min(needed, total * 2 // 3)
        self._overview.setSizes([above, total - above])
        self._overview.setStretchFactor(0, 0)
        self._overview.setStretchFactor(1, 1)

    def _follow_term(self) -> None:
        plot, cell = self.plots["confusion"], self.tables["terms"].pick or MentionFilter()
        plot.subject = {"term": cell.term, "method": cell.method}
        plot.draw()

    def _noted(self, name: str) -> QWidget:
        self._footnotes[name].setContentsMargins(8, 3, 8, 3)
        return layouts.column(QWidget(), self.tables[name], self._footnotes[name], grows=self.tables[name])


def _split(orientation: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    made = QSplitter(orientation, handleWidth=1, childrenCollapsible=False)
    for widget, _ in parts:
        made.addWidget(widget)
    made.setSizes([1000 * share for _, share in parts])
    return made
