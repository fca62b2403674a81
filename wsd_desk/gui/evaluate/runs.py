"""This is the Evaluate view's page of kept runs."""

from functools import partial

from PySide6.QtWidgets import QTableView, QWidget

from wsd_desk.desk import runs
from wsd_desk.gui import tasks
from wsd_desk.gui.evaluate.link import StudyLink
from wsd_desk.gui.widgets import layouts, plain
from wsd_desk.gui.widgets.table import TableView
from wsd_desk.tables import Table


class RunsPage(QWidget):
    def __init__(self, link: StudyLink) -> None:
        super().__init__()
        self._link, self._desk, self._worker = link, link.desk, tasks.Worker(self)
        self.kept, self.shown = TableView("Kept runs"), TableView("The selected runs")
        self.kept.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.kept.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.kept.moved.connect(self._follow_selection)
        self._title, self.note = plain.ElidedLabel(role="heading"), plain.Label(wrap=True)
        self.keep = plain.button("Keep this run…", self._keep)
        self.repeat, self.remove = plain.button("Repeat", self._repeat), plain.button("Remove…", self._remove)
        self.repeat.setToolTip("Run it again on the project as it then was, and compare")
        hint = plain.ElidedLabel("Select one run to see it, or two to compare them.", "muted")
        top = layouts.beside(self.keep, self.repeat, self.remove, hint, shares=(0, 0, 0, 1))
        layouts.below(top, self.kept, self._title, self.note, self.shown, shares=(0, 2, 0, 0, 3), parent=self)
        self.setContentsMargins(9, 9, 9, 9)
        self._follow_selection()

    def reload(self) -> None:
        self._worker.submit(lambda _: runs.listing(self._desk), self._list, self._say, key="list")

    def _list(self, table: Table) -> None:
        if table != self.kept.table:
            self.kept.show_table(table)
            self._follow_selection()

    def _selected(self) -> list[str]:
        """Return the names of the selected runs, oldest first."""
        return [str(self.kept.table.rows[row][0]) for row in sorted(self.kept.selected_rows)]

    def _follow_selection(self) -> None:
        names = self._selected()
        for button in (self.repeat, self.remove):
            button.setEnabled(len(names) == 1)

        def table(_: object) -> Table:
            kept = [runs.kept_run(self._desk, name) for name in names]
            return runs.compare(*kept) if len(kept) == 2 else kept[0].results()

        if len(names) in (1, 2):
            self._worker.submit(table, self._show, self._say)
        else:
            self._worker.drop()
            self._say("")

    def _show(self, table: Table) -> None:
        self._title.setText(table.title)
        self.note.setText(table.note)
        self.shown.show_table(table)

    def _say(self, message: object) -> None:
        self._show(Table("", [], [], str(message)))

    def _keep(self) -> None:
        name = plain.ask(self, "Keep this run", "A name for these results on all the gold:")
        if name is not None:
            tasks.run(
                self, "Keeping the run", self._link.on_study(runs.keep, name=name), lambda _: self.reload()
            )

    def _repeat(self) -> None:
        tasks.run(
            self, "Repeating the run", partial(self._link.process.repeat, self._selected()[0]), self._show
        )

    def _remove(self) -> None:
        [name] = self._selected()
        if plain.confirm(self, f"Remove the run “{name}”? This cannot be undone.", "Remove"):
            tasks.run(
                self, "Removing the run", lambda _: runs.remove(self._desk, name), lambda _: self.reload()
            )
