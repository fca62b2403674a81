"""The Evaluate view's page of kept runs."""

from __future__ import annotations

from PySide6.QtWidgets import QHBoxLayout, QPushButton, QTableView, QVBoxLayout, QWidget

from wsd_desk.errors import DeskError
from wsd_desk.gui.evaluate.link import Link
from wsd_desk.gui.widgets import plain
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.tables import Table

_NOTHING = Table("", [], [])


class RunsPage(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self.kept, self.shown = TableView("Kept runs"), TableView("The selected runs")
        self.kept.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.kept.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.kept.selectionModel().selectionChanged.connect(self._follow_selection)
        self._title, self.note = plain.ElidedLabel(role="heading"), plain.label(wrap=True)
        self.keep, self.repeat, self.remove = map(QPushButton, ("Keep this run…", "Repeat", "Remove…"))
        self.repeat.setToolTip("Run it again on the project as it then was, and compare")
        buttons = QHBoxLayout()
        for button, slot in (
            (self.keep, self._keep),
            (self.repeat, self._repeat),
            (self.remove, self._remove),
        ):
            button.clicked.connect(slot)
            buttons.addWidget(button)
        buttons.addWidget(plain.ElidedLabel("Select one run to see it, or two to compare them.", "muted"), 1)
        layout = QVBoxLayout(self)
        layout.addLayout(buttons)
        for widget, stretch in ((self.kept, 2), (self._title, 0), (self.note, 0), (self.shown, 3)):
            layout.addWidget(widget, stretch)
        self._follow_selection()

    def reload(self) -> None:
        self._link.ask("runs", ("kept_runs",), self._list, self._fail)

    def _list(self, table: Table) -> None:
        if table != self.kept.table:
            self.kept.show_table(table)
            self._follow_selection()

    def _selected(self) -> list[str]:
        """Oldest first."""
        rows = sorted(self.kept.order[index.row()] for index in self.kept.selectionModel().selectedRows())
        return [str(self.kept.table.rows[row][0]) for row in rows]

    def _follow_selection(self) -> None:
        names = self._selected()
        for button in (self.repeat, self.remove):
            button.setEnabled(len(names) == 1)
        if len(names) in (1, 2):
            self._link.ask("run", ("show_runs", *names), self._show, self._fail)
        else:
            self._show(_NOTHING)

    def _show(self, table: Table) -> None:
        self._title.setText(table.title)
        self.note.setText(table.note)
        self.shown.show_table(table)

    def _fail(self, error: DeskError) -> None:
        self._show(Table("", [], [], str(error)))

    def _keep(self) -> None:
        name = plain.ask(self, "Keep this run", "A name for these results on all the gold:")
        if name is not None:
            self._link.run("Keeping the run", ("keep_run", name), lambda _: self.reload())

    def _repeat(self) -> None:
        self._link.run("Repeating the run", ("repeat_run", *self._selected()), self._show)

    def _remove(self) -> None:
        [name] = self._selected()
        if plain.confirm(self, f"Remove the run “{name}”? This cannot be undone.", "Remove"):
            self._link.run("Removing the run", ("remove_run", name), lambda _: self.reload())
