"""These are the Evaluate view's pages of tables and plots."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from wsd_desk.desk.evaluating import MentionFilter
from wsd_desk.desk.evaluating.process import Overview
from wsd_desk.desk.evaluating_output import PLOTS
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.evaluate.plot import PlotView
from wsd_desk.gui.evaluate.runs import RunsPage
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.gui.widgets.text_view import TextPane

_TABLES = {"methods": "Methods", "terms": "Terms", "comparisons": "Paired tests", "slices": "Slices"}


class EvaluatePages(QTabWidget):
    picked = Signal(object)

    def __init__(self, link: StudyLink) -> None:
        super().__init__()
        self.tables = {name: TableView(title) for name, title in _TABLES.items()}
        self.plots = {name: PlotView(name, link) for name in PLOTS}
        self._footnotes = {name: plain.ElidedLabel(role="muted") for name in _TABLES}
        self.notes = TextPane("Notes")
        self.runs = RunsPage(link)
        for table in self.tables.values():
            table.picked.connect(self.picked)
        for plot in self.plots.values():
            plot.image.picked.connect(self.picked)
        self.tables["terms"].moved.connect(self._follow_term)

        plots = self.plots
        below = layouts.split((plots["accuracy"], 1000), (self.notes, 1000))
        self._overview = layouts.split((self._noted("methods"), 1000), (below, 1000), down=True)
        self.addTab(self._overview, "Methods")
        self.addTab(layouts.split((self.tables["terms"], 3000), (plots["confusion"], 2000)), "Terms")
        self.addTab(plots["heat-map"], "Heat map")
        self.addTab(self._noted("comparisons"), "Paired tests")
        self.addTab(self._noted("slices"), "Slices")
        self.addTab(plots["learning"], "Learning curves")
        self.addTab(layouts.split((plots["calibration"], 1000), (plots["coverage"], 1000)), "Confidence")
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
        total, table = self._overview.height(), self.tables["methods"]
        needed = table.height_for(len(table.order)) + self._footnotes["methods"].sizeHint().height()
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
