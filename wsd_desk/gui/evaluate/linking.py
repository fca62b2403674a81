"""This page of the Evaluate view shows linking on all the gold: its figures, errors, paired tests and slices."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from wsd_desk.desk.evaluating.process import LinkingOverview
from wsd_desk.gui.evaluate.tables import NotedTable
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.text_view import TextPane
from wsd_desk.phrases import undirected

_WAITING = "Linking all the gold…"
_BELOW = {"linking-errors": "Errors", "linking-comparisons": "Paired tests", "linking-slices": "Slices"}


class LinkingPage(QWidget):
    picked = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.headline = plain.ElidedLabel(_WAITING, "heading")
        self.headline.setContentsMargins(8, 5, 8, 5)
        self.tables = {name: NotedTable(title) for name, title in {"linking": "Linking", **_BELOW}.items()}
        self.notes, self.details = TextPane("Notes on linking"), QTabWidget(documentMode=True)
        for name, title in _BELOW.items():
            self.details.addTab(self.tables[name], title)
        self.details.addTab(self.notes, "Notes")
        for table in self.tables.values():
            table.view.picked.connect(self.picked)
        self._splitter = layouts.split((self.tables["linking"], 1000), (self.details, 3000), down=True)
        layouts.column(self, self.headline, self._splitter, grows=self._splitter)
        self.setFocusProxy(self.tables["linking"].view)

    def show_results(self, results: LinkingOverview) -> None:
        top = self.tables["linking"]
        rows = len(top.view.order)
        self.headline.setText(
            results.headline + (". Precision, recall and F1 follow." if results.partial else "")
        )
        for name, table in self.tables.items():
            table.show_table(results.tables[name])
        self.notes.setPlainText(undirected("\n\n".join(results.notes)))
        if rows != len(top.view.order):
            top.fit_above(self._splitter)

    def mark_stale(self) -> None:
        if not self.tables["linking"].view.order:
            self.headline.setText(_WAITING)
        for table in self.tables.values():
            table.view.set_stale(True)

    def say_cancelled(self) -> None:
        if self.headline.text() == _WAITING:
            self.headline.setText("Linking was cancelled before it had any figures.")
